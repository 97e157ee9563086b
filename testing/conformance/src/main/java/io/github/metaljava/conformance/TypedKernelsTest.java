package io.github.metaljava.conformance;

import static io.github.metaljava.conformance.Kernels.BASICS;
import static io.github.metaljava.conformance.Kernels.CONSTANTS;
import static io.github.metaljava.conformance.Kernels.LAYOUTS;
import static io.github.metaljava.conformance.Kernels.THREADGROUPS;
import static io.github.metaljava.conformance.Refusals.assertRefused;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;

import io.github.metaljava.Batch;
import io.github.metaljava.BufferType;
import io.github.metaljava.Device;
import io.github.metaljava.DeviceBuffer;
import io.github.metaljava.EnumValue;
import io.github.metaljava.Grid;
import io.github.metaljava.Library;
import io.github.metaljava.MslName;
import io.github.metaljava.MslType;
import io.github.metaljava.ThreadgroupMemory;
import java.lang.invoke.MethodHandles;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

/** Interfaces whose methods run kernels. */
@ExtendWith(FreshDevice.class)
final class TypedKernelsTest {
    private static final Grid ONE = Grid.threads(1);

    interface Digits {
        void appendDigit(Grid grid, DeviceBuffer.OfInt data, int digit);

        void appendDigit(Grid grid, DeviceBuffer.OfInt data, long digit);

        void appendDigit(Batch batch, Grid grid, DeviceBuffer.OfInt data, int digit);

        default void appendAll(DeviceBuffer.OfInt data, int... digits) {
            Arrays.stream(digits).forEach(digit -> appendDigit(Grid.threads(data.count()), data, digit));
        }
    }

    interface Basics extends Digits, AutoCloseable {
        void saxpy(Grid grid, float[] x, DeviceBuffer.OfFloat y, float a);

        @Override
        void close();
    }

    record Range(int low, int high) {}

    record SwappedRange(int high, int low) {}

    interface Widths {
        void widths(Grid grid, DeviceBuffer.Of<Range> ranges, DeviceBuffer.OfInt result);

        void widths(Grid grid, List<Range> ranges, DeviceBuffer.OfInt result);

        void widths(Grid grid, Range ranges, DeviceBuffer.OfInt result);
    }

    interface SwappedWidths {
        void widths(Grid grid, DeviceBuffer.Of<SwappedRange> ranges, DeviceBuffer.OfInt result);
    }

    interface Tiles {
        void reverseGroups(Grid grid, DeviceBuffer.OfInt data, ThreadgroupMemory tile);
    }

    interface Specialised {
        void scaledCount(Grid grid, DeviceBuffer.OfFloat result);

        void optionalStep(Grid grid, DeviceBuffer.OfInt result);
    }

    interface Renamed {
        @MslName("with_gaps")
        void combine(
                Grid grid,
                @MslName("last") int ones,
                @MslName("buffer(7)") int tens,
                @MslName("result") DeviceBuffer.OfInt sum);

        void withUnused(Grid grid, DeviceBuffer.OfInt target, int number);

        void withUnused(Batch batch, Grid grid, int value, DeviceBuffer.OfInt result);
    }

    interface Conditional {
        void maybeBiased(
                Grid grid,
                @MslName("result") DeviceBuffer.OfInt result,
                @MslName(value = "bias", conditional = true) int bias,
                @MslName("value") int value);
    }

    interface WrongNames {
        void withGaps(
                Grid grid,
                @MslName("result") DeviceBuffer.OfInt a,
                @MslName("buffer(2)") DeviceBuffer.OfInt b,
                @MslName("midle") int c);
    }

    enum Level {
        OFF,
        @EnumValue(-7)
        LOW,
        LOWISH {},
        @EnumValue(1000)
        HIGH
    }

    record Levels(Level low, Level high) {}

    record Narrow(@MslType("uchar") Level level) {}

    interface Wrong {
        void saxpi(Grid grid);

        void saxpy(Grid grid, DeviceBuffer.OfInt x, float y, float a);

        void appendDigit(Grid grid, DeviceBuffer.OfInt data, float digit);

        void copyInts(Grid grid, DeviceBuffer.OfInt target, DeviceBuffer.OfInt source);

        void withGaps(Grid grid, DeviceBuffer.OfInt result);

