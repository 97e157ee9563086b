package io.github.metaljava.cli;

import io.github.metaljava.CompileOptions;
import io.github.metaljava.ComputePipeline;
import io.github.metaljava.Device;
import io.github.metaljava.DeviceBuffer;
import io.github.metaljava.DeviceInfo;
import io.github.metaljava.Grid;
import io.github.metaljava.Metal;
import io.github.metaljava.MetalException;
import io.github.metaljava.NoDeviceException;
import io.github.metaljava.cli.selftest.DeviceSummary;
import io.github.metaljava.internal.archive.Reproducer;
import java.io.UncheckedIOException;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;
import picocli.CommandLine;
import picocli.CommandLine.ExitCode;

/** {@code metal-java doctor}. */
@CommandLine.Command(
        name = "doctor",
        description = "Describes Java, the system and each device, and runs a kernel on each.")
final class DoctorCommand extends Subcommand {
    private static final List<String> KINDS = List.of("apple", "cpu", "cuda");

    /** More than one threadgroup, and no whole number of them. */
    private static final int THREADS = 3001;

    @Override
    public Integer call() {
        Reproducer.Origin here = Reproducer.Origin.here("", "");
        row("", "Java", here.java() + " (" + System.getProperty("java.vendor") + ")");
        row("", "System", here.system());
        row(
                "",
                "Native access",
                Metal.class.getModule().isNativeAccessEnabled()
                        ? "enabled"
                        : "not enabled. Start Java with --enable-native-access=ALL-UNNAMED.");
        row("", "Default device", defaultDevice());
        List<DeviceInfo> devices = Metal.devices();
        boolean healthy = !devices.isEmpty();
        for (DeviceInfo device : devices) {
            healthy &= examine(device);
        }
        KINDS.stream()
                .filter(id -> devices.stream().noneMatch(device -> device.id().equals(id)))
                .forEach(this::explainAbsence);
        return healthy ? ExitCode.OK : ExitCode.SOFTWARE;
    }

    private static String defaultDevice() {
        try (Device device = Metal.defaultDevice()) {
            return device.info().id();
        } catch (MetalException _) {
            return "none";
        }
    }

    private boolean examine(DeviceInfo info) {
        out().println();
        out().println(info);
        try (Device device = Metal.open(info.id());
                Progress progress = new Progress(err())) {
            DeviceSummary.of(device).forEach((heading, value) -> row("  ", heading, value));
            progress.set("Running a kernel on " + info.id());
            return runKernel(device);
        } catch (MetalException | UncheckedIOException e) {
            row("  ", "Test kernel", "FAILED. " + e.getMessage());
            return false;
        }
    }

    private boolean runKernel(Device device) {
        ComputePipeline squares = device.compileResource(
                        Objects.requireNonNull(DoctorCommand.class.getResource("doctor.metal")),
                        CompileOptions.defaults().withIsolation())
                .pipeline("square");
        row("  ", "SIMD width", squares.simdWidth());
        DeviceBuffer.OfInt numbers = device.intsOf(IntStream.range(0, THREADS).toArray());
        int group = Math.min(64, squares.maxThreadsPerGroup());
        squares.run(Grid.groups(Math.ceilDiv(THREADS, group)).groupSize(group), numbers, THREADS);
        int[] found = numbers.toArray();
        int wrong = Arrays.mismatch(
                found, IntStream.range(0, THREADS).map(i -> i * i).toArray());
        row(
                "  ",
                "Test kernel",
                wrong < 0 ? "passed" : "FAILED. It gave %s as the square of %s.".formatted(found[wrong], wrong));
        return wrong < 0;
    }

    private void explainAbsence(String id) {
        try {
            Metal.open(id).close();
        } catch (NoDeviceException e) {
            out().println();
            out().println(id + " is not available");
            out().println("  " + e.getMessage());
        }
    }

    private void row(String indent, String name, Object value) {
        out().printf("%-18s%s%n", indent + name, value);
    }
}
