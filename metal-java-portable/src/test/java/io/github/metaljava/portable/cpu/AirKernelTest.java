package io.github.metaljava.portable.cpu;

import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;

import io.github.metaljava.CompileException;
import io.github.metaljava.Device;
import io.github.metaljava.DeviceBuffer;
import io.github.metaljava.Grid;
import io.github.metaljava.Library;
import io.github.metaljava.Metal;
import io.github.metaljava.internal.command.Argument;
import io.github.metaljava.internal.command.SamplerState;
import io.github.metaljava.internal.msl.ConstantValue;
import io.github.metaljava.internal.msl.FunctionConstant;
import io.github.metaljava.internal.msl.ReflectedType;
import io.github.metaljava.internal.msl.Scalar;
import io.github.metaljava.internal.msl.TextureKind;
import io.github.metaljava.internal.spi.BackendBuffer;
import io.github.metaljava.internal.spi.BackendLibrary;
import io.github.metaljava.internal.spi.BackendPipeline;
import io.github.metaljava.internal.spi.CompileFailure;
import io.github.metaljava.internal.spi.CompileRequest.Checks;
import java.lang.foreign.MemorySegment;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Kernels of a .metallib: their parameters, constants, memory and faults. */
class AirKernelTest extends TextureRig {
    // Fields of the word that describes a constexpr sampler.
    private static final long LINEAR = 1 << 9 | 1 << 11;
    private static final long PIXEL = 1 << 15;
    private static final long ANY_LEVEL = 0x7BFFL << 40;

    private BackendPipeline load(String module) throws Exception {
        return pipeline(own(device.load(Air.library(module), Checks.STANDARD)), "k");
    }

    @Test
    void anIntrinsicThatIsLackingIsNamedAndTheOtherKernelsRun(@TempDir Path folder) throws Exception {
        String good = Air.module("", "store i32 7, ptr addrspace(1) %out", Air.ints("out", 0));
        String lacking = Air.module("", """
                %a = call float @air.levitate.f32(float 1.0)
                %b = call float @air.sin.f32(float %a)
                %c = call float @air.sqrt.f32(float %b, float %b)""");
        Path file = Files.write(
                folder.resolve("mixed.metallib"),
                Air.container(Map.of(
                        "good",
                        Air.wrapped(Air.bitcode(good)),
                        "lacking",
                        Air.wrapped(Air.bitcode(lacking)),
                        "garbage",
                        new byte[40],
                        "vertex_main",
                        new byte[40])));
        try (Device cpu = Metal.open("cpu")) {
            Library library = cpu.load(file);
            DeviceBuffer.OfInt out = cpu.newInts(1);

            String log = assertThrows(CompileException.class, () -> library.pipeline("lacking"))
                    .getMessage();
            library.pipeline("good").run(Grid.threads(1), out);

            assertEquals(Set.of("good", "lacking", "garbage"), Set.copyOf(library.kernelNames()));
            assertMentions(log, "'lacking'", "'air.levitate.f32' and 'air.sqrt.f32'", "not supported");
            assertFalse(log.contains("air.sin"), log);
            assertArrayEquals(new int[] {7}, out.toArray());
        }
    }

