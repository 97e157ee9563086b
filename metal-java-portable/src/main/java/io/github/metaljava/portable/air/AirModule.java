package io.github.metaljava.portable.air;

import io.github.metaljava.portable.ir.IrModule;
import io.github.metaljava.portable.ir.Metadata.Node;
import io.github.metaljava.portable.msl.AddressSpace;
import java.util.List;
import java.util.Set;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** One module of a library, with the front end's numbers for address spaces and with the user's lines. */
final class AirModule {
    /** Added to the number of an address space that only graphics and ray tracing have. */
    static final int FOREIGN_SPACES = 1000;

    private static final Pattern SPACE = Pattern.compile("\"[^\"]*+\"|addrspace\\((\\d++)\\)");
    private static final Pattern INLINED =
            Pattern.compile("(?m)^(!\\d++) = (?:distinct )?!DILocation\\(.*inlinedAt: .*+$");
    private static final Pattern SET_FROM_OUTSIDE =
            Pattern.compile("(?m)^@([^\"\\s]++|\"[^\"]*+\") = [^\"\\n]*\\bexternally_initialized ");
    private static final Pattern APPLE_HEADER = Pattern.compile("/include/metal/[^/]*+$");
    private static final int DEEPEST_INLINING = 256;

    private final IrModule ir;
    private final Set<String> setFromOutside;

    AirModule(String disassembly) {
        TextLimits.check(disassembly);
        String text = SPACE.matcher(disassembly).replaceAll(AirModule::renumbered);
        IrModule withHeaderLines = new IrModule(text);
        this.ir = new IrModule(INLINED.matcher(text).replaceAll(location -> atUsersLine(withHeaderLines, location)));
        this.setFromOutside = SET_FROM_OUTSIDE
                .matcher(text)
                .results()
                .map(variable -> variable.group(1))
                .collect(Collectors.toUnmodifiableSet());
    }

    private static String renumbered(MatchResult match) {
        if (match.group(1) == null) {
            return "$0";
        }
        int number = Integer.parseInt(match.group(1));
        return "addrspace("
                + switch (number) {
                    case 0 -> AddressSpace.THREAD.number();
                    case 1 -> AddressSpace.DEVICE.number();
                    case 2 -> AddressSpace.CONSTANT.number();
                    case 3 -> AddressSpace.THREADGROUP.number();
                    default -> FOREIGN_SPACES + number;
                }
                + ")";
    }

    /** A fault in a function of Apple's headers belongs to the line that called it. */
    private static String atUsersLine(IrModule module, MatchResult match) {
        Node location = module.node(match.group(1)).orElseThrow();
        for (int i = 0; i < DEEPEST_INLINING && isInAppleHeader(location); i++) {
            location = location.node("inlinedAt").orElse(location);
        }
        return Matcher.quoteReplacement("%s = !DILocation(line: %s, scope: %s)"
                .formatted(match.group(1), location.number("line"), location.text("scope")));
    }

    private static boolean isInAppleHeader(Node location) {
        return location.line()
                .filter(line -> APPLE_HEADER.matcher(line.file()).find())
                .isPresent();
    }

    IrModule ir() {
        return ir;
    }

    /** Returns whether Metal, and not the module, gives a variable its value. */
    boolean isSetFromOutside(String variable) {
        return setFromOutside.contains(variable);
    }

    /** Returns the tuples in a named list, such as {@code air.kernel}. */
    List<Tuple> list(String name) {
        return Tuple.at(ir, "!" + name).map(Tuple::tuples).orElse(List.of());
    }
}
