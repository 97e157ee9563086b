package io.github.metaljava.integration.sequences;

import static org.junit.jupiter.api.Assertions.assertEquals;

import io.github.metaljava.CompileOptions;
import io.github.metaljava.ComputePipeline;
import io.github.metaljava.Device;
import io.github.metaljava.Library;
import io.github.metaljava.integration.sequences.Model.Handle;
import io.github.metaljava.integration.sequences.Model.Need;
import io.github.metaljava.integration.sequences.Model.Pipeline;
import io.github.metaljava.integration.sequences.Model.Program;
import io.github.metaljava.integration.sequences.Model.Source;
import java.net.URL;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** Compiling, function constants, pipelines and extents. */
final class LibraryOperations {
    static final List<Operation> OPERATIONS = List.of(
            Operation.of("compile", 15, LibraryOperations::compile),
            Operation.of("pipeline", 45, LibraryOperations::pipeline),
            Operation.of("withExtent", 6, LibraryOperations::withExtent));

    private static final URL KERNELS = LibraryOperations.class.getResource("kernels.metal");

    /** The first macOS of each version of MSL that the sequences ask for. */
    static final Map<Integer, Integer> MACOS_OF_VERSION = Map.of(30, 13, 31, 14, 32, 15, 40, 26);

    private LibraryOperations() {}

    /** Compiling is slow, so a handle that has a library gets mostly calls that are refused before the compiler runs. */
    private static void compile(World world) {
        Handle handle = world.handles.pick();
        Device device = handle.real;
        Verdict verdict = Verdict.on(handle);
        CompileOptions defaults = CompileOptions.defaults();
        boolean hasOne = world.libraries.all().stream().anyMatch(other -> other.handle == handle && !other.isClosed());
        int version = world.dice.among(30, 31, 32, 40);
        int form = hasOne ? world.dice.upTo(4) : world.dice.among(5, 5, 5, 6);
        boolean tooNew = MACOS_OF_VERSION.get(version) > world.profile.macOs();
        if (form == 0 && !tooNew || form == 4 && !world.dice.oneIn(20)) {
            return;
        }
        Supplier<Library> call = switch (form) {
            case 0, 6 -> {
                verdict.refuseIf(tooNew, "language-version-too-new");
                yield () -> device.compileResource(KERNELS, defaults.withLanguageVersion(version / 10, version % 10));
            }
            case 1 -> {
                verdict.refuseIf(true, Verdict.NULL);
                yield world.dice.<Supplier<Library>>among(
                        () -> device.compile((String) null),
                        () -> device.compile((Path) null),
                        () -> device.compileResource(KERNELS, null));
            }
            case 2 -> {
                verdict.refuseIf(true, "compile-option-invalid");
                yield world.dice.<Supplier<Library>>among(
                        () -> device.compile("", defaults.withMacro("1st", 1)),
                        () -> device.compile("", defaults.withMacro("A", "two\nlines")),
                        () -> device.compile("", defaults.withLanguageVersion(Integer.MIN_VALUE, -1)));
            }
            case 3 -> {
                verdict.refuseIf(true, "UncheckedIOException");
                yield () -> device.compile(Path.of("no such file.metal"));
            }
            case 4 -> {
                verdict.refuseIf(true, "CompileException");
                yield () -> device.compile("kernel void broken(");
            }
            default -> () -> device.compileResource(KERNELS);
        };
        world.call(verdict, call, handle, form, version).ifPresent(real -> {
            world.libraries.add(new Source(handle, real, true));
            assertEquals(
                    Stream.of(Kernel.values()).map(Kernel::mslName).sorted().toList(), real.kernelNames());
        });
    }

    private static void pipeline(World world) {
        Dice dice = world.dice;
        Source library = world.libraries.pick();
        Kernel kernel = dice.among(Kernel.values());
        String name = dice.oneIn(8) ? dice.among("Add", "", "add\0", "\ud800", null) : kernel.mslName();
        // A signed and an unsigned type of one width share their bits, so the byte -1 is the uchar 255.
        Object value = dice.oneIn(4)
                ? dice.<Object>among(256, -1, Long.MIN_VALUE, 1f, "1")
                : dice.<Object>among(255, (byte) -1, 7L);
        Map<String, Object> constants = new HashMap<>();
        if (kernel == Kernel.FILL ? !dice.oneIn(6) : dice.oneIn(6)) {
            constants.put("VALUE", value);
        }
        if (dice.oneIn(12)) {
            constants.put("value", 1);
        }
        Verdict verdict = Verdict.on(library)
                .refuseIf(!kernel.mslName().equals(name), name == null ? Verdict.NULL : "function-name-not-found")
                .refuseIf(constants.containsKey("value"), "function-constant-name-unknown")
                .refuseIf(kernel == Kernel.FILL && !constants.containsKey("VALUE"), "function-constant-missing");
        if (kernel == Kernel.FILL && constants.containsKey("VALUE")) {
            verdict.refuseIf(value instanceof Float || value instanceof String, "value-type-mismatch")
                    .refuseIf(List.of(256, -1, Long.MIN_VALUE).contains(value), "value-out-of-range");
        }
        boolean hasOne = world.pipelines.all().stream()
                .anyMatch(other ->
                        other.handle == library.handle && other.program.kernel() == kernel && !other.isClosed());
        if (hasOne && !verdict.isIllegal() && !dice.oneIn(60)) {
            return;
        }
        Supplier<ComputePipeline> call =
                () -> constants.isEmpty() ? library.real.pipeline(name) : library.real.pipeline(name, constants);
        world.call(verdict, call, library, name, constants).ifPresent(real -> {
            byte constant = value instanceof Number number ? number.byteValue() : 0;
            world.pipelines.add(
                    new Pipeline(library.handle, real, new Program(kernel, constant, Map.of(), library.hasText)));
            assertEquals(world.gpu.maxPipelineThreads(), real.maxThreadsPerGroup());
            assertEquals(kernel.staticThreadgroupBytes(), real.signature().staticThreadgroupMemoryBytes());
            assertEquals(
                    kernel.parameters.size()
                            + (kernel.hasTile() ? 1 : 0)
                            + (kernel.texture == null ? 0 : 1)
                            + (kernel.hasSampler() ? 1 : 0),
                    real.signature().parameters().size());
        });
    }

    private static void withExtent(World world) {
        Dice dice = world.dice;
        Pipeline pipeline = world.pipelines.pick();
        Program program = pipeline.program;
        Kernel.Parameter parameter = dice.from(program.kernel().parameters);
        if (!parameter.isIndexedByThread() || program.extents().containsKey(parameter.name())) {
            return;
        }
        Need need = new Need(dice.among(1L, 1L, 1L, 2L, 16L, 1L << 59), !dice.oneIn(4));
        String name = dice.oneIn(6) ? dice.among("nothing", "", null) : parameter.name();
        String extent = dice.oneIn(5)
                ? dice.among("", "2 *", "-1", "[thread]", "nothing", "9".repeat(20), null)
                : need.toString();
        Verdict verdict = Verdict.on(pipeline)
                .refuseIf(name == null || extent == null, Verdict.NULL)
                .refuseIf(!parameter.name().equals(name) || !need.toString().equals(extent), "extent-invalid");
        world.call(verdict, () -> pipeline.real.withExtent(name, extent), pipeline, name, extent)
                .ifPresent(real -> {
                    Map<String, Need> extents = new TreeMap<>(program.extents());
                    extents.put(name, need);
                    world.pipelines.add(new Pipeline(
                            pipeline.handle,
                            real,
                            new Program(program.kernel(), program.constant(), extents, program.hasText())));
                });
    }
}
