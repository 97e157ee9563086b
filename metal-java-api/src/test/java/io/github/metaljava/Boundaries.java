package io.github.metaljava;

import static io.github.metaljava.Bench.ONE;
import static io.github.metaljava.Boundary.mistake;
import static io.github.metaljava.Boundary.of;
import static io.github.metaljava.Boundary.over;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Both sides of every rule. The figures come from Metal's documented limits and from the fake Mac's description. */
final class Boundaries {
    record Particle(Float3 position, float mass, float charge) {}

    record Swapped(Float3 position, float charge, float mass) {}

    record Packed(@MslType("packed_float3") Float3 position, float mass, float charge) {}

    record Wide(double value) {}

    interface Right {
        void fill(Grid grid, DeviceBuffer.OfFloat out);
    }

    interface Wrong {
        void fill(Grid grid, DeviceBuffer.OfFloat out, int surplus);
    }

    private Boundaries() {}

    static List<Boundary> all() {
        return Stream.of(
                        buffers(),
                        compiling(),
                        commandBuffers(),
                        arguments(),
                        bindings(),
                        grids(),
                        threadgroups(),
                        ResourceBoundaries.all(),
                        KernelTextBoundaries.all(),
                        DataKindBoundaries.all(),
                        OrderBoundaries.all(),
                        ContainmentBoundaries.all())
                .flatMap(List::stream)
                .toList();
    }

    private static MemorySegment bytes(int count) {
        return MemorySegment.ofArray(new byte[count]);
    }

    private static List<Boundary> buffers() {
        return List.of(
                of("buffer-zero-length", 0, 1, (b, n) -> b.device.newBytes(n)),
                over(
                        "buffer-over-max-length",
                        1,
                        (b, n) -> b.device.newBytes(b.gpu.mac.description.maxBufferBytes() + n)),
                over(
                        "buffer-over-max-length",
                        1,
                        (b, n) -> b.device.newFloats(b.gpu.mac.description.maxBufferBytes() / 4 + n)),
                of("buffer-over-max-length", (1L << 62) + 1, 1L, (b, n) -> b.device.newFloats(n)),
                of("negative-size", -1, 1, (b, n) -> b.device.newFloats(n)),
                of("buffer-type-invalid", Wide.class, Particle.class, (b, type) -> b.device.newBuffer(type, 1)),
                of(
                        "view-not-whole-elements",
                        7,
                        8,
                        (b, n) -> b.device.newBytes(n).asFloats()),
                of(
                                "array-too-large",
                                1L << 31,
                                0L,
                                (b, n) ->
                                        b.device.newBytes(1L << 31).slice(0, n).toArray())
                        .on(mac -> mac.description.maxBufferBytes() > 1L << 31),
                of("host-write-before-commit", 1, 2, (b, index) -> {
                    DeviceBuffer.OfFloat out = b.device.newFloats(5);
                    try (Batch batch = b.device.newBatch()) {
                        batch.dispatch(b.library.pipeline("fill"), ONE, out.slice(0, 2));
                        batch.dispatch(b.library.pipeline("fill"), ONE, out.slice(3, 2));
                        out.set(index, 1);
                    }
                }),
                mistake("use-after-close", (b, parent) -> {
                    DeviceBuffer.OfFloat whole = b.device.newFloats(2);
                    DeviceBuffer.OfFloat half = whole.slice(0, 1);
                    (parent ? whole : whole.slice(1, 1)).close();
                    half.get(0);
                }),
                mistake("wrong-device", (b, other) -> {
                    try (Device second = b.gpu.open()) {
                        b.run("fill", ONE, (other ? second : b.device).newFloats(1));
                    }
                }),
                of(
                        "validation-skip-invalid",
                        "empty-grd",
                        "empty-grid",
                        (b, id) -> b.gpu.openSkipping(id).close()),
                of(
                        "validation-skip-invalid",
                        "use-after-close",
                        " ",
                        (b, id) -> b.gpu.openSkipping(id).close()));
    }