    @Test
    void theBindingsAreThoseOfTheSameKernelFromSource() throws Exception {
        BackendPipeline source = pipeline("""
                struct Inner { half2 h; atomic_uint n; };
                struct Outer { float3 v; packed_float3 p; float2x3 m; Inner inner[2]; short s[3]; const device long* far; };
                [[max_total_threads_per_threadgroup(96)]]
                kernel void k(constant Outer& outer [[buffer(3)]], device int* out [[buffer(0)]],
                              threadgroup float* scratch [[threadgroup(1)]],
                              texture2d_array<half, access::write> image [[texture(2)]],
                              array<texture3d<uint>, 3> volumes [[texture(4)]], sampler s [[sampler(5)]]) {
                  *out = outer.s[0];
                }""");
        String inner =
                "!{i32 0, i32 4, i32 0, 'half2', 'h', 'air.struct_type_info', !{i32 0, i32 4, i32 0, 'uint', '__s'},"
                        + " i32 4, i32 4, i32 0, 'metal::_atomic', 'n'}";
        String outer = "!{i32 0, i32 16, i32 0, 'float3', 'v', i32 16, i32 12, i32 0, 'packed_float3', 'p',"
                + " i32 32, i32 32, i32 0, 'float2x3', 'm', 'air.struct_type_info', " + inner + ","
                + " i32 64, i32 8, i32 2, 'Inner', 'inner', 'air.indirect_argument', i32 3,"
                + " i32 80, i32 2, i32 3, 'short', 's', i32 88, i32 8, i32 0, 'long', 'far', 'air.indirect_argument',"
                + " !{i32 5, " + Air.buffer(1, "far", 9, "read", "long", 8, 8).reflection() + "}}";
        BackendPipeline binary = load(Air.module(
                        "",
                        """
                        %v = load i32, ptr addrspace(2) %outer
                        store i32 %v, ptr addrspace(1) %out""",
                        Air.buffer(2, "outer", 3, "read", outer, 96, 16),
                        Air.ints("out", 0),
                        Air.buffer(3, "scratch", 1, "read_write", "float", 4, 4),
                        Air.texture("image", 2, "texture2d_array", "half", "write"),
                        new Air.Argument(
                                "ptr %volumes",
                                "'air.texture', 'air.location_index', i32 4, i32 3, 'air.sample', 'air.arg_type_name',"
                                        + " 'array<texture3d<uint, sample>, 3>', 'air.arg_name', 'volumes'"),
                        sampler("s", 5))
                .replaceFirst("(?m)^(!0 = .*)}$", "$1, !{!\"air.max_work_group_size\", i32 96}}"));

        assertEquals(source.bindings(), binary.bindings());
        assertEquals(96, binary.maxThreadsPerGroup());
    }

    private static Air.Argument sampler(String name, int index) {
        return new Air.Argument(
                "ptr addrspace(2) %" + name,
                "'air.sampler', 'air.location_index', i32 " + index + ", i32 1, 'air.arg_name', '" + name + "'");
    }

    @Test
    void functionConstantsMayBeDerivedOptionalAndSwitchParametersOff() throws Exception {
        BackendLibrary library = own(device.load(
                Air.library(Air.module(
                        """
                @pair.MTL_FC_INIT_3_Dv2_i = internal addrspace(2) externally_initialized constant <2 x i32> undef
                @on.MTL_FC_INIT_9_b = internal addrspace(2) externally_initialized constant i8 undef
                @largest = internal addrspace(2) global i32 undef
                @predicate = internal addrspace(2) global i8 0
                @llvm.global_ctors = appending global [1 x {i32, ptr, ptr}] [{i32, ptr, ptr} {i32 1, ptr @init, ptr null}]
                define internal void @derive() {
                  %pair = load <2 x i32>, ptr addrspace(2) @pair.MTL_FC_INIT_3_Dv2_i
                  %x = extractelement <2 x i32> %pair, i64 0
                  %y = extractelement <2 x i32> %pair, i64 1
                  %max = call i32 @air.max.s.i32(i32 %x, i32 %y)
                  store i32 %max, ptr addrspace(2) @largest
                  ret void
                }
                define internal void @init() section "air.static_init" {
                  call void @derive()
                  %defined = call i1 @air.is_function_constant_defined(ptr addrspace(2) @on.MTL_FC_INIT_9_b)
                  %on = load i8, ptr addrspace(2) @on.MTL_FC_INIT_9_b
                  %either = select i1 %defined, i8 %on, i8 2
                  %normal = call i8 @air.normalize_function_constant_predicate.i8(i8 %either)
                  store i8 %normal, ptr addrspace(2) @predicate
                  ret void
                }
                !air.function_constants = !{!1, !2}
                !1 = !{ptr addrspace(2) @pair.MTL_FC_INIT_3_Dv2_i, 'int2', 'pair', i32 3, i1 true}
                !2 = !{ptr addrspace(2) @on.MTL_FC_INIT_9_b, 'bool', 'on', i32 9, i1 false}""", """
                %largest = load i32, ptr addrspace(2) @largest
                %on = load i8, ptr addrspace(2) @predicate
                %wide = zext i8 %on to i32
                %sum = add i32 %largest, %wide
                store i32 %sum, ptr addrspace(1) %out""", Air.ints("out", 0), Air.ints("extra", 1).enabledBy("@predicate"))),
                Checks.STANDARD));
        FunctionConstant pair = new FunctionConstant("pair", 3, new ReflectedType.Numeric(Scalar.INT, 1, 2), true);
        FunctionConstant on = new FunctionConstant("on", 9, new ReflectedType.Numeric(Scalar.BOOL, 1, 1), false);
        ConstantValue given = new ConstantValue(pair, MemorySegment.ofArray(new int[] {-5, 40}));
        BackendPipeline byDefault = pipeline(library, "k", given);
        BackendPipeline off = pipeline(library, "k", given, new ConstantValue(on, MemorySegment.ofArray(new byte[1])));
        BackendBuffer first = words(1);
        BackendBuffer second = words(1);

        run(byDefault, threads(1, 1), first, words(1));
        run(off, threads(1, 1), second);

        assertEquals(Set.of(pair, on), Set.copyOf(library.functionConstants("k")));
        assertEquals(List.of(41, 40), List.of(ints(first)[0], ints(second)[0]));
        assertEquals(
                List.of(2, 1),
                List.of(byDefault.bindings().size(), off.bindings().size()));
        assertMentions(
                assertThrows(CompileFailure.class, () -> pipeline(library, "k")).getMessage(), "'pair'");
    }

