package io.github.metaljava.integration.apple;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.github.metaljava.internal.msl.ConstantValue;
import io.github.metaljava.internal.msl.FunctionConstant;
import io.github.metaljava.internal.msl.MslVersion;
import io.github.metaljava.internal.msl.ReflectedType.Numeric;
import io.github.metaljava.internal.msl.Scalar;
import io.github.metaljava.internal.spi.BackendBuffer;
import io.github.metaljava.internal.spi.BackendFailure;
import io.github.metaljava.internal.spi.BackendLibrary;
import io.github.metaljava.internal.spi.BackendPipeline;
import io.github.metaljava.internal.spi.CompileFailure;
import io.github.metaljava.internal.spi.CompileFailure.Culprit;
import io.github.metaljava.internal.spi.CompileRequest;
import io.github.metaljava.internal.spi.CompileRequest.FloatMath;
import io.github.metaljava.standin.Fault;
import io.github.metaljava.standin.Gpu;
import io.github.metaljava.standin.Profile;
import java.lang.foreign.MemorySegment;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

class CompilingTest extends BackendFixture {
    private static final String CONSTANTS = """
            constant float3 scale [[function_constant(2)]];
            constant int shift [[function_constant(7)]];
            kernel void both(device float* out [[buffer(0)]]) {
                out[0] = scale.x + scale.y * scale.z + (is_function_constant_defined(shift) ? shift : 0);
            }
            kernel void optional(device float* out [[buffer(0)]]) {
                out[0] = is_function_constant_defined(shift) ? shift : -1;
            }
            """;
    private static final FunctionConstant SCALE =
            new FunctionConstant("scale", 2, new Numeric(Scalar.FLOAT, 1, 3), true);
    private static final FunctionConstant SHIFT =
            new FunctionConstant("shift", 7, new Numeric(Scalar.INT, 1, 1), false);

    private static final String SETTINGS = """
            kernel void settings(device float* out [[buffer(0)]]) {
                out[0] = __METAL_VERSION__;
            #if defined(__FAST_MATH__)
                out[1] = 1;
            #endif
            }
            """;

    @Test
    void onlyKernelsAreListed() throws Exception {
        assertEquals(
                List.of("saxpy"),
                compile(SAXPY + "[[visible]] float twice(float x) { return 2 * x; }")
                        .kernelNames());
    }

    @Test
    void anErrorInTheSourceComesWithTheCompilersDiagnostic() {
        CompileFailure failure = assertThrows(
                CompileFailure.class, () -> compile("#line 7 \"größe.metal\"\nkernel void k() { absent(); }"));
        assertEquals(Culprit.SOURCE, failure.culprit());
        assertTrue(failure.getMessage().contains("größe.metal:7:19: error:"), failure.getMessage());
    }

    @Test
    void anErrorInTheSourceIsNotTriedAgain() {
        long before = standIn.messageCount("newLibraryWithSource:options:error:");
        assertThrows(CompileFailure.class, () -> compile("kernel void k() { absent(); }"));
        assertEquals(before + 1, standIn.messageCount("newLibraryWithSource:options:error:"));
    }

    @Test
    void aWarningIsNoFailure() throws Exception {
        standIn.inject(Fault.LIBRARY_WARNING);
        BackendLibrary library = compile(SAXPY);
        assertEquals(List.of("saxpy"), library.kernelNames());
        assertEquals("program_source:1:1: warning: injected", library.warnings());
        assertEquals("", compile(SAXPY).warnings());
    }

    @ParameterizedTest
    @EnumSource(names = {"LIBRARY_SERVICE_ERROR", "LIBRARY_WITHOUT_ERROR"})
    void aLibraryThatTheCompilerLosesTwiceIsItsFault(Fault fault) throws Exception {
        standIn.inject(fault, 2);
        assertEquals(
                Culprit.COMPILER,
                assertThrows(CompileFailure.class, () -> compile(SAXPY)).culprit());
        standIn.inject(fault, 1);
        assertEquals(List.of("saxpy"), compile(SAXPY).kernelNames());
    }

