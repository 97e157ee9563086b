package io.github.metaljava.cli.reduce;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The ways to shrink source. They follow its brackets, so that most candidates still parse. */
final class Cuts {
    private static final Pattern CONDITIONAL = Pattern.compile("#\\s*(if|endif)");

    /** The tokens of a declaration, a statement or a directive. */
    private record Statement(int first, int last) {}

    private final String source;
    private final Tokens tokens;

    Cuts(String source) {
        this.source = source;
        this.tokens = new Tokens(source);
    }

    List<Cut> comments() {
        return tokens.comments().stream()
                .map(token -> Cut.of(token.start(), token.end()))
                .toList();
    }

    /** Removes the statements inside so many braces. */
    List<Cut> statements(int depth) {
        return statementsAt(depth).stream()
                .map(each -> remove(each.first, each.last))
                .toList();
    }

    private List<Statement> statementsAt(int depth) {
        List<Statement> level = split(0, tokens.size());
        for (int i = 0; i < depth; i++) {
            level = level.stream()
                    .flatMap(each -> blocksOf(each).stream())
                    .flatMap(open -> split(open + 1, tokens.closerOf(open)).stream())
                    .toList();
        }
        return level;
    }

    private List<Statement> split(int from, int to) {
        List<Statement> statements = new ArrayList<>();
        int first = from;
        for (int i = from; i < to; i = tokens.closerOf(i) + 1) {
            int last = tokens.closerOf(i);
            boolean goesOn = tokens.is(last + 1, "else");
            boolean ends = tokens.is(i, "{")
                    ? !goesOn
                            && !tokens.is(last + 1, ";")
                            && !tokens.is(last + 1, ",")
                            && !(tokens.is(first, "do") && tokens.is(last + 1, "while"))
                    : tokens.is(i, ";") ? !goesOn : i == first && tokens.get(i).kind() == Tokens.Kind.DIRECTIVE;
            if (ends || last == to - 1) {
                statements.add(new Statement(first, last));
                first = last + 1;
            }
        }
        return statements;
    }

    private List<Integer> blocksOf(Statement statement) {
        List<Integer> openers = new ArrayList<>();
        for (int i = statement.first; i < statement.last; i = tokens.closerOf(i) + 1) {
            if (tokens.is(i, "{") && tokens.closerOf(i) > i) {
                openers.add(i);
            }
        }
        return openers;
    }

    /** Replaces a loop, a branch or a namespace by what one of its blocks holds. */
    List<Cut> wrappers() {
        List<Cut> cuts = new ArrayList<>();
        for (int depth = 0; !statementsAt(depth).isEmpty(); depth++) {
            for (Statement each : statementsAt(depth)) {
                if (depth > 0 || tokens.is(each.first, "namespace")) {
                    blocksOf(each)
                            .forEach(open -> cuts.add(new Cut(
                                    List.of(
                                            tokens.span(each.first, open),
                                            tokens.span(tokens.closerOf(open), each.last)),
                                    "")));
                }
            }
        }
        return cuts;
    }

    /** Removes each {@code #if} up to its {@code #endif}, or else just those two. */
    List<Cut> conditionals(boolean withContents) {
        List<Cut> cuts = new ArrayList<>();
        Deque<Integer> open = new ArrayDeque<>();
        for (int i = 0; i < tokens.size(); i++) {
            Matcher directive = CONDITIONAL.matcher(tokens.get(i).text());
            if (!directive.lookingAt()) {
                continue;
            }
            if (directive.group(1).equals("if")) {
                open.push(i);
            } else if (!open.isEmpty()) {
                int first = open.pop();
                cuts.add(
                        withContents
                                ? remove(first, i)
                                : new Cut(List.of(tokens.span(first, first), tokens.span(i, i)), ""));
            }
        }
        return cuts;
    }

    /** Replaces what is assigned or returned by 0, which frees the code that computed it. */
    List<Cut> values() {
        List<Cut> cuts = new ArrayList<>();
        for (int i = 0; i < tokens.size(); i++) {
            if (tokens.is(i, "=") || tokens.is(i, "return")) {
                int last = endOfItem(i + 1);
                if (last > i && !(last == i + 1 && tokens.is(last, "0"))) {
                    cuts.add(new Cut(List.of(tokens.span(i + 1, last)), "0"));
                }
            }
        }
        return cuts;
    }

    /** Removes a parameter or an argument, with one of the commas beside it. */
    List<Cut> listItems() {
        List<Cut> cuts = new ArrayList<>();
        for (int i = 0; i < tokens.size(); i++) {
            int last = tokens.is(i, "(") || tokens.is(i, ",") ? endOfItem(i + 1) : i;
            if (last > i && tokens.is(i, ",")) {
                cuts.add(remove(i, last));
            } else if (last > i && !tokens.is(last + 1, ";")) {
                cuts.add(remove(i + 1, tokens.is(last + 1, ",") ? last + 1 : last));
            }
        }
        return cuts;
    }

    /** Returns the last token before the comma, semicolon or bracket that ends what starts here. */
    private int endOfItem(int first) {
        int i = first;
        while (i < tokens.size()
                && !List.of(",", ";", ")", "]", "}").contains(tokens.get(i).text())) {
            i = tokens.closerOf(i) + 1;
        }
        return i - 1;
    }

    /** Removes a line, for what has no structure to go by, such as the body of a macro. */
    List<Cut> lines() {
        List<Cut> cuts = new ArrayList<>();
        for (int start = 0; start < source.length(); start = Tokens.endOfLine(source, start) + 1) {
            String line = source.substring(start, Tokens.endOfLine(source, start));
            int length = line.length() - (line.endsWith("\\") ? 1 : 0);
            if (!line.substring(0, length).isBlank() && !Tokens.isLineDirective(source, start)) {
                cuts.add(Cut.of(start, start + length));
            }
        }
        return cuts;
    }

    private Cut remove(int first, int last) {
        return new Cut(List.of(tokens.span(first, last)), "");
    }

    /** Drops the blanks that cuts have left, and the line directives. */
    static String compact(String source) {
        StringBuilder text = new StringBuilder();
        boolean continued = false;
        for (String line : source.lines().toList()) {
            String code = line.strip()
                    .replaceAll("[ \\t]+", " ")
                    .replaceAll(" ([;,)])", "$1")
                    .replace("( ", "(");
            if (code.isEmpty() ? continued : !code.equals("\\") && !Tokens.isLineDirective(line, 0)) {
                int indent =
                        code.isEmpty() ? 0 : line.length() - line.stripLeading().length();
                text.append(line, 0, indent).append(code).append('\n');
                continued = code.endsWith("\\");
            }
        }
        return text.toString();
    }
}
