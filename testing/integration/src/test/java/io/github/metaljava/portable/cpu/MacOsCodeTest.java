package io.github.metaljava.portable.cpu;

import static java.lang.foreign.ValueLayout.JAVA_FLOAT;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.github.metaljava.integration.macos.MachO;
import io.github.metaljava.internal.spi.CompileFailure;
import io.github.metaljava.portable.platform.HostInfo;
import io.github.metaljava.portable.platform.Platform;
import io.github.metaljava.portable.toolchain.Toolchain;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.invoke.MethodHandle;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;

/** The quick part of {@code bin/check-macos}. */
@EnabledOnOs(value = OS.LINUX, architectures = "amd64")
class MacOsCodeTest {
    private static byte[] forAppleSilicon(String source) throws Exception {
        return new NativeCompiler(Toolchain.ofUser().targeting(Platform.MACOS_ARM64), HostInfo.current(), List.of())
                .program(source);
    }

    @Test
    void halvesConvertWhereTheProcessorHasNoInstructionForIt() throws Throwable {
        byte[] library = new MacOsCompiler()
                .program(NativeCompiler.conversions(Platform.MACOS_X86_64)
                        + "float narrowed(float value) { volatile _Float16 half = value; return half; }");
        NativeCode code = NativeCode.load(library, Toolchain.ofUser().cache());
        MethodHandle narrowed = Linker.nativeLinker()
                .downcallHandle(code.function("narrowed"), FunctionDescriptor.of(JAVA_FLOAT, JAVA_FLOAT));

        for (float value : new float[] {0.1f, -3.3f, 1e-6f, 70_000}) {
            assertEquals(Float.float16ToFloat(Float.floatToFloat16(value)), (float) narrowed.invokeExact(value));
        }
        code.unload();
    }

    @Test
    void aFunctionThatLibSystemIsNotKnownToHaveFailsTheLink() {
        String message = assertThrows(
                        CompileFailure.class,
                        () -> forAppleSilicon("void sincosf(void); void call(void) { sincosf(); }"))
                .getMessage();

        assertTrue(message.contains("undefined symbol: _sincosf"), message);
    }

    @Test
    void theSchedulerIsSignedAsAWhole() throws Exception {
        byte[] library = forAppleSilicon(Scheduler.source());
        new MachO(library).assertLoadable(Platform.MACOS_ARM64);

        library[5000] ^= 1;

        assertThrows(AssertionError.class, () -> new MachO(library).assertLoadable(Platform.MACOS_ARM64));
    }
}
