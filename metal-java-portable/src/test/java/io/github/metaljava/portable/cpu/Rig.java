package io.github.metaljava.portable.cpu;

import static java.lang.foreign.ValueLayout.JAVA_FLOAT;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static org.junit.jupiter.api.Assertions.assertInstanceOf;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.github.metaljava.internal.command.Argument;
import io.github.metaljava.internal.command.Command;
import io.github.metaljava.internal.msl.ConstantValue;
import io.github.metaljava.internal.msl.MslVersion;
import io.github.metaljava.internal.spi.BackendBuffer;
import io.github.metaljava.internal.spi.BackendDevice;
import io.github.metaljava.internal.spi.BackendFailure;
import io.github.metaljava.internal.spi.BackendLibrary;
import io.github.metaljava.internal.spi.BackendObject;
import io.github.metaljava.internal.spi.BackendPipeline;
import io.github.metaljava.internal.spi.BackendQueue;
import io.github.metaljava.internal.spi.CompileFailure;
import io.github.metaljava.internal.spi.CompileRequest;
import io.github.metaljava.internal.spi.CompileRequest.FloatMath;
import io.github.metaljava.internal.spi.Outcome;
import io.github.metaljava.internal.spi.StorageMode;
import io.github.metaljava.portable.cuda.CudaBackend;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.condition.OS;

/**
 * Drives the CPU device through the backend interface, as the core would. With {@code -Drig.device=cuda} it drives the
 * GPU, which suits the tests that need no textures and provoke no fault. {@code -Drig.processor} names a {@link Processor}.
 */
abstract class Rig {
    static final String PREAMBLE = "#include <metal_stdlib>\nusing namespace metal;\n#line 1 \"test.metal\"\n";

    static final boolean ON_GPU = "cuda".equals(System.getProperty("rig.device"));

    private final Deque<BackendObject> made = new ArrayDeque<>();
    BackendDevice device;
    private BackendQueue queue;

    @BeforeEach
    void open() throws BackendFailure, IOException {
        assumeTrue(OS.LINUX.isCurrentOs() || OS.MAC.isCurrentOs(), "the CPU device needs Linux or macOS");
        use(
                ON_GPU
                        ? new CudaBackend().open(0)
                        : Processor.valueOf(System.getProperty("rig.processor", "HOST"))
                                .open());
    }

    /** Makes this the device for all that follows. */
    void use(BackendDevice opened) throws BackendFailure {
        device = own(opened);
        queue = own(device.newQueue());
    }

    @AfterEach
    void releaseAll() {
        made.forEach(BackendObject::release);
    }

    <T extends BackendObject> T own(T object) {
        made.push(object);
        return object;
    }

    BackendLibrary library(String source) throws CompileFailure {
        return own(device.compile(new CompileRequest(PREAMBLE + source, new MslVersion(3, 2), FloatMath.FAST)));
    }

    BackendPipeline pipeline(BackendLibrary library, String kernel, ConstantValue... values) throws CompileFailure {
        return own(library.newPipeline(kernel, List.of(values)));
    }

    /** Builds the only kernel in the source. */
    BackendPipeline pipeline(String source) throws CompileFailure {
        BackendLibrary library = library(source);
        return pipeline(library, library.kernelNames().getFirst());
    }

    /** Returns the log of a source that must be refused as the user's mistake. */
    String refusal(String source) {
        CompileFailure failure = assertThrows(CompileFailure.class, () -> pipeline(source));
        assertTrue(failure.culprit() == CompileFailure.Culprit.SOURCE, failure.getMessage());
        return failure.getMessage();
    }

    BackendBuffer words(long count) throws BackendFailure {
        return own(device.newBuffer(4 * count, StorageMode.SHARED));
    }

    BackendBuffer buffer(MemorySegment content) throws BackendFailure {
        BackendBuffer buffer = own(device.newBuffer(content.byteSize(), StorageMode.SHARED));
        buffer.contents().copyFrom(content);
        return buffer;
    }

    BackendBuffer floatsOf(float... values) throws BackendFailure {
        return buffer(MemorySegment.ofArray(values));
    }

    BackendBuffer intsOf(int... values) throws BackendFailure {
        return buffer(MemorySegment.ofArray(values));
    }

    static float[] floats(BackendBuffer buffer) {
        return buffer.contents().toArray(JAVA_FLOAT);
    }

    static int[] ints(BackendBuffer buffer) {
        return buffer.contents().toArray(JAVA_INT);
    }

    static Command.Range whole(BackendBuffer buffer) {
        return new Command.Range(buffer, 0, buffer.contents().byteSize());
    }

    static Argument.Pointer pointerTo(BackendBuffer buffer, boolean written) {
        return new Argument.Pointer(0, whole(buffer), written);
    }

    static Call threads(long count, int group) {
        return threads(count, 1, 1, group, 1, 1);
    }

    static Call threads(long x, long y, long z, int groupX, int groupY, int groupZ) {
        return new Call(
                new Command.Launch.Threads(new Command.Size(x, y, z)),
                new Command.Size(groupX, groupY, groupZ),
                List.of());
    }

    static Call groups(long x, long y, long z, int groupX, int groupY, int groupZ) {
        return new Call(
                new Command.Launch.Groups(new Command.Size(x, y, z)),
                new Command.Size(groupX, groupY, groupZ),
                List.of());
    }

    static List<Command> compute(Command... commands) {
        return encoder(new Command.BeginCompute(false), commands);
    }

    static List<Command> blit(Command... commands) {
        return encoder(new Command.BeginBlit(), commands);
    }

    private static List<Command> encoder(Command begin, Command... commands) {
        List<Command> all = new ArrayList<>(List.of(commands));
        all.addFirst(begin);
        all.add(new Command.EndEncoding());
        return all;
    }

    Outcome submit(BackendPipeline pipeline, Call call, BackendBuffer... buffers) throws BackendFailure {
        return submit(compute(call.of(pipeline, buffers)));
    }

    /** Runs commands that open their own encoders. */
    Outcome submit(List<Command> commands) throws BackendFailure {
        List<Command> all = new ArrayList<>(commands);
        for (BackendObject object : made) {
            if (object instanceof BackendBuffer buffer && buffer.isAlwaysManaged()) {
                buffer.didModify(0, buffer.contents().byteSize());
                all.addAll(blit(new Command.Synchronize(buffer)));
            }
        }
        return queue.submit(all).finish();
    }

    void run(List<Command> commands) throws BackendFailure {
        Outcome outcome = submit(commands);
        assertInstanceOf(Outcome.Completed.class, outcome, outcome.toString());
    }

    void run(BackendPipeline pipeline, Call call, BackendBuffer... buffers) throws BackendFailure {
        run(compute(call.of(pipeline, buffers)));
    }

    /** Returns the reason why a dispatch that must fail did. */
    String fault(BackendPipeline pipeline, Call call, BackendBuffer... buffers) throws BackendFailure {
        return assertInstanceOf(Outcome.Failed.class, submit(pipeline, call, buffers))
                .reason();
    }

    static void assertMentions(String text, String... parts) {
        for (String part : parts) {
            assertTrue(text.contains(part), "'" + part + "' is missing from:\n" + text);
        }
    }
}