    @Test
    void threadsShareVariablesAcrossABarrierAndFollowAnArgumentBuffer() throws Exception {
        String holder = "!{i32 0, i32 8, i32 0, 'int3', 'in', 'air.indirect_argument', !{i32 0, "
                + Air.buffer(1, "in", 0, "read", "int3", 16, 16).reflection() + "}}";
        BackendPipeline pipeline = load(Air.module(
                """
                @_ZZ1kE4tile = internal addrspace(3) global [4 x <3 x i32>] undef, align 16
                @_ZZ1kE5total = internal addrspace(3) global i32 1000, align 4
                @weights = internal addrspace(2) constant [4 x i32] [i32 1, i32 2, i32 3, i32 4]""",
                """
                %in = load ptr addrspace(1), ptr addrspace(2) %holder
                %x = extractelement <3 x i16> %local, i64 0
                %from = getelementptr <3 x i32>, ptr addrspace(1) %in, i32 %id
                %mine = getelementptr <3 x i32>, ptr addrspace(3) @_ZZ1kE4tile, i16 %x
                call void @llvm.memcpy.p3.p1.i64(ptr addrspace(3) %mine, ptr addrspace(1) %from, i64 16, i1 false)
                %old = call i32 @air.atomic.local.add.s.i32(ptr addrspace(3) @_ZZ1kE5total, i32 %id, i32 0, i32 1, i1 true)
                call void @air.wg.barrier(i32 2, i32 1)
                %other = sub i16 3, %x
                %theirs = getelementptr <3 x i32>, ptr addrspace(3) @_ZZ1kE4tile, i16 %other
                %vector = load <3 x i32>, ptr addrspace(3) %theirs
                %z = extractelement <3 x i32> %vector, i64 2
                %place = getelementptr i32, ptr addrspace(2) @weights, i16 %x
                %weight = load i32, ptr addrspace(2) %place
                %total = load i32, ptr addrspace(3) @_ZZ1kE5total
                %product = mul i32 %z, %weight
                %sum = add i32 %product, %total
                ; This runs through the member on purpose, as arithmetic on a pointer does once it is optimised.
                %member = getelementptr {[2 x i32], [6 x i32]}, ptr addrspace(1) %out, i64 0, i32 0
                %to = getelementptr [2 x i32], ptr addrspace(1) %member, i64 0, i32 %id
                store i32 %sum, ptr addrspace(1) %to""",
                Air.ints("out", 0),
                Air.buffer(2, "holder", 1, "read", holder, 8, 8),
                Air.ID,
                Air.position("<3 x i16> %local", "thread_position_in_threadgroup")));
        BackendBuffer in = intsOf(IntStream.range(0, 32).toArray());
        BackendBuffer holding = words(2);
        holding.contents().set(JAVA_LONG, 0, in.deviceAddress());
        BackendBuffer out = words(8);

        run(pipeline, threads(8, 4).with(new Argument.Buffer(1, whole(holding), List.of(pointerTo(in, false)))), out);

        assertArrayEquals(
                IntStream.range(0, 8)
                        .map(i -> (4 * (i ^ 3) + 2) * (i % 4 + 1) + (i < 4 ? 1006 : 1022))
                        .toArray(),
                ints(out));
        assertEquals(68, pipeline.staticThreadgroupMemoryBytes());
    }