        void xorshift(DeviceBuffer.OfInt state, int steps);

        int countThreads(Grid grid, DeviceBuffer.OfInt count);
    }

    @Test
    void aMethodRunsItsKernelAndWaits(Device device) {
        DeviceBuffer.OfFloat y = device.floatsOf(10, 20);
        BASICS.compile(device).bind(Basics.class).saxpy(Grid.threads(2), new float[] {1, 2}, y, 2f);
        assertArrayEquals(new float[] {12, 24}, y.toArray());
    }

    @Test
    void aMethodWithABatchOnlyRecords(Device device) {
        Digits digits = BASICS.compile(device).bind(Digits.class);
        DeviceBuffer.OfInt data = device.newInts(1);
        try (Batch batch = device.newBatch()) {
            digits.appendDigit(batch, ONE, data, 2);
            digits.appendDigit(batch, ONE, data, 3);
            assertRefused("read-before-commit", () -> digits.appendDigit(ONE, data, 1));
            CompletableFuture.runAsync(() -> digits.appendDigit(ONE, data, 1)).join();
            batch.commit().await();
        }
        assertEquals(123, data.get(0));
    }

    @Test
    void defaultAndInheritedMethodsWork(Device device) {
        DeviceBuffer.OfInt data = device.intsOf(0, 9);
        BASICS.compile(device).bind(Basics.class).appendAll(data, 1, 2, 3);
        assertArrayEquals(new int[] {123, 9123}, data.toArray());
    }

    @Test
    void anOverloadConvertsItsValueAndChecksItsRange(Device device) {
        Digits digits = BASICS.compile(device).bind(Digits.class, MethodHandles.lookup());
        DeviceBuffer.OfInt data = device.intsOf(4);
        assertRefused("value-out-of-range", () -> digits.appendDigit(ONE, data, 1L << 31), "'digit'");
        digits.appendDigit(ONE, data, 2L);
        assertEquals(42, data.get(0));
    }

    @Test
    void recordsGoAsBuffersListsAndValues(Device device) {
        Widths kernels = LAYOUTS.compile(device).bind(Widths.class);
        DeviceBuffer.OfInt result = device.newInts(4);
        kernels.widths(ONE, device.bufferOf(Range.class, List.of(new Range(1, 2))), result);
        kernels.widths(Grid.threads(2), List.of(new Range(1, 3), new Range(1, 4)), result.slice(1, 2));
        kernels.widths(ONE, new Range(1, 5), result.slice(3, 1));
        assertArrayEquals(new int[] {1, 2, 3, 4}, result.toArray());
    }

    @Test
    void threadgroupMemoryComesLast(Device device) {
        DeviceBuffer.OfInt data = device.intsOf(1, 2, 3);
        THREADGROUPS
                .compile(device)
                .bind(Tiles.class)
                .reverseGroups(Grid.groups(1).groupSize(3), data, ThreadgroupMemory.bytes(12));
        assertArrayEquals(new int[] {3, 2, 1}, data.toArray());
    }

    @Test
    void oneMapOfConstantsServesAllKernels(Device device) {
        Specialised kernels = CONSTANTS
                .compile(device)
                .bind(Specialised.class, MethodHandles.lookup(), Map.of("COUNT", 3, "SCALE", 2f, "STEP", 40));
        DeviceBuffer.OfFloat product = device.newFloats(1);
        DeviceBuffer.OfInt step = device.newInts(1);
        kernels.scaledCount(ONE, product);
        kernels.optionalStep(ONE, step);
        assertEquals(6, product.get(0));
        assertEquals(40, step.get(0));
    }

    @Test
    void aConstantGoesByItsIndexAndMayRemoveAParameter(Device device) {
        Library library = CONSTANTS.compile(device);
        DeviceBuffer.OfInt result = device.newInts(2);
        library.bind(Conditional.class, Map.of(2, true)).maybeBiased(ONE, result, 10, 1);
        library.bind(Conditional.class, Map.of(2, false)).maybeBiased(ONE, result.slice(1, 1), 10, 1);
        assertArrayEquals(new int[] {11, 1}, result.toArray());
        assertRefused("function-constant-name-unknown", () -> library.pipeline("optional_step", Map.of(77, 1)), "77");
        assertThrows(IllegalArgumentException.class, () -> library.pipeline("optional_step", Map.of(9, 1, "STEP", 1)));
        assertThrows(IllegalArgumentException.class, () -> library.pipeline("optional_step", Map.of(9L, 1)));
    }

