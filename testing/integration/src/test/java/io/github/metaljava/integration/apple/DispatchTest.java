package io.github.metaljava.integration.apple;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertInstanceOf;
import static org.junit.jupiter.api.Assertions.assertTrue;

import com.sun.management.ThreadMXBean;
import io.github.metaljava.internal.command.Argument;
import io.github.metaljava.internal.command.Command;
import io.github.metaljava.internal.command.CommandStream;
import io.github.metaljava.internal.spi.BackendBuffer;
import io.github.metaljava.internal.spi.BackendPipeline;
import io.github.metaljava.internal.spi.BackendQueue;
import io.github.metaljava.internal.spi.BackendSubmission;
import io.github.metaljava.internal.spi.Outcome;
import io.github.metaljava.standin.Profile;
import java.lang.management.ManagementFactory;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class DispatchTest extends BackendFixture {
    private static final String SHAPE = """
            kernel void shape(device float* out [[buffer(0)]], uint3 at [[thread_position_in_grid]],
                              uint3 grid [[threads_per_grid]], uint3 group [[threads_per_threadgroup]]) {
                if (at.x + at.y + at.z == 0) {
                    out[0] = grid.x; out[1] = grid.y; out[2] = grid.z;
                    out[3] = group.x; out[4] = group.y; out[5] = group.z;
                }
            }
            """;

    static Stream<Profile> macs() {
        return Stream.of(Profile.appleSilicon(), Profile.intelOrAmd(), Profile.paravirtual())
                .flatMap(profile -> IntStream.of(13, 14, 15, 26).mapToObj(profile::withMacOs));
    }

    @ParameterizedTest(name = "Mac {index}")
    @MethodSource("macs")
    void aKernelRunsOnEveryKindOfMac(Profile profile) throws Exception {
        standIn.use(profile);
        BackendBuffer y = floats(10, 20, 30);
        run(saxpy(pipeline(SAXPY), 2, floats(1, 2, 3), y));
        assertArrayEquals(new float[] {12, 24, 36}, read(y));
    }

    @Test
    void eachDispatchKeepsItsOwnSizesThoughTheStructsAreReused() throws Exception {
        BackendPipeline shape = pipeline(SHAPE);
        BackendBuffer out = floats(new float[12]);
        run(
                new Command.Dispatch(
                        shape,
                        new Command.Launch.Threads(new Command.Size(5, 6, 7)),
                        new Command.Size(2, 3, 4),
                        List.of(bind(0, out))),
                new Command.Dispatch(
                        shape,
                        new Command.Launch.Groups(new Command.Size(2, 3, 5)),
                        new Command.Size(4, 1, 2),
                        List.of(new Argument.Buffer(0, from(out, 24), List.of()))));
        assertArrayEquals(new float[] {5, 6, 7, 2, 3, 4, 8, 3, 10, 4, 1, 2}, read(out));
    }

    @Test
    void eachDispatchKeepsItsOwnInlineBytesUpToTheLargest() throws Exception {
        BackendPipeline last = pipeline("""
                kernel void last(device float* out [[buffer(0)]], constant float* in [[buffer(1)]]) {
                    out[0] = 10 * out[0] + in[1023];
                }
                """);
        float[] three = new float[1024];
        float[] four = new float[1024];
        three[1023] = 3;
        four[1023] = 4;
        BackendBuffer out = floats(0);
        run(
                oneThread(last, bind(0, out), new Argument.Value(1, bytes(three), List.of())),
                oneThread(last, bind(0, out), new Argument.Value(1, bytes(four), List.of())));
        assertArrayEquals(new float[] {34}, read(out));
    }

    @Test
    void threadgroupMemoryIsSharedByAGroup() throws Exception {
        BackendPipeline reverse = pipeline("""
                kernel void reverse(device float* data [[buffer(0)]], threadgroup float* tile [[threadgroup(2)]],
                                    uint i [[thread_position_in_threadgroup]]) {
                    tile[i] = data[i];
                    threadgroup_barrier(mem_flags::mem_threadgroup);
                    data[i] = tile[3 - i];
                }
                """);
        BackendBuffer data = floats(1, 2, 3, 4);
        run(new Command.Dispatch(
                reverse,
                new Command.Launch.Groups(line(1)),
                line(4),
                List.of(bind(0, data), new Argument.ThreadgroupMemory(2, 16))));
        assertArrayEquals(new float[] {4, 3, 2, 1}, read(data));
    }

    @Test
    void aListMayHaveNoEncoderOrSeveral() throws Exception {
        BackendBuffer y = floats(1);
        List<Command> step = encoder(saxpy(pipeline(SAXPY), 1, floats(5), y));
        BackendQueue queue = queue();
        assertInstanceOf(Outcome.Completed.class, queue.submit(List.of()).finish());
        Outcome outcome = queue.submit(
                        Stream.concat(step.stream(), step.stream()).toList())
                .finish();
        assertTrue(assertInstanceOf(Outcome.Completed.class, outcome).deviceNanos() > 0);
        assertArrayEquals(new float[] {11}, read(y));
    }

    @Test
    void aQueueTakesTheMostUnfinishedWorkWithoutWaiting() throws Exception {
        BackendBuffer y = floats(0);
        List<Command> step = encoder(saxpy(pipeline(SAXPY), 1, floats(1), y));
        BackendQueue queue = queue();
        List<BackendSubmission> submissions = new ArrayList<>();
        standIn.hold();
        while (submissions.size() < BackendQueue.MAX_UNFINISHED) {
            submissions.add(queue.submit(step));
        }
        assertArrayEquals(new float[] {0}, read(y));
        standIn.resume();
        submissions.forEach(submission -> assertInstanceOf(Outcome.Completed.class, submission.finish()));
        assertArrayEquals(new float[] {BackendQueue.MAX_UNFINISHED}, read(y));
    }

    @Test
    void dispatchesAllocateNothingOnceTheyAreCompiled() throws Exception {
        int dispatches = 2_000;
        BackendPipeline pipeline = pipeline(SAXPY);
        BackendBuffer x = floats(0);
        BackendBuffer y = floats(0);
        // Neighbours share no argument, so each dispatch sends all of its own.
        CommandStream commands = CommandStream.of(encoder(IntStream.range(0, dispatches)
                .mapToObj(i -> i % 2 == 0 ? saxpy(pipeline, i, x, y) : saxpy(pipeline, i, y, x))
                .toArray(Command[]::new)));
        standIn.skipKernels();
        BackendQueue queue = queue();
        ThreadMXBean threads = (ThreadMXBean) ManagementFactory.getThreadMXBean();
        long allocated = Long.MAX_VALUE;
        // A downcall allocates until the JIT has compiled it.
        for (int round = 0; round < 5_000 && allocated >= dispatches; round++) {
            long before = threads.getCurrentThreadAllocatedBytes();
            BackendSubmission submission = queue.submit(commands);
            allocated = threads.getCurrentThreadAllocatedBytes() - before;
            submission.finish();
        }
        assertTrue(allocated < dispatches, allocated + " bytes for " + dispatches + " dispatches");
    }
}