    @Test
    void aFaultNamesTheVariableAndTheUsersLineEvenInsideApplesHeaders() throws Exception {
        BackendPipeline pipeline =
                load(Air.module("""
                        @_ZZ1kPU9MTLdeviceiE6counts.3 = internal addrspace(3) global [4 x i32] undef
                        !llvm.dbg.cu = !{!1}
                        !llvm.module.flags = !{!2}
                        !1 = distinct !DICompileUnit(language: DW_LANG_C_plus_plus_14, file: !3, emissionKind: LineTablesOnly)
                        !2 = !{i32 2, 'Debug Info Version', i32 3}
                        !3 = !DIFile(filename: "count.metal", directory: "")
                        !4 = !DIFile(filename: "/Xcode/lib/clang/1/include/metal/metal_atomic", directory: "")
                        !5 = distinct !DISubprogram(name: "k", file: !3, line: 10, spFlags: DISPFlagDefinition, unit: !1)
                        !6 = distinct !DISubprogram(name: "add", file: !4, line: 500, spFlags: DISPFlagDefinition, unit: !1)
                        !7 = !DILocation(line: 12, scope: !5)
                        !8 = !DILocation(line: 501, scope: !6, inlinedAt: !9)
                        !9 = distinct !DILocation(line: 13, scope: !5)""", """
                        %to = getelementptr i32, ptr addrspace(1) %out, i32 %id
                        store i32 1, ptr addrspace(1) %to, !dbg !7
                        %at = getelementptr i32, ptr addrspace(3) @_ZZ1kPU9MTLdeviceiE6counts.3, i32 %id
                        %old = call i32 @air.atomic.local.add.u.i32(ptr addrspace(3) %at, i32 1, i32 0, i32 1, i1 true), !dbg !8""", Air.ints("out", 0), Air.ID).replace("%id) {", "%id) !dbg !5 {"));

        assertMentions(fault(pipeline, threads(3, 3), words(2)), "'out'", "index 2", "count.metal:12");
        assertMentions(fault(pipeline, threads(5, 5), words(5)), "'counts'", "count.metal:13");
    }

    private static List<String> textureReads() {
        String sample = "<4 x float> @air.sample_texture_2d.v4f32(ptr addrspace(1) %in, ptr addrspace(2) ";
        String plain = ", i1 true, <2 x i32> zeroinitializer, i1 false, float 0.0)";
        return List.of(
                "<4 x float> @air.read_texture_2d.v4f32(ptr addrspace(1) %in, <2 x i32> <i32 1, i32 0>, i32 0)",
                "<4 x float> @air.read_texture_2d.i16.v4f32(ptr addrspace(1) %in, ptr addrspace(2) %reader,"
                        + " <2 x i16> <i16 0, i16 1>, <2 x i16> zeroinitializer, i16 0, i32 0)",
                sample + "%bound, <2 x float> <float 1.75, float 0.25>" + plain,
                sample + "@edge, <2 x float> <float 0.5, float 7.0>" + plain,
                sample + "inttoptr (i64 " + (Long.MIN_VALUE | ANY_LEVEL | PIXEL | LINEAR)
                        + " to ptr addrspace(2)), <2 x float> <float 2.0, float 1.5>" + plain,
                sample + "@white, <2 x float> <float 3.0, float 0.25>" + plain,
                sample + "@mixed, <2 x float> <float 1.25, float 1.25>" + plain,
                "<4 x float> @air.sample_texture_2d_grad.v4f32(ptr addrspace(1) %in, ptr addrspace(2) @mixed,"
                        + " <2 x float> <float 0.5, float 0.25>, <2 x float> <float 4.0, float 0.0>,"
                        + " <2 x float> zeroinitializer, float 0.0, i1 true, <2 x i32> <i32 0, i32 1>, i32 0)",
                "<4 x float> @air.gather_texture_2d.v4f32(ptr addrspace(1) %in, ptr addrspace(2) @edge,"
                        + " <2 x float> <float 0.5, float 0.5>, i1 true, <2 x i32> zeroinitializer, i32 0, i32 0)",
                "<4 x float> @air.read_texture_2d_array.v4f32(ptr addrspace(1) %layers, <2 x i32> zeroinitializer,"
                        + " i32 2, i32 0, i32 0)",
                "<4 x float> @air.sample_texture_3d.v4f32(ptr addrspace(1) %volume, ptr addrspace(2) @edge, <3 x float>"
                        + " <float 0.5, float 0.5, float 0.5>, i1 false, <3 x i32> undef, i1 true, float 0.0, float 0.0, i32 0)",
                "<4 x float> @air.read_texture_1d.v4f32(ptr addrspace(1) %line, ptr addrspace(2) %reader, i32 1, i32 0, i32 0)",
                "<4 x float> @air.sample_texture_1d.v4f32(ptr addrspace(1) %line, ptr addrspace(2) @edge, float 0.5, i1 false,"
                        + " i32 0, i1 false, float 0.0, float 0.0, i32 0)",
                "<4 x float> @air.sample_texture_2d_array.v4f32(ptr addrspace(1) %layers, ptr addrspace(2) @edge,"
                        + " <2 x float> zeroinitializer, i32 1" + plain,
                "<4 x float> @air.read_texture_3d.v4f32(ptr addrspace(1) %volume, ptr addrspace(2) %reader,"
                        + " <3 x i32> <i32 0, i32 0, i32 1>, <3 x i32> zeroinitializer, i32 0, i32 0)");
    }

