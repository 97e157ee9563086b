package io.github.metaljava.standin;

import static io.github.metaljava.standin.Messages.classNamed;
import static io.github.metaljava.standin.Messages.send;
import static io.github.metaljava.standin.Messages.string;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;

import io.github.metaljava.standin.GraphPackage.Program;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.ValueLayout;
import java.nio.file.Path;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class GraphTest extends OnStandIn {
    private static final long FLOAT = 0x10000020;
    private static final long COMPLETED = 4;

    @TempDir
    Path root;

    private static long array(long... objects) {
        return send(
                classNamed("NSArray"),
                "arrayWithObjects:count:",
                Arena.ofAuto().allocateFrom(ValueLayout.JAVA_LONG, objects),
                (long) objects.length);
    }

    private long tensor(long buffer, long rowBytes, long... sides) {
        long shape = array(LongStream.of(sides)
                .map(side -> send(classNamed("NSNumber"), "numberWithLongLong:", side))
                .toArray());
        long blank = send(classNamed("MPSGraphTensorData"), "alloc");
        return own(send(blank, "initWithMTLBuffer:shape:dataType:rowBytes:", buffer, shape, FLOAT, rowBytes));
    }

    private long matrix(long rows, long columns) {
        return tensor(buffer(4 * rows * columns), 4 * columns, rows, columns);
    }

    private long executable(Path folder) {
        long url = send(classNamed("NSURL"), "fileURLWithPath:", string(folder.toString()));
        long blank = send(classNamed("MPSGraphExecutable"), "alloc");
        long descriptor = instanceOf("MPSGraphCompilationDescriptor");
        send(descriptor, "setOptimizationLevel:", 0L);
        return own(send(blank, "initWithMPSGraphPackageAtURL:compilationDescriptor:", url, descriptor));
    }

    private static void run(long executable, long commands, long inputs, long results) {
        long wrapper = send(classNamed("MPSCommandBuffer"), "commandBufferWithCommandBuffer:", commands);
        send(
                executable,
                "encodeToCommandBuffer:inputsArray:resultsArray:executionDescriptor:",
                wrapper,
                inputs,
                results,
                0L);
        send(wrapper, "commit");
        send(wrapper, "waitUntilCompleted");
    }

    @Test
    void aTensorNeedsAllOfItsRowsWithTheirPadding() {
        assertViolates("ndarray-buffer-too-small", () -> tensor(buffer(127), 32, 4, 5));
        assertLegal(() -> tensor(buffer(128), 32, 4, 5));
        assertViolates("ndarray-stride-invalid", () -> tensor(buffer(128), 16, 4, 5));
        assertViolates("ndarray-stride-invalid", () -> tensor(buffer(128), 22, 4, 5));
        assertViolates("ndarray-shape-invalid", () -> tensor(buffer(128), 32, 0, 5));
        assertViolates("ndarray-too-large", () -> tensor(buffer(4), 4, (1L << 30) + 1, 1));
    }

    @Test
    void aGraphFollowsTheStridesAndCommitsTheCallersCommandBuffer() throws IOException {
        long identity = executable(GraphPackage.write(root, Program.IDENTITY, ""));
        long out = buffer(8);
        long commands = commands();

        run(identity, commands, array(tensor(bufferOf(1, 9, 2, 9), 8, 2, 1)), array(tensor(out, 4, 2, 1)));

        assertArrayEquals(new int[] {1, 2}, contents(out));
        assertEquals(COMPLETED, send(commands, "status"));
    }

    @Test
    void whatWouldAbortOnAMacIsAViolation() throws IOException {
        assertViolates("graph-package-unloadable", () -> executable(root));
        long matmul = executable(GraphPackage.write(root, Program.MATMUL, ""));
        long square = matrix(2, 2);

        assertViolates(
                "graph-shapes-incompatible",
                () -> run(matmul, commands(), array(square, matrix(3, 2)), array(matrix(2, 2))));
        assertViolates(
                "graph-shapes-incompatible", () -> run(matmul, commands(), array(square, square), array(matrix(2, 3))));
        assertViolates("graph-result-overlaps", () -> run(matmul, commands(), array(square, square), array(square)));
    }
}