    @ParameterizedTest
    @EnumSource(names = {"PIPELINE_SERVICE_ERROR", "PIPELINE_WITHOUT_ERROR", "FUNCTION_WITHOUT_ERROR"})
    void aPipelineThatTheCompilerLosesTwiceIsItsFault(Fault fault) throws Exception {
        BackendLibrary library = compile(SAXPY);
        standIn.inject(fault, 2);
        assertEquals(
                Culprit.COMPILER,
                assertThrows(CompileFailure.class, () -> library.newPipeline("saxpy", List.of()))
                        .culprit());
        standIn.inject(fault, 1);
        assertEquals(3, own(library.newPipeline("saxpy", List.of())).bindings().size());
    }

    @Test
    void tooMuchStaticThreadgroupMemoryIsTheSourcesFault() {
        standIn.use(Profile.appleSilicon().withGpus(Gpu.appleSilicon().withMaxThreadgroupMemoryBytes(1024)));
        CompileFailure failure = assertThrows(CompileFailure.class, () -> pipeline("""
                kernel void big(device float* out [[buffer(0)]], uint i [[thread_position_in_threadgroup]]) {
                    threadgroup float tile[512];
                    tile[i] = out[i];
                    threadgroup_barrier(mem_flags::mem_threadgroup);
                    out[i] = tile[511 - i];
                }
                """));
        assertEquals(Culprit.SOURCE, failure.culprit());
    }

    @ParameterizedTest
    @CsvSource({"13, 300", "14, 310", "15, 320"})
    void eachMacOsCompilesItsNewestLanguageWithSafeMath(int macOs, float version) throws Exception {
        standIn.use(Profile.appleSilicon().withMacOs(macOs));
        assertArrayEquals(new float[] {version, 0}, output(pipeline(SETTINGS), 2));
    }

    /** The stand-in compiles MSL 4.0 as 3.2, so a kernel cannot tell the version here. */
    @ParameterizedTest
    @ValueSource(ints = {16, 26})
    void macOs26OffersMsl4UnderEitherOfItsNumbers(int macOs) throws BackendFailure {
        standIn.use(Profile.appleSilicon().withMacOs(macOs));
        assertEquals(new MslVersion(4, 0), device().description().newestLanguage());
    }

    @ParameterizedTest
    @CsvSource({"14, RELAXED, 0", "14, FAST, 1", "15, RELAXED, 0", "15, FAST, 1"})
    void theLanguageAndTheMathThatWereAskedForReachTheCompiler(int macOs, FloatMath math, float fast) throws Exception {
        standIn.use(Profile.appleSilicon().withMacOs(macOs));
        BackendLibrary library = compile(SETTINGS, new MslVersion(2, 4), math);
        assertArrayEquals(new float[] {240, fast}, output(own(library.newPipeline("settings", List.of())), 2));
    }

    @Test
    void functionConstantsAreListedWithTheirTypes() throws Exception {
        assertEquals(Set.of(SCALE, SHIFT), Set.copyOf(compile(CONSTANTS).functionConstants("both")));
    }

    @Test
    void functionConstantsReachTheKernel() throws Exception {
        List<ConstantValue> values = List.of(
                new ConstantValue(SCALE, MemorySegment.ofArray(new float[] {1, 2, 3, 0})),
                new ConstantValue(SHIFT, MemorySegment.ofArray(new int[] {10})));
        assertArrayEquals(new float[] {17}, output(own(compile(CONSTANTS).newPipeline("both", values)), 1));
    }

    @Test
    void aKernelWithOnlyOptionalConstantsIsSpecialisedWithNone() throws Exception {
        assertArrayEquals(new float[] {-1}, output(own(compile(CONSTANTS).newPipeline("optional", List.of())), 1));
    }

    @Test
    void aPipelineOutlivesItsLibrary() throws Exception {
        BackendLibrary library =
                device().compile(new CompileRequest(PREAMBLE + SAXPY, new MslVersion(3, 0), FloatMath.SAFE));
        BackendPipeline pipeline = own(library.newPipeline("saxpy", List.of()));
        library.release();
        BackendBuffer y = floats(1);
        run(saxpy(pipeline, 2, floats(3), y));
        assertArrayEquals(new float[] {7}, read(y));
    }
}