    @Test
    void texturesAreReadWrittenAndSampledInTheOldFormsAndTheNew() throws Exception {
        List<String> reads = textureReads();
        StringBuilder body = new StringBuilder("""
                %reader = call ptr addrspace(2) @air.get_read_sampler()
                %both = call {<4 x float>, i8} @air.read_texture_2d.v4f32(ptr addrspace(1) %in, <2 x i32> <i32 1, i32 1>, i32 0, i32 0)
                %last = extractvalue {<4 x float>, i8} %both, 0
                %size = call i32 @air.get_array_size_texture_2d_array(ptr addrspace(1) %layers)
                %width = call i32 @air.get_width_texture_2d(ptr addrspace(1) %in, i32 0)
                %x = mul i32 %size, 5
                %end = insertelement <2 x i32> zeroinitializer, i32 %x, i64 0
                %sized = uitofp i32 %width to float
                %factor = insertelement <4 x float> undef, float %sized, i64 0
                %scaled = fmul fast <4 x float> %last, %factor
                call void @air.write_texture_2d.v4f32(ptr addrspace(1) %out, <2 x i32> %end, <4 x float> %scaled, i32 0, i32 2)
                """);
        for (int i = 0; i < reads.size(); i++) {
            body.append("%%t%s = call %s\n".formatted(i, reads.get(i)));
            body.append(("call void @air.write_texture_2d.v4f32(ptr addrspace(1) %%out, <2 x i32> <i32 %s, i32 0>,"
                            + " <4 x float> %%t%1$s, i32 0)\n")
                    .formatted(i));
        }
        BackendPipeline pipeline = load(Air.module(
                """
                @edge = internal addrspace(2) constant [2 x i64] [i64 %s, i64 0]
                @white = internal addrspace(2) constant i64 %s
                @mixed = internal addrspace(2) constant [2 x i64] [i64 %s, i64 0]
                !air.sampler_states = !{!1, !2, !3}
                !1 = !{'air.sampler_state', ptr addrspace(2) @edge}
                !2 = !{'air.sampler_state', ptr addrspace(2) @white}
                !3 = !{'air.sampler_state', ptr addrspace(2) @mixed}""".formatted(
                                ANY_LEVEL | LINEAR | 1 | 1 << 3 | 1 << 6,
                                ANY_LEVEL | 2L << 56,
                                // It repeats along x, mirrors along y, and is linear only when it minifies.
                                ANY_LEVEL | 2 | 3 << 3 | 1 << 11),
                body.toString(),
                Air.texture("in", 0, "texture2d", "float", "sample"),
                Air.texture("out", 1, "texture2d", "float", "write"),
                Air.texture("layers", 2, "texture2d_array", "float", "sample"),
                Air.texture("volume", 3, "texture3d", "float", "sample"),
                Air.texture("line", 4, "texture1d", "float", "sample"),
                sampler("bound", 1)));
        Image out = image(flat(R_FLOAT, 16, 1));
        SamplerState repeating = new SamplerState(false, SamplerState.Addressing.REPEAT, true);

        run(
                pipeline,
                with(
                        threads(1, 1).with(new Argument.Sampler(1, own(device.newSampler(repeating)), repeating)),
                        image(flat(R_FLOAT, 2, 2), 10, 20, 30, 40),
                        out,
                        image(shape(TextureKind.TEXTURE_2D_ARRAY, R_FLOAT, 1, 1, 3), 5, 6, 7),
                        image(shape(TextureKind.TEXTURE_3D, R_FLOAT, 1, 1, 2), 8, 9),
                        image(shape(TextureKind.TEXTURE_1D, R_FLOAT, 2, 1, 1), 2, 3)));

        assertArrayEquals(
                new float[] {20, 30, 20, 35, 20, 1, 30, 35, 30, 7, 8.5f, 3, 2.5f, 6, 9, 80}, floats(texels(out)));
    }