    private static List<Boundary> compiling() {
        return List.of(
                over("source-too-large", 1, (b, n) -> b.device.compile(" ".repeat((16 << 20) + n)))
                        .on(mac -> mac.ordinal() == 0),
                of(
                        "compile-option-invalid",
                        3,
                        2,
                        (_, minor) -> CompileOptions.defaults().withLanguageVersion(3, minor)),
                of(
                        "compile-option-invalid",
                        "2x",
                        "x2",
                        (_, name) -> CompileOptions.defaults().withMacro(name, 1)),
                of(
                        "compile-option-invalid",
                        "1\n2",
                        "1 2",
                        (_, text) -> CompileOptions.defaults().withMacro("N", text)),
                of(
                        "compile-option-invalid",
                        0,
                        1,
                        (_, nanos) -> CompileOptions.defaults().withTimeLimit(Duration.ofNanos(nanos))),
                // No other JVM has this device.
                mistake("helper-unavailable", (b, needsHelper) -> {
                            b.gpu.systemBuild = needsHelper ? Optional.of("fake") : Optional.empty();
                            b.device.compile("", CompileOptions.defaults().withIsolation());
                        })
                        .on(mac -> mac.ordinal() == 0),
                mistake("language-version-too-new", (b, tooNew) -> {
                    int minor = b.gpu.mac.description.newestLanguage().minor();
                    b.device.compile(
                            "", CompileOptions.defaults().withLanguageVersion(tooNew ? 4 : 3, tooNew ? 0 : minor));
                }),
                of("function-name-not-found", "Fill", "fill", (b, name) -> b.library.pipeline(name)),
                of(
                        "function-constant-missing",
                        "bias",
                        "tile",
                        (b, name) -> b.library.pipeline("tuned", Map.of(name, 1))),
                of(
                        "function-constant-name-unknown",
                        "TILE",
                        "tile",
                        (b, name) -> b.library.pipeline("fill", Map.of(name, 1))),
                of("kernel-interface-mismatch", Wrong.class, Right.class, (b, type) -> b.library.bind(type)));
    }

    private static List<Boundary> commandBuffers() {
        return List.of(
                mistake("second-encoder-while-open", (b, open) -> afterEncoder(b, open, b.commands::newComputeEncoder)),
                mistake("commit-with-open-encoder", (b, open) -> afterEncoder(b, open, b.commands::commit)),
                mistake(
                        "command-buffer-shared-by-threads",
                        (b, open) -> afterEncoder(b, open, () -> Bench.onAnotherThread(b.commands::newComputeEncoder))),
                mistake("command-buffer-shared-by-threads", (b, other) -> {
                    ComputeEncoder encoder = b.encoder("empty");
                    Consumer<Runnable> where = other ? Bench::onAnotherThread : Runnable::run;
                    where.accept(() -> encoder.dispatch(ONE));
                }),
                mistake("encode-after-end", (b, ended) -> {
                    ComputeEncoder first = b.encoder("empty");
                    first.close();
                    (ended ? first : b.encoder("empty")).dispatch(ONE);
                }),
                of("commit-twice", 2, 1, (b, times) -> IntStream.range(0, times).forEach(_ -> b.commands.commit())),
                of("command-buffer-full", 140_000, 1000, (b, dispatches) -> {
                            ComputeEncoder encoder = b.encoder("move");
                            MemorySegment value = bytes(4096);
                            for (int i = 0; i < dispatches; i++) {
                                value.set(ValueLayout.JAVA_INT_UNALIGNED, 0, i);
                                encoder.setBytes(0, value);
                                encoder.dispatch(ONE);
                            }
                        })
                        .on(mac -> mac.ordinal() == 0),
                mistake(
                        "dispatch-without-pipeline",
                        (b, none) -> (none ? b.commands.newComputeEncoder() : b.encoder("empty")).dispatch(ONE)));
    }

    private static void afterEncoder(Bench bench, boolean leaveOpen, Runnable next) {
        ComputeEncoder encoder = bench.commands.newComputeEncoder();
        if (!leaveOpen) {
            encoder.close();
        }
        next.run();
    }

