package io.github.metaljava;

import static io.github.metaljava.Boundary.mistake;
import static io.github.metaljava.Boundary.of;
import static io.github.metaljava.Boundary.over;

import io.github.metaljava.internal.spi.CaptureState;
import java.util.Collections;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/** Both sides of the rules on graphs and captures. */
final class ContainmentBoundaries {
    private static final List<TensorType> MATRIX = List.of(TensorType.of("float", 4, 5));

    private ContainmentBoundaries() {}

    static List<Boundary> all() {
        return Stream.of(types(), loading(), running(), captures())
                .flatMap(List::stream)
                .map(boundary -> boundary.on(mac -> mac == FakeGpu.Mac.APPLE_SILICON || mac == FakeGpu.Mac.AMD))
                .toList();
    }

    private static List<Boundary> types() {
        return List.of(
                of("tensor-type-invalid", "double", "ulong", (_, scalar) -> TensorType.of(scalar)),
                of("tensor-type-invalid", 0, 1, (_, side) -> TensorType.of("half", side)),
                over("tensor-type-invalid", 1, (_, n) -> TensorType.of("half", (long) Integer.MAX_VALUE + n)),
                over(
                        "tensor-type-invalid",
                        1,
                        (_, n) -> TensorType.of(
                                "half", LongStream.rangeClosed(1, 16 + n).toArray())));
    }

    private static List<Boundary> loading() {
        return List.of(
                of(
                        "graph-package-invalid",
                        "absent",
                        "",
                        (b, name) -> Packages.with(folder -> b.device.loadGraph(folder.resolve(name), MATRIX))),
                mistake("graph-package-unloadable", (b, fails) -> {
                    b.gpu.refusesGraphs = fails;
                    Packages.with(folder -> b.device.loadGraph(folder, MATRIX));
                }),
                of(
                        "graph-shapes-incompatible",
                        2,
                        1,
                        (b, n) -> Packages.with(
                                folder -> b.device.loadGraph(folder, Collections.nCopies(n, MATRIX.getFirst())))),
                over("buffer-over-max-length", 1, (b, n) -> {
                    long rows = b.device.limits().maxBufferBytes() / 1024 + n;
                    Packages.with(folder -> b.device.loadGraph(folder, List.of(TensorType.of("char", rows, 1024))));
                }));
    }

    private static <T> BiConsumer<Bench, T> withGraph(Run<T> run) {
        return (b, value) -> Packages.with(folder -> run.on(b.device, b.device.loadGraph(folder, MATRIX), value));
    }

    private interface Run<T> {
        void on(Device device, Graph graph, T value);
    }

    private static List<Boundary> running() {
        return List.of(
                of(
                        "ndarray-buffer-too-small",
                        19,
                        20,
                        withGraph((d, graph, n) -> graph.run(List.of(d.newFloats(n)), List.of(d.newFloats(20))))),
                of(
                        "ndarray-buffer-too-small",
                        79,
                        80,
                        withGraph((d, graph, n) -> graph.run(
                                List.of(d.newFloats(20)), List.of(d.newBytes(99).slice(1, n))))),
                of(
                        "argument-count-mismatch",
                        0,
                        1,
                        withGraph((d, graph, n) ->
                                graph.run(List.of(d.newFloats(20)), Collections.nCopies(n, d.newFloats(20))))),
                mistake(
                        "element-type-mismatch",
                        withGraph((d, graph, wrong) -> graph.run(
                                List.of(wrong ? d.newInts(20) : d.newInts(20).asBytes()), List.of(d.newFloats(20))))),
                mistake("use-after-close", withGraph((d, graph, closed) -> {
                    if (closed) {
                        graph.close();
                    }
                    graph.run(List.of(d.newFloats(20)), List.of(d.newFloats(20)));
                })));
    }

    private static List<Boundary> captures() {
        return List.of(
                mistake("capture-not-enabled", (b, disabled) -> {
                    b.gpu.captureState = disabled ? CaptureState.DISABLED : CaptureState.IDLE;
                    Packages.with(folder -> b.device.capture(folder.resolve("a.gputrace")));
                }),
                of(
                        "capture-output-invalid",
                        "a.trace",
                        "a.gputrace",
                        (b, name) -> Packages.with(folder -> b.device.capture(folder.resolve(name)))),
                of(
                        "capture-output-invalid",
                        "/dev/null/b/a.gputrace",
                        "b/a.gputrace",
                        (b, name) -> Packages.with(folder -> b.device.capture(folder.resolve(name)))),
                mistake(
                        "capture-already-running",
                        (b, running) -> Packages.with(folder -> {
                            Capture first = b.device.capture(folder.resolve("a.gputrace"));
                            if (!running) {
                                first.close();
                            }
                            b.device.capture(folder.resolve("b.gputrace"));
                            first.close();
                        })));
    }
}
