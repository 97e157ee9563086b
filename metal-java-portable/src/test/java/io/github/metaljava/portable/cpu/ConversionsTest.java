package io.github.metaljava.portable.cpu;

import static java.lang.foreign.ValueLayout.JAVA_FLOAT;
import static java.lang.foreign.ValueLayout.JAVA_SHORT;
import static org.junit.jupiter.api.Assertions.assertEquals;

import io.github.metaljava.portable.platform.HostInfo;
import io.github.metaljava.portable.toolchain.Resource;
import io.github.metaljava.portable.toolchain.Toolchain;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.invoke.MethodHandle;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;

/** Kernels reach these functions only on old processors, so they are called directly. */
@EnabledOnOs({OS.LINUX, OS.MAC})
class ConversionsTest {
    private static final String CALLERS = """
            float widen(short bits) { return __extendhfsf2(__builtin_bit_cast(_Float16, bits)); }
            short narrow(float value) { return __builtin_bit_cast(short, __truncsfhf2(value)); }
            """;

    @Test
    void everyHalfAndTheFloatsAroundEachTieConvertAsInJava() throws Throwable {
        Toolchain toolchain = Toolchain.ofUser();
        String source = Resource.text(NativeCompiler.class, "conversions.c") + CALLERS;
        NativeCode code = NativeCode.load(
                new NativeCompiler(toolchain, HostInfo.current(), List.of()).program(source), toolchain.cache());
        Linker linker = Linker.nativeLinker();
        MethodHandle widen =
                linker.downcallHandle(code.function("widen"), FunctionDescriptor.of(JAVA_FLOAT, JAVA_SHORT));
        MethodHandle narrow =
                linker.downcallHandle(code.function("narrow"), FunctionDescriptor.of(JAVA_SHORT, JAVA_FLOAT));

        for (int bits = 0; bits < 1 << 16; bits++) {
            float value = Float.float16ToFloat((short) bits);
            assertEquals(value, (float) widen.invokeExact((short) bits));
            float tie = value + Math.copySign(Math.max(0x1p-25f, Math.ulp(value) * 0x1p12f), value);
            for (float tried : new float[] {value, Math.nextDown(tie), tie, Math.nextUp(tie)}) {
                assertEquals(Float.float16ToFloat(Float.floatToFloat16(tried)), Float.float16ToFloat((short)
                        narrow.invokeExact(tried)));
            }
        }
        code.unload();
    }
}