    private static List<Boundary> arguments() {
        Float3 origin = new Float3(0, 0, 0);
        return List.of(
                of(
                        "argument-count-mismatch",
                        "scale",
                        "fill",
                        (b, kernel) -> b.run(kernel, ONE, b.device.newFloats(1))),
                of("value-type-mismatch", 1f, 1, (b, n) -> b.run("scale", ONE, b.device.newFloats(1), n)),
                of(
                        "value-out-of-range",
                        1L << 32,
                        (1L << 32) - 1,
                        (b, n) -> b.run("scale", ONE, b.device.newFloats(1), n)),
                of("value-out-of-range", -1L, (Object) (-1), (b, n) -> b.run("scale", ONE, b.device.newFloats(1), n)),
                mistake(
                        "element-type-mismatch",
                        (b, ints) -> b.run(
                                "fill",
                                ONE,
                                ints ? b.device.newInts(1) : b.device.newInts(1).asBytes())),
                of(
                        "struct-layout-mismatch",
                        Swapped.class,
                        Particle.class,
                        (b, type) -> b.run("move", ONE, b.device.newBuffer(type, 2))),
                of(
                        "struct-layout-mismatch",
                        Packed.class,
                        Particle.class,
                        (b, type) -> b.run("move", ONE, b.device.newBuffer(type, 2))),
                of(
                        "value-fields-mismatch",
                        new Swapped(origin, 1, 2),
                        new Packed(origin, 1, 2),
                        (b, value) -> b.run("move", ONE, value)),
                of(
                        "extent-invalid",
                        "2 * m",
                        "2 * n",
                        (b, text) -> b.library.pipeline("scale").withExtent("out", text)),
                mistake(
                        "extent-invalid",
                        (b, inBuffer) -> b.library
                                .pipeline("scale")
                                .withExtent("out", "n")
                                .run(ONE, b.device.newFloats(1), inBuffer ? b.device.intsOf(1) : 1)),
                of(
                        "buffer-shorter-than-extent",
                        9,
                        8,
                        (b, threads) -> b.library
                                .pipeline("fill")
                                .withExtent("out", Extent.PER_THREAD)
                                .run(Grid.threads(threads), b.device.newFloats(8))),
                of(
                        "buffer-shorter-than-extent",
                        23,
                        24,
                        (b, count) -> b.library
                                .pipeline("scale")
                                .withExtent("out", "2 * n * [groups]")
                                .run(Grid.groups(2, 2).groupSize(4), b.device.newFloats(count), 3)),
                of(
                        "buffer-shorter-than-extent",
                        1 << 30,
                        0,
                        (b, n) -> b.library
                                .pipeline("scale")
                                .withExtent("out", "n * n * n")
                                .run(ONE, b.device.newFloats(1), n)));
    }

    private static List<Boundary> bindings() {
        return List.of(
                of("parameter-kind-unsupported", "shade", "idle", (b, kernel) -> b.encode(kernel, _ -> {})),
                of(
                        "buffer-binding-missing",
                        1,
                        0,
                        (b, i) -> b.encode("fill", e -> e.setBuffer(i, b.device.newFloats(1)))),
                of("binding-smaller-than-argument", 31, 32, (b, n) -> b.encode("move", e -> e.setBytes(0, bytes(n)))),
                of(
                        "binding-smaller-than-argument",
                        8,
                        4,
                        (b, offset) -> b.encode("fill", e -> e.setBuffer(0, b.device.newFloats(2), offset))),
                of(
                        "binding-smaller-than-argument",
                        9,
                        8,
                        (b, offset) -> b.encoder("empty").setBuffer(0, b.device.newFloats(2), offset)),
                of(
                        "binding-smaller-than-argument",
                        0,
                        1,
                        (b, n) -> b.run("fill", ONE, b.device.newFloats(1).slice(0, n))),
                of(
                        "device-offset-misaligned",
                        2,
                        4,
                        (b, offset) -> b.encode("fill", e -> e.setBuffer(0, b.device.newFloats(4), offset))),
                of(
                        "device-offset-misaligned",
                        2,
                        4,
                        (b, from) -> b.run("move", ONE, b.device.newFloats(32).slice(from, 8))),
                of(
                        "negative-size",
                        -1,
                        0,
                        (b, offset) -> b.encoder("empty").setBuffer(0, b.device.newFloats(1), offset)),
                of(
                        "buffer-index-out-of-range",
                        31,
                        30,
                        (b, i) -> b.encoder("empty").setBuffer(i, b.device.newFloats(1))),
                of(
                        "buffer-index-out-of-range",
                        -1,
                        0,
                        (b, i) -> b.encoder("empty").setBytes(i, bytes(4))),
                of(
                        "set-bytes-too-long",
                        4097,
                        4096,
                        (b, n) -> b.encoder("empty").setBytes(0, bytes(n))),
                of(
                        "set-bytes-null-pointer",
                        bytes(0),
                        bytes(1),
                        (b, data) -> b.encoder("empty").setBytes(0, data)),
                of(
                        "set-bytes-null-pointer",
                        MemorySegment.NULL.reinterpret(4),
                        Arena.global().allocate(4),
                        (b, data) -> b.encoder("empty").setBytes(0, data)),
                of(
                        "set-bytes-to-writable-argument",
                        "fill",
                        "move",
                        (b, k) -> b.encode(k, e -> e.setBytes(0, bytes(32)))),
                mistake(
                        "set-bytes-to-writable-argument",
                        (b, value) -> b.run("fill", ONE, value ? new float[2000] : b.device.newFloats(2000))));
    }

