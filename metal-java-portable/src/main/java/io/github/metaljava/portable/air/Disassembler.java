package io.github.metaljava.portable.air;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.github.metaljava.internal.spi.CompileFailure;
import io.github.metaljava.internal.spi.CompileFailure.Culprit;
import io.github.metaljava.portable.toolchain.ArtifactCache;
import io.github.metaljava.portable.toolchain.ResourceLimits;
import io.github.metaljava.portable.toolchain.ToolRunner;
import io.github.metaljava.portable.toolchain.Toolchain;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.time.Duration;
import java.util.List;

/** Has clang read and verify bitcode, bring it up to date (typed pointers become opaque), and print it. */
final class Disassembler {
    /** Clang does not know Apple's target. With no passes to run, another one changes nothing. */
    private static final List<String> ARGUMENTS =
            List.of("-cc1", "-triple", "spir64", "-x", "ir", "-emit-llvm", "-disable-llvm-passes", "-w");

    /** A few bytes of bitcode can stand for any amount of text, and a damaged count for any amount of memory. */
    private static final ResourceLimits LIMITS = new ResourceLimits(Duration.ofSeconds(20), 1L << 30, 32L << 20, 2);

    private static final int WRAPPER_MAGIC = 0x0B17C0DE;
    private static final int WRAPPER_BYTES = 20;
    private static final int BITCODE_MAGIC = 0xDEC04342;

    private final ArtifactCache cache;
    private final ToolRunner tools;

    Disassembler(Toolchain toolchain) {
        this.cache = new ArtifactCache(toolchain.cache());
        this.tools = new ToolRunner(toolchain);
    }

    String text(ByteBuffer module) throws CompileFailure, IOException {
        byte[] bitcode = unwrap(module.duplicate().order(ByteOrder.LITTLE_ENDIAN));
        List<String> key = List.of(ARGUMENTS.toString(), new String(bitcode, ISO_8859_1));
        try {
            return new String(cache.get(key, () -> tools.clang(ARGUMENTS, bitcode, LIMITS)), ISO_8859_1);
        } catch (CompileFailure failure) {
            String log = String.valueOf(failure.getMessage());
            if (failure.culprit() == Culprit.SOURCE) {
                String reason = log.substring(log.indexOf("error: ") + "error: ".length());
                throw Refusal.damaged("its bitcode cannot be read: "
                        + reason.lines().findFirst().orElse(""));
            }
            if (log.contains("failed with exit status")) {
                throw Refusal.damaged("reading its bitcode crashed clang: "
                        + log.lines().findFirst().orElse(""));
            }
            throw failure;
        }
    }

    /** Without the magic number clang would take the bytes for text. */
    private static byte[] unwrap(ByteBuffer module) {
        if (module.limit() < WRAPPER_BYTES || module.getInt(0) != WRAPPER_MAGIC) {
            throw Refusal.damaged("its code is not LLVM bitcode");
        }
        int offset = module.getInt(8);
        int size = module.getInt(12);
        if (offset < WRAPPER_BYTES || size < Integer.BYTES || size > module.limit() - offset) {
            throw Refusal.damaged("its bitcode lies outside its module");
        }
        if (module.getInt(offset) != BITCODE_MAGIC) {
            throw Refusal.damaged("its code is not LLVM bitcode");
        }
        byte[] bitcode = new byte[size];
        module.get(offset, bitcode);
        return bitcode;
    }
}
