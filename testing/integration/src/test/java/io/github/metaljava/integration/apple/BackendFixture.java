package io.github.metaljava.integration.apple;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertInstanceOf;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.github.metaljava.apple.AppleBackend;
import io.github.metaljava.internal.command.Argument;
import io.github.metaljava.internal.command.Command;
import io.github.metaljava.internal.msl.MslVersion;
import io.github.metaljava.internal.spi.Backend;
import io.github.metaljava.internal.spi.BackendBuffer;
import io.github.metaljava.internal.spi.BackendDevice;
import io.github.metaljava.internal.spi.BackendFailure;
import io.github.metaljava.internal.spi.BackendLibrary;
import io.github.metaljava.internal.spi.BackendObject;
import io.github.metaljava.internal.spi.BackendPipeline;
import io.github.metaljava.internal.spi.BackendQueue;
import io.github.metaljava.internal.spi.CompileRequest;
import io.github.metaljava.internal.spi.CompileRequest.FloatMath;
import io.github.metaljava.internal.spi.Outcome;
import io.github.metaljava.internal.spi.StorageMode;
import io.github.metaljava.standin.StandIn;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;

/** The Apple backend on the stand-in. Every test ends with no violation and no native object alive. */
abstract class BackendFixture {
    static final String PREAMBLE = "#include <metal_stdlib>\nusing namespace metal;\n";

    static final String SAXPY = """
            kernel void saxpy(device const float* x [[buffer(0)]], device float* y [[buffer(1)]],
                              constant float& a [[buffer(2)]], uint i [[thread_position_in_grid]]) {
                y[i] += a * x[i];
            }
            """;

    final Backend backend = new AppleBackend();
    StandIn standIn;

    private final Deque<BackendObject> owned = new ArrayDeque<>();
    private BackendDevice device;

    @BeforeEach
    void installTheStandIn() {
        Optional<String> obstacle = StandIn.whyUnavailable();
        assumeTrue(obstacle.isEmpty(), obstacle::orElseThrow);
        standIn = StandIn.install();
        standIn.reset();
    }

    @AfterEach
    void nothingWentWrongAndNothingIsAlive() {
        if (standIn == null) {
            return;
        }
        try {
            owned.forEach(BackendObject::release);
            assertEquals(List.of(), standIn.takeViolations());
            assertEquals(List.of(), standIn.takeKernelFaults());
            assertEquals(Map.of(), standIn.liveObjects());
        } finally {
            standIn.reset();
        }
    }

    /** Releases the object after the test, before those that were made earlier. */
    <T extends BackendObject> T own(T object) {
        owned.push(object);
        return object;
    }

    /** Opens the device on first use, so that a test can choose a profile before. */
    BackendDevice device() throws BackendFailure {
        if (device == null) {
            device = own(backend.open(0));
        }
        return device;
    }

    BackendLibrary compile(String source) throws Exception {
        return compile(source, device().description().newestLanguage(), FloatMath.SAFE);
    }

    BackendLibrary compile(String source, MslVersion language, FloatMath math) throws Exception {
        return own(device().compile(new CompileRequest(PREAMBLE + source, language, math)));
    }

    /** Builds the source's only kernel. */
    BackendPipeline pipeline(String source) throws Exception {
        BackendLibrary library = compile(source);
        return own(library.newPipeline(library.kernelNames().getFirst(), List.of()));
    }

    BackendBuffer floats(float... values) throws BackendFailure {
        BackendBuffer buffer = own(device().newBuffer(4L * values.length, StorageMode.SHARED));
        buffer.contents().copyFrom(MemorySegment.ofArray(values));
        return buffer;
    }

    BackendQueue queue() throws BackendFailure {
        return own(device().newQueue());
    }

    /** Runs the commands in one compute encoder. */
    void run(Command... commands) throws BackendFailure {
        submit(encoder(commands));
    }

    /** Runs the lists in one command buffer. */
    @SafeVarargs
    final void submit(List<Command>... lists) throws BackendFailure {
        List<Command> all = new ArrayList<>();
        for (List<Command> list : lists) {
            all.addAll(list);
        }
        assertInstanceOf(Outcome.Completed.class, queue().submit(all).finish());
    }

    /** Returns what one thread of a kernel writes to a buffer of floats at index 0. */
    float[] output(BackendPipeline pipeline, int count) throws BackendFailure {
        BackendBuffer out = floats(new float[count]);
        run(oneThread(pipeline, bind(0, out)));
        return read(out);
    }

    static List<Command> encoder(Command... commands) {
        return encoder(new Command.BeginCompute(false), List.of(commands));
    }

    static List<Command> blit(Command... commands) {
        return encoder(new Command.BeginBlit(), List.of(commands));
    }

    static List<Command> encoder(Command begin, List<Command> commands) {
        List<Command> all = new ArrayList<>(commands);
        all.addFirst(begin);
        all.add(new Command.EndEncoding());
        return all;
    }

    static Command.Size line(long length) {
        return new Command.Size(length, 1, 1);
    }

    static Command.Dispatch oneThread(BackendPipeline pipeline, Argument... arguments) {
        return new Command.Dispatch(pipeline, new Command.Launch.Threads(line(1)), line(1), List.of(arguments));
    }

    static Command.Dispatch saxpy(BackendPipeline pipeline, float a, BackendBuffer x, BackendBuffer y) {
        return new Command.Dispatch(
                pipeline,
                new Command.Launch.Threads(line(y.contents().byteSize() / 4)),
                line(2),
                List.of(bind(0, x), bind(1, y), new Argument.Value(2, bytes(a), List.of())));
    }

    static Argument bind(int index, BackendBuffer buffer) {
        return new Argument.Buffer(index, from(buffer, 0), List.of());
    }

    /** Returns the bytes from an offset to the end of a buffer. */
    static Command.Range from(BackendBuffer buffer, long offset) {
        return new Command.Range(buffer, offset, buffer.contents().byteSize() - offset);
    }

    static byte[] bytes(float... values) {
        return MemorySegment.ofArray(values).toArray(ValueLayout.JAVA_BYTE);
    }

    static float[] read(BackendBuffer buffer) {
        return buffer.contents().toArray(ValueLayout.JAVA_FLOAT);
    }
}
