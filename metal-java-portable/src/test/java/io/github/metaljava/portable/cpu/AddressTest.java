package io.github.metaljava.portable.cpu;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertInstanceOf;

import io.github.metaljava.internal.command.Argument;
import io.github.metaljava.internal.msl.ReflectedType;
import io.github.metaljava.internal.msl.ReflectedType.Member;
import io.github.metaljava.internal.msl.ReflectedType.Pointer;
import io.github.metaljava.internal.msl.Scalar;
import io.github.metaljava.internal.spi.BackendBuffer;
import io.github.metaljava.internal.spi.BackendFailure;
import io.github.metaljava.internal.spi.BackendLibrary;
import io.github.metaljava.internal.spi.BackendPipeline;
import io.github.metaljava.internal.spi.CompileFailure.Culprit;
import io.github.metaljava.internal.spi.Outcome;
import io.github.metaljava.internal.spi.StorageMode;
import io.github.metaljava.portable.toolchain.ToolRunner;
import io.github.metaljava.portable.toolchain.Toolchain;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class AddressTest extends Rig {
    private static final String KERNELS = """
            struct Pair { constant int* in [[id(0)]]; device int* out [[id(1)]]; };
            kernel void twice(constant Pair& pair, uint i [[thread_position_in_grid]]) { pair.out[i] = 2 * pair.in[i]; }
            kernel void optional(const device Pair& pair) { if (pair.out) *pair.out = 1; }
            struct Node { device Node* next; long value; };
            kernel void walk(const device Node* node, device long& sum) { for (; node; node = node->next) sum += node->value; }
            struct Tables { array<Pair, 2> pairs [[id(0)]]; const device int* more[2] [[id(4)]]; };
            kernel void nested(const device Tables& t, uint i [[thread_position_in_grid]]) {
                Pair pair = t.pairs[i];
                int mine = *pair.in;
                threadgroup_barrier(mem_flags::mem_device);
                *pair.out = mine + simd_sum(*t.more[i]);
            }
            kernel void point(device Pair& pair, constant int* in, device int* out) { pair = Pair{in + 1, out}; }
            kernel void bump(device int* data, constant int* at) { device int* volatile p = data; p[*at]++; }
            kernel void both(device int* a, device int* b) { device int* volatile p[2] = {a, b}; *p[1] = p[1] - p[0]; }
            """;

    private BackendPipeline kernel(String name) throws Exception {
        return pipeline(library(KERNELS), name);
    }

    private BackendBuffer longsOf(long... values) throws BackendFailure {
        return buffer(MemorySegment.ofArray(values));
    }

    /** Passes two addresses as inline bytes to some threads. */
    private static Call withPair(long in, long out, int count, List<Argument.Pointer> declared) {
        return threads(count, count)
                .with(new Argument.Value(
                        0, MemorySegment.ofArray(new long[] {in, out}).toArray(JAVA_BYTE), declared));
    }

    private static List<Argument.Pointer> using(BackendBuffer read, BackendBuffer written) {
        return List.of(pointerTo(read, false), pointerTo(written, true));
    }

    @Test
    void addressesInInlineBytesLeadToTheirBuffersAndNoFurther() throws Exception {
        BackendPipeline twice = kernel("twice");
        BackendBuffer in = intsOf(1, 2, 3, 4, 5);
        BackendBuffer out = words(4);
        out.setLabel("sums");

        run(twice, withPair(in.deviceAddress() + 4, out.deviceAddress() + 4, 3, using(in, out)));

        assertArrayEquals(new int[] {0, 4, 6, 8}, ints(out));
        assertMentions(
                fault(twice, withPair(in.deviceAddress(), out.deviceAddress() + 4, 4, using(in, out))),
                "wrote out of bounds: 4 bytes at byte offset 16 of the buffer 'sums'",
                "has 16 bytes",
                "thread (3, 0, 0)",
                "test.metal:2");
        assertMentions(
                fault(twice, withPair(in.deviceAddress() - 4, out.deviceAddress(), 1, using(in, out))),
                "read out of bounds: 4 bytes at byte offset -4");
    }

    @Test
    void aBufferMustBeDeclaredByThisDispatchAndForWriting() throws Exception {
        BackendPipeline twice = kernel("twice");
        BackendBuffer in = intsOf(1);
        BackendBuffer out = words(1);
        long from = in.deviceAddress();
        long to = out.deviceAddress();

        assertMentions(fault(twice, withPair(from, to, 1, using(out, out))), "read 4 bytes", "not declared");
        assertMentions(fault(twice, withPair(from, to, 1, using(out, in))), "declared for reading only");
        assertMentions(fault(kernel("optional"), withPair(from, to, 1, List.of())), "not declared");
        assertArrayEquals(new int[] {0}, ints(out));

        run(twice, withPair(from, to, 1, List.of(pointerTo(in, false), pointerTo(out, true), pointerTo(out, false))));
        assertArrayEquals(new int[] {2}, ints(out));

        assertInstanceOf(
                Outcome.Failed.class,
                submit(compute(
                        withPair(from, to, 1, using(in, out)).of(twice),
                        withPair(to, to, 1, List.of()).of(twice))));
        assertArrayEquals(new int[] {2}, ints(out));
    }

    @Test
    void nullWildAndStaleAddressesFail() throws Exception {
        BackendPipeline twice = kernel("twice");
        BackendBuffer data = words(1);
        BackendBuffer gone = device.newBuffer(4, StorageMode.SHARED);
        long stale = gone.deviceAddress();
        gone.release();
        BackendBuffer successor = words(1);

        for (long address : new long[] {
            0, 8, -1, Long.MIN_VALUE, Long.MAX_VALUE, data.contents().address(), stale
        }) {
            assertMentions(
                    fault(twice, withPair(data.deviceAddress(), address, 1, using(data, successor))), "wrote 4 bytes");
        }
    }

    @Test
    void declaringAReadOnlyMappingForWritingDoesNotMakeItWritable(@TempDir Path folder) throws Exception {
        int page = device.description().capabilities().pageBytes();
        try (Arena arena = Arena.ofConfined();
                FileChannel file = FileChannel.open(Files.write(folder.resolve("weights"), new byte[page]))) {
            long pages = file.map(FileChannel.MapMode.READ_ONLY, 0, page, arena).address();
            BackendBuffer weights = own(device.wrap(pages, page, () -> {}));
            long address = weights.deviceAddress();

            assertMentions(
                    fault(kernel("twice"), withPair(address, address, 1, using(weights, weights))), "mapped read-only");
        }
    }

    @Test
    void aListThroughHundredsOfBuffersCanBeWalked() throws Exception {
        List<BackendBuffer> nodes = new ArrayList<>(List.of(longsOf(0, 0)));
        for (long i = 1; i <= 700; i++) {
            nodes.add(longsOf(nodes.getLast().deviceAddress(), i * i));
        }
        BackendBuffer sum = longsOf(0);
        List<Argument.Pointer> declared =
                nodes.stream().map(node -> pointerTo(node, false)).toList();

        run(kernel("walk"), threads(1, 1).with(new Argument.Buffer(0, whole(nodes.getLast()), declared)), sum);

        assertEquals(700L * 701 * 1401 / 6, sum.contents().get(JAVA_LONG, 0));
    }

    @Test
    void pointersInNestedArraysSurviveABarrier() throws Exception {
        BackendBuffer in = intsOf(1, 20, 300, 4000);
        BackendBuffer out = words(2);
        long from = in.deviceAddress();
        long to = out.deviceAddress();
        BackendBuffer tables = longsOf(from, to + 4, from + 4, to, from + 8, from + 12);

        run(kernel("nested"), threads(2, 2).with(new Argument.Buffer(0, whole(tables), using(in, out))));

        assertArrayEquals(new int[] {4320, 4301}, ints(out));
    }

    @Test
    void aPointerThatOneKernelStoresIsAnAddressThatAnotherCanFollow() throws Exception {
        BackendBuffer pair = longsOf(0, 0);
        BackendBuffer in = intsOf(1, 2, 3);
        BackendBuffer out = words(3);
        BackendPipeline twice = kernel("twice");

        run(compute(
                threads(1, 1).withSlice(2, out, 4, 8).of(kernel("point"), pair, in),
                threads(2, 2)
                        .with(new Argument.Buffer(0, whole(pair), using(in, out)))
                        .of(twice)));

        assertArrayEquals(
                new long[] {in.deviceAddress() + 4, out.deviceAddress() + 4},
                pair.contents().toArray(JAVA_LONG));
        assertArrayEquals(new int[] {0, 4, 6}, ints(out));
    }

    @Test
    void aParameterThatPassesThroughMemoryNeedsNoDeclaringAndKeepsItsSlice() throws Exception {
        BackendPipeline bump = kernel("bump");
        BackendBuffer data = words(4);
        Call onSlice = threads(1, 1).withSlice(0, data, 4, 8);

        run(bump, onSlice, intsOf(1));
        assertMentions(fault(bump, onSlice, intsOf(2)), "'data' [[buffer(0)]], which has 8 bytes");
        run(kernel("both"), threads(1, 1).withSlice(1, data, 12, 4), data);

        assertArrayEquals(new int[] {0, 0, 1, 3}, ints(data));
    }

    @Test
    void pointersInConstantMemoryDoNotStopAKernelFromVectorising() throws Exception {
        String ir = ((CpuPipeline) kernel("twice")).host().ir();

        byte[] optimised = new ToolRunner(Toolchain.ofUser())
                .clang(List.of("-xir", "-O2", "-fno-vectorize", "-S", "-emit-llvm"), ir, Culprit.COMPILER);

        assertMentions(new String(optimised, UTF_8), "store <8 x i32>");
    }

    @Test
    void pointersAreReflectedWithTheirElements() throws Exception {
        BackendLibrary library = library(KERNELS);
        ReflectedType integer = new ReflectedType.Numeric(Scalar.INT, 1, 1);
        Pointer readable = new Pointer(integer, false, 4, 4);

        assertEquals(
                List.of(new Member("in", 0, readable), new Member("out", 8, new Pointer(integer, true, 4, 4))),
                members(pipeline(library, "twice")));
        assertEquals(
                new Member("more", 32, new ReflectedType.Array(readable, 2, 8)),
                members(pipeline(library, "nested")).getLast());
        assertEquals(
                new Member("next", 0, new Pointer(new ReflectedType.Opaque("struct"), true, 16, 8)),
                members(pipeline(library, "walk")).getFirst());
    }

    @Test
    @Tag("slow")
    void structsThatAllPointToEachOtherAreReflectedInBoundedSpace() throws Exception {
        String source = eachOf20("struct S#;") + eachOf20("struct S# { POINTERS };");
        BackendPipeline kernel =
                pipeline(source.replace("POINTERS", eachOf20("device S#* p#;")) + "kernel void k(device S0& s) {}");

        assertEquals(
                160,
                assertInstanceOf(Pointer.class, members(kernel).getLast().type())
                        .dataSize());
    }

    private static String eachOf20(String pattern) {
        return IntStream.range(0, 20)
                .mapToObj(i -> pattern.replace("#", Integer.toString(i)))
                .collect(Collectors.joining("\n"));
    }

    private static List<Member> members(BackendPipeline pipeline) {
        return assertInstanceOf(
                        ReflectedType.Struct.class,
                        pipeline.bindings().getFirst().type())
                .members();
    }
}
