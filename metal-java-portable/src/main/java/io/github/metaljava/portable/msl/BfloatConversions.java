package io.github.metaljava.portable.msl;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.github.metaljava.portable.ir.Function;
import io.github.metaljava.portable.ir.Instruction;
import io.github.metaljava.portable.ir.Opcode;
import io.github.metaljava.portable.ir.SourceLine;
import io.github.metaljava.portable.ir.Value;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/**
 * Finds a value that becomes a {@code bfloat} without a cast, or a {@code bfloat} that becomes a {@code half}. MSL forbids
 * both. Clang warns of the first, and the IR of the same line shows what the value was for.
 */
final class BfloatConversions {
    /** The last range is the token that asks for the conversion. */
    private static final Pattern NARROWING = Pattern.compile(
            "(?m)^((.*?:\\d+):\\d+):\\S*\\{(\\d+):(\\d+)-\\d+:\\d+\\}:"
                    + " warning: implicit conversion (?:when assigning computation result )?loses floating-point precision: .* to .*[' ](?:__bf16|bfloat)'");

    /** An assignment, a return, an initialiser or a call. */
    private static final Pattern CONTEXT = Pattern.compile("[-+*/]?=|return\\b|\\w+\\s*=(?!=)|(\\w+)\\s*[(<]");

    /** What precedes the braces of an array of {@code bfloat}. */
    private static final Pattern ARRAY = Pattern.compile("\\bbfloat\\s+\\w+\\s*(?:\\[[^]]*+]\\s*)+=?[\\s{]*$");

    /** The start of a function's definition. A cast or a variable has no body. */
    private static final Pattern DEFINITION = Pattern.compile("\\w\\s++(\\w++)\\s*+\\([^(){};]*+\\)\\s*+\\{");

    private static final String LITERAL =
            "(?<![\\w.])(?:\\d+\\.\\d*|\\.\\d+)(?:[eE][-+]?\\d+)?[fF]\\b|__builtin_inff\\(\\)";

    /** A literal that starts a value, with the name of the function that takes it, if it comes first; or a lone name. */
    private static final Pattern UNCAST = Pattern.compile("(?:[=,{?:]|\\breturn|\\b(\\w++)\\s*+\\()[-\\s]*+(?:"
            + LITERAL + ")|(?:=|\\breturn)[-\\s]*+[a-zA-Z]\\w*+\\s*+;");

    /** A variable that may leave no instruction, since it is constant. */
    private static final Pattern DECLARATION = Pattern.compile("\\bbfloat\\s++\\w++\\s*+[=\\[]");

    private static final Pattern MARKER = Pattern.compile("# (\\d{1,9}) \"(.*)\".*");

    private final String source;

    /** The lines on which a {@code bfloat} is passed to a function of the user's, or to one of the library's. */
    private final Set<String> userCalls = new HashSet<>();

    private final Set<String> libraryCalls = new HashSet<>();

    /** The lines that have a {@code bfloat} constant, or choose one. */
    private final Set<String> constants = new HashSet<>();

    BfloatConversions(String source) {
        this.source = source;
    }

    /** Notes what a function does with {@code bfloat}, and returns a diagnostic for each that it mixes with a half. */
    List<String> read(UserFunctions functions, String text, Supplier<Function> function) {
        List<String> errors = new ArrayList<>();
        if (!text.contains(" bfloat ") && !text.contains("DF16b")) {
            return errors;
        }
        for (Instruction each : function.get().instructions().toList()) {
            SourceLine line = each.line();
            if (line == null) {
                continue;
            }
            if (each.operands().stream()
                    .anyMatch(operand ->
                            operand.type().toString().equals("bfloat") && !(operand instanceof Value.Local))) {
                constants.add(line.toString());
            }
            if (each.opcode() == Opcode.FPTRUNC
                    && each.operand(0) instanceof Value.Local chosen
                    && chosen.name().startsWith("cond")) {
                constants.add(line.toString());
            }
            if (each.callee().contains("DF16b")) {
                (functions.declaration(each.callee()).isPresent() ? userCalls : libraryCalls).add(line.toString());
            }
            // Clang gives this name to the step from one of the two types to the other, and to no cast.
            if (each.name().startsWith("fpext") && each.opcode() == Opcode.FPEXT) {
                errors.add(
                        line.error("'bfloat' and 'half' do not convert to each other implicitly: cast one to float"));
            }
        }
        return errors;
    }

    /** Returns a diagnostic for each conversion that clang has warned of. */
    List<String> find(String log) {
        List<MatchResult> warnings = NARROWING.matcher(log).results().toList();
        if (warnings.isEmpty()) {
            return List.of();
        }
        // Clang counts columns in bytes.
        List<String> lines =
                new String(source.getBytes(UTF_8), ISO_8859_1).lines().toList();
        Set<String> functions = functions();
        return warnings.stream()
                .filter(warning -> isRefused(functions, lines, warning))
                .map(warning -> warning.group(1)
                        + ": error: 'float' does not convert to 'bfloat' implicitly: write bfloat(value)")
                .distinct()
                .toList();
    }

    private Set<String> functions() {
        return DEFINITION.matcher(source).results().map(found -> found.group(1)).collect(Collectors.toSet());
    }

    /** Apple's compiler has its own rules for the constructors and operators of vectors and matrices, so those pass. */
    private boolean isRefused(Set<String> functions, List<String> lines, MatchResult warning) {
        if (userCalls.contains(warning.group(2)) && !libraryCalls.contains(warning.group(2))) {
            return true;
        }
        int number = Integer.parseInt(warning.group(3));
        String line = number <= lines.size() ? lines.get(number - 1) : "";
        int column = Math.min(Integer.parseInt(warning.group(4)) - 1, line.length());
        if (line.startsWith("{", column)) {
            return ARRAY.matcher(line).region(Math.max(0, column - 200), column).find();
        }
        Matcher context = CONTEXT.matcher(line).region(column, line.length());
        return context.lookingAt() && (context.group(1) == null || functions.contains(context.group(1)));
    }

    /**
     * Clang keeps quiet about a constant that a {@code bfloat} holds exactly, such as {@code 0.0f}. If a line may have
     * such a conversion, this returns a source of the same layout in which no literal is exact.
     */
    Optional<String> withInexactLiterals() {
        if (!source.contains("bfloat")) {
            return Optional.empty();
        }
        Set<String> functions = functions();
        String file = "";
        int number = 1;
        for (String line : source.lines().toList()) {
            Matcher marker = MARKER.matcher(line);
            if (marker.matches()) {
                number = Integer.parseInt(marker.group(1));
                file = marker.group(2).replace("\\\\", "\\");
                continue;
            }
            String place = file + ":" + number++;
            if ((constants.contains(place) || DECLARATION.matcher(line).find())
                    && UNCAST.matcher(line)
                            .results()
                            .anyMatch(each -> each.group(1) == null
                                    || functions.contains(each.group(1))
                                    || userCalls.contains(place))) {
                return Optional.of(Pattern.compile(LITERAL)
                        .matcher(source)
                        .replaceAll(found -> ".1f" + " ".repeat(found.group().length() - 3)));
            }
        }
        return Optional.empty();
    }
}