    @Test
    void aLibraryListsTheConstantsOfAKernel(Device device) {
        Library library = CONSTANTS.compile(device);
        assertEquals(
                List.of("0 COUNT int", "1 SCALE float"),
                library.functionConstants("scaled_count").stream()
                        .map(each -> each.index() + " " + each.name() + " " + each.type())
                        .toList());
        assertFalse(library.functionConstants("optional_step").getFirst().isRequired());
        assertRefused("function-name-not-found", () -> library.functionConstants("scaled_cont"), "scaled_count");
    }

    @Test
    void namesFreeTheOrderAndUnusedParametersMayBeLeftOut(Device device) {
        Renamed kernels = BASICS.compile(device).bind(Renamed.class);
        DeviceBuffer.OfInt result = device.newInts(3);
        kernels.combine(ONE, 2, 4, result);
        kernels.withUnused(ONE, result.slice(1, 1), 5);
        try (Batch batch = device.newBatch()) {
            kernels.withUnused(batch, ONE, 6, result.slice(2, 1));
            batch.commit().await();
        }
        assertArrayEquals(new int[] {42, 5, 6}, result.toArray());
    }

    @Test
    void aNameThatIsWrongRepeatedOrMissingIsReported(Device device) {
        assertRefused(
                "kernel-interface-mismatch",
                () -> BASICS.compile(device).bind(WrongNames.class),
                "Two of its parameters are for 'result'",
                "no parameter 'midle'",
                "no parameter for 'last'");
    }

    @Test
    void anEnumStandsForItsNumber(Device device) {
        Library library = LAYOUTS.compile(device);
        DeviceBuffer.Of<Levels> levels = device.bufferOf(Levels.class, List.of(new Levels(Level.LOWISH, Level.HIGH)));
        DeviceBuffer.OfInt result = device.newInts(3);
        library.pipeline("widths").run(ONE, levels, result);
        library.pipeline("widths").run(ONE, new Levels(Level.LOW, Level.OFF), result.slice(1, 1));
        BASICS.pipeline(device, "append_digit").run(ONE, result.slice(2, 1), Level.LOWISH);
        assertArrayEquals(new int[] {1006, 7, -6}, result.toArray());
        assertEquals(new Levels(Level.LOWISH, Level.HIGH), levels.get(0));

        levels.asInts().set(0, 3);
        assertRefused("value-out-of-range", () -> levels.get(0), "Levels.low is 3");
        assertRefused("buffer-type-invalid", () -> BufferType.of(Narrow.class), "HIGH");
    }

    @Test
    void everyMismatchIsListedAtOnce(Device device) {
        assertRefused(
                "kernel-interface-mismatch",
                () -> BASICS.compile(device).bind(Wrong.class),
                "saxpi:",
                "saxpy:",
                "'x'",
                "'y'",
                "appendDigit:",
                "'digit'",
                "copyInts:",
                "'target'",
                "withGaps:",
                "middle",
                "xorshift:",
                "Grid",
                "countThreads:",
                "void");
    }

    @Test
    void aRecordsLayoutIsCheckedAtBind(Device device) {
        assertRefused(
                "kernel-interface-mismatch",
                () -> LAYOUTS.compile(device).bind(SwappedWidths.class),
                "SwappedRange",
                "<--");
    }

    @Test
    void onlyAnInterfaceCanBeBound(Device device) {
        assertRefused("kernel-interface-mismatch", () -> BASICS.compile(device).bind(String.class), "interface");
    }

    @Test
    void anImplementationOutlivesItsLibraryUntilItIsClosed(Device device) {
        Library library = BASICS.compile(device);
        Basics kept = library.bind(Basics.class);
        Basics closed = library.bind(Basics.class);
        library.close();
        closed.close();
        closed.close();
        DeviceBuffer.OfInt data = device.newInts(1);
        assertRefused("use-after-close", () -> closed.appendDigit(ONE, data, 1));
        kept.appendDigit(ONE, data, 2);
        assertEquals(2, data.get(0));
    }
}