    private static List<Boundary> grids() {
        return List.of(
                of(
                        "empty-grid",
                        0,
                        1,
                        (b, z) ->
                                b.encoder("empty").dispatch(Grid.groups(1, 1, z).groupSize(1))),
                of("empty-group", 0, 1, (_, y) -> Grid.threads(1).groupSize(1, y)),
                of("negative-size", -1, 0, (b, x) -> b.run("empty", Grid.threads(x))),
                of("grid-too-large", 1L << 32, (1L << 32) - 1, (b, y) -> b.run("empty", Grid.threads(1, y))),
                of(
                        "grid-too-large",
                        1L << 31,
                        (1L << 31) - 1,
                        (b, x) -> b.run("empty", Grid.groups(x).groupSize(2))),
                of(
                        "grid-too-large",
                        1L << 62,
                        1L,
                        (b, x) -> b.run("empty", Grid.groups(x).groupSize(4))),
                mistake("group-size-missing", (b, none) -> b.run("empty", none ? Grid.groups(1) : Grid.threads(1))),
                of(
                        "group-size-missing",
                        Grid.threads(1),
                        ONE,
                        (b, grid) -> b.run("blur", grid, ThreadgroupMemory.bytes(32))),
                over(
                        "threadgroup-over-device-limit",
                        1,
                        (b, n) -> b.run(
                                "empty",
                                Grid.groups(1)
                                        .groupSize(b.gpu.mac
                                                        .description
                                                        .maxGroupSize()
                                                        .width()
                                                + n))),
                of(
                        "threadgroup-over-device-limit",
                        65,
                        64,
                        (b, z) -> b.run("empty", Grid.groups(1).groupSize(1, 1, z))),
                of(
                        "threadgroup-over-device-limit",
                        1 << 16,
                        2,
                        (b, n) -> b.run("empty", Grid.groups(1).groupSize(n, n))),
                of(
                        "required-threadgroup-size-mismatch",
                        Grid.groups(3).groupSize(4, 8, 2),
                        Grid.groups(3).groupSize(8, 4, 2),
                        (b, grid) -> b.run("tiled", grid)),
                over(
                        "threadgroup-over-pipeline-limit",
                        1,
                        (b, n) -> b.run("heavy", Grid.groups(1).groupSize(b.gpu.mac.heavyKernelThreads + n))),
                of(
                                "non-uniform-dispatch-unsupported",
                                100,
                                128,
                                (b, x) -> b.run("empty", Grid.threads(x).groupSize(64)))
                        .on(mac -> mac == FakeGpu.Mac.WHOLE_GROUPS_ONLY));
    }

    private static List<Boundary> threadgroups() {
        return List.of(
                of(
                        "threadgroup-index-out-of-range",
                        31,
                        30,
                        (b, i) -> b.encoder("empty").setThreadgroupMemory(i, 16)),
                of(
                        "threadgroup-length-not-multiple-of-16",
                        140,
                        144,
                        (b, n) -> b.encoder("empty").setThreadgroupMemory(0, n)),
                of("negative-size", -16, 0, (b, n) -> b.encoder("empty").setThreadgroupMemory(0, n)),
                over(
                        "threadgroup-length-over-limit",
                        16,
                        (b, n) -> b.encoder("empty").setThreadgroupMemory(0, shared(b) + n)),
                of(
                        "threadgroup-length-over-limit",
                        Long.MAX_VALUE,
                        17L,
                        (b, n) -> b.run("blur", ONE, ThreadgroupMemory.bytes(n))),
                over(
                        "threadgroup-total-over-limit",
                        1,
                        (b, n) -> b.run("blur", ONE, ThreadgroupMemory.bytes(shared(b) - 16384 + n))),
                of(
                        "threadgroup-length-below-element",
                        16,
                        32,
                        (b, n) -> b.encode("blur", e -> e.setThreadgroupMemory(0, n))),
                of("threadgroup-length-not-set", 1, 0, (b, i) -> b.encode("blur", e -> e.setThreadgroupMemory(i, 32))));
    }

    private static int shared(Bench bench) {
        return bench.gpu.mac.description.maxThreadgroupMemoryBytes();
    }
}
