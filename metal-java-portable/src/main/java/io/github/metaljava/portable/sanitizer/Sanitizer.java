package io.github.metaljava.portable.sanitizer;

import io.github.metaljava.internal.spi.CompileRequest.Checks;
import io.github.metaljava.portable.codegen.LoweredKernel;
import io.github.metaljava.portable.ir.Block;
import io.github.metaljava.portable.ir.Instruction;
import io.github.metaljava.portable.ir.SourceLine;
import io.github.metaljava.portable.toolchain.Resource;
import java.io.IOException;
import java.util.Arrays;
import java.util.ListIterator;
import java.util.stream.Collectors;

/** The passes, and the C code that they call. */
public final class Sanitizer {
    private Sanitizer() {}

    public static void instrument(LoweredKernel kernel, Checks level) {
        inheritLines(kernel);
        // What one pass adds must not look to the next like the kernel's own doing.
        RaceSites races = new RaceSites(kernel);
        if (level == Checks.THOROUGH) {
            new IndexWraps(kernel).instrument();
        }
        new UndefinedValues(kernel).instrument();
        new RaceChecks(kernel, races).instrument();
    }

    /** Returns the text of {@code sanitizer.c}. */
    public static String runtime() throws IOException {
        return Arrays.stream(RaceSites.Trait.values())
                        .map(trait -> "#define " + trait + " " + trait.bit() + "u\n")
                        .collect(Collectors.joining())
                + Resource.text(Sanitizer.class, "sanitizer.c");
    }

    /** An instruction that the optimiser has moved or merged has lost its line. The one before it is the best guess. */
    private static void inheritLines(LoweredKernel kernel) {
        SourceLine latest = null;
        for (Block block : kernel.flow().reversePostOrder()) {
            for (ListIterator<Instruction> all = block.instructions().listIterator(); all.hasNext(); ) {
                Instruction each = all.next();
                latest = each.line() != null && each.line().line() > 0 ? each.line() : latest;
                all.set(each.at(latest));
            }
        }
    }
}
