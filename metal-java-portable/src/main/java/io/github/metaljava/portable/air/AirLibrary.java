package io.github.metaljava.portable.air;

import io.github.metaljava.internal.metallib.MalformedMetallibException;
import io.github.metaljava.internal.metallib.Metallib;
import io.github.metaljava.internal.spi.CompileFailure;
import io.github.metaljava.internal.spi.CompileFailure.Culprit;
import io.github.metaljava.internal.spi.CompileRequest;
import io.github.metaljava.portable.kernel.KernelSource;
import io.github.metaljava.portable.msl.CompiledSource;
import io.github.metaljava.portable.msl.MslLibrary;
import io.github.metaljava.portable.toolchain.Toolchain;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** The kernels of a {@code .metallib}. Each is a module of its own, and is not looked at until it is asked for. */
public final class AirLibrary implements KernelSource {
    private final Map<String, ByteBuffer> modules = new LinkedHashMap<>();
    private final Map<String, MslLibrary> translated = new ConcurrentHashMap<>();
    private final Disassembler disassembler;
    private final MslCompiler compiler;

    /** The front end, which compiles the intrinsics that a kernel calls. */
    @FunctionalInterface
    public interface MslCompiler {
        CompiledSource compile(CompileRequest request) throws CompileFailure;
    }

    private AirLibrary(Metallib file, Toolchain toolchain, MslCompiler compiler) {
        file.functions().stream()
                .filter(Metallib.Entry::isKernel)
                .forEach(kernel -> modules.putIfAbsent(kernel.name(), kernel.code()));
        this.disassembler = new Disassembler(toolchain);
        this.compiler = compiler;
    }

    public static AirLibrary load(byte[] metallib, Toolchain toolchain, MslCompiler compiler) throws CompileFailure {
        try {
            return new AirLibrary(Metallib.read(new ByteArrayInputStream(metallib)), toolchain, compiler);
        } catch (IOException | MalformedMetallibException e) {
            throw failure(Culprit.SOURCE, "The library " + e.getMessage(), e);
        }
    }

    @Override
    public List<String> kernelNames() {
        return List.copyOf(modules.keySet());
    }

    @Override
    public MslLibrary unitOf(String kernel) throws CompileFailure {
        ByteBuffer code = modules.get(kernel);
        if (code == null) {
            throw new CompileFailure(Culprit.SOURCE, "The library has no kernel named '" + kernel + "'.");
        }
        MslLibrary unit = translated.get(kernel);
        if (unit == null) {
            unit = translate(kernel, code);
            translated.put(kernel, unit);
        }
        return unit;
    }

    private MslLibrary translate(String kernel, ByteBuffer code) throws CompileFailure {
        String subject = "The precompiled kernel '" + kernel + "' ";
        try {
            return Translation.of(kernel, new AirModule(disassembler.text(code)), compiler);
        } catch (Refusal e) {
            throw failure(
                    Culprit.SOURCE, subject + String.valueOf(e.getMessage()).replaceFirst("\\.?$", "."), e);
        } catch (IOException e) {
            throw failure(Culprit.COMPILER, "The compiler could not be run: " + e, e);
        } catch (RuntimeException e) {
            // Bitcode can hold all of LLVM's language, and the parser knows the part that MSL gives rise to.
            throw failure(Culprit.SOURCE, subject + "holds code that this device cannot translate: " + e, e);
        }
    }

    private static CompileFailure failure(Culprit culprit, String message, Exception cause) {
        CompileFailure failure = new CompileFailure(culprit, message);
        failure.initCause(cause);
        return failure;
    }
}