    @Test
    void anArrayOfTexturesIsIndexedWhenTheKernelRunsAndATextureMayBeNull() throws Exception {
        BackendPipeline pipeline = load(Air.module(
                "",
                """
                %slot = getelementptr ptr addrspace(1), ptr %all, i32 %id
                %own = load ptr addrspace(1), ptr %slot
                %none = call ptr addrspace(1) @air.get_null_texture_2d()
                %last = icmp eq i32 %id, 2
                %texture = select i1 %last, ptr addrspace(1) %none, ptr addrspace(1) %own
                %null = call i1 @air.is_null_texture_2d(ptr addrspace(1) %texture)
                %texel = call <4 x i32> @air.read_texture_2d.u.v4i32(ptr addrspace(1) %texture, <2 x i32> zeroinitializer, i32 0)
                %red = extractelement <4 x i32> %texel, i64 0
                %result = select i1 %null, i32 -1, i32 %red
                %to = getelementptr i32, ptr addrspace(1) %out, i32 %id
                store i32 %result, ptr addrspace(1) %to""",
                Air.ints("out", 0),
                new Air.Argument(
                        "ptr %all",
                        "'air.texture', 'air.location_index', i32 0, i32 3, 'air.read', 'air.arg_type_name',"
                                + " 'array<texture2d<uint, read>, 3>', 'air.arg_name', 'all'"),
                Air.ID));
        Image first = image(flat(R_UINT, 1, 1), MemorySegment.ofArray(new int[] {70}));
        Image second = image(flat(R_UINT, 1, 1), MemorySegment.ofArray(new int[] {80}));
        BackendBuffer out = words(3);

        run(pipeline, with(threads(3, 3), first, second, first), out);

        assertArrayEquals(new int[] {70, 80, -1}, ints(out));
    }

    /** Computes A * transposed B + 2 I + 0.5, in which each thread then doubles its second element. */
    @Test
    void matricesAreLoadedInTheOldFormAndTheNew() throws Exception {
        BackendPipeline pipeline = load(Air.module(
                "",
                """
                %a = call <64 x float> @air.simdgroup_matrix_8x8_load.v64f32.p1f32(ptr addrspace(1) %in, i64 16, <2 x i64> <i64 8, i64 0>, i1 false)
                %b = call <64 x float> @air.simdgroup_matrix_8x8_load.v64f32.p1f32(ptr addrspace(1) %in, <2 x i64> <i64 8, i64 16>, <2 x i64> <i64 16, i64 1>, <2 x i64> <i64 0, i64 3>)
                %one = call <64 x half> @air.simdgroup_matrix_8x8_init_diag.v64f16.f16(half 1.0)
                %two = call <64 x half> @air.simdgroup_matrix_8x8_init_diag.v64f16.f16(half 2.0)
                %half = call <64 x float> @air.simdgroup_matrix_8x8_init_filled.v64f32.f32(float 0.5)
                %c = call <64 x float> @air.simdgroup_matrix_8x8_multiply_accumulate.v64f32.v64f16.v64f16.v64f32(<64 x half> %one, <64 x half> %two, <64 x float> %half)
                %d = call <64 x float> @air.simdgroup_matrix_8x8_multiply_accumulate.v64f32.v64f32.v64f32.v64f32(<64 x float> %a, <64 x float> %b, <64 x float> %c)
                %second = extractelement <64 x float> %d, i64 1
                %twice = fadd float %second, %second
                %e = insertelement <64 x float> %d, float %twice, i64 1
                call void @air.simdgroup_matrix_8x8_store.v64f32.p1f32(<64 x float> %e, ptr addrspace(1) %out, <2 x i64> <i64 8, i64 8>, <2 x i64> <i64 1, i64 8>, <2 x i64> zeroinitializer)""",
                Air.buffer(1, "in", 0, "read", "float", 4, 4),
                Air.buffer(1, "out", 1, "read_write", "float", 4, 4)));
        float[] in = new float[8 * 16];
        float[] expected = new float[64];
        IntStream.range(0, in.length).forEach(i -> in[i] = i * i % 11);
        for (int row = 0; row < 8; row++) {
            for (int column = 0; column < 8; column++) {
                float sum = row == column ? 2.5f : 0.5f;
                for (int k = 0; k < 8; k++) {
                    sum += in[16 * row + 8 + k] * in[16 * column + 3 + k];
                }
                expected[8 * row + column] = sum * (1 + column % 2);
            }
        }
        BackendBuffer out = words(64);

        run(pipeline, threads(32, 32), floatsOf(in), out);

        assertArrayEquals(expected, floats(out));
    }
}
