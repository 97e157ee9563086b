package io.github.metaljava.portable.msl.syntax;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Preprocessed source whose tokens are being replaced. Clang will still see each token at its own line and column. */
public final class TokenEditor {
    /** Beyond this, a line came out of a macro, its columns mean nothing, and padding it would take quadratic space. */
    private static final int LAST_MEANINGFUL_COLUMN = 200;

    private static final Token NOTHING = new Token(Token.Kind.PUNCTUATION, ";", 0, "\"\"", 0, 0);

    private static final Set<String> ENDS_OF_ANGLES = Set.of(";", ")", "]", "}");

    private final String text;
    private final List<Token> tokens;
    private final Map<Integer, String> replacements = new TreeMap<>();
    private final BitSet removed = new BitSet();
    private final int[] closings;
    private final int[] angleClosings;
    private final Map<Integer, String> errors = new TreeMap<>();

    /** The tokens from {@code first} up to but not including {@code end}. */
    public record Span(int first, int end) {}

    public TokenEditor(String preprocessed) {
        this.text = preprocessed;
        this.tokens = Lexer.tokens(preprocessed);
        this.closings = IntStream.range(0, tokens.size()).toArray();
        this.angleClosings = closings.clone();
        // The brackets that are open, and each '<' that may yet turn out to be one.
        Deque<Integer> open = new ArrayDeque<>();
        for (int i = 0; i < tokens.size(); i++) {
            while (!open.isEmpty() && is(open.peek(), "<") && ENDS_OF_ANGLES.contains(text(i))) {
                open.pop();
            }
            switch (text(i)) {
                case "(", "[", "{" -> {
                    closings[i] = tokens.size();
                    open.push(i);
                }
                case ")", "]", "}" -> {
                    if (!open.isEmpty()) {
                        closings[open.pop()] = i;
                    }
                }
                case "<" -> {
                    if (opensAngle(i)) {
                        open.push(i);
                    }
                }
                case ">" -> {
                    if (!open.isEmpty() && is(open.peek(), "<") && !is(i - 1, "-") && !isComparison(i)) {
                        angleClosings[open.pop()] = i;
                    }
                }
                default -> {}
            }
        }
    }

    public int size() {
        return tokens.size();
    }

    /** Returns a token. Beyond either end there are semicolons, which stop every scan. */
    public Token token(int index) {
        return index >= 0 && index < tokens.size() ? tokens.get(index) : NOTHING;
    }

    public String text(int index) {
        return token(index).text();
    }

    public boolean is(int index, String expected) {
        return token(index).is(expected);
    }

    public boolean isWord(int index) {
        return token(index).kind() == Token.Kind.WORD;
    }

    /** Returns whether a number, a string or a character starts here. */
    public boolean startsLiteral(int index) {
        Token.Kind kind = token(is(index, "-") ? index + 1 : index).kind();
        return kind == Token.Kind.NUMBER || kind == Token.Kind.QUOTED;
    }

    /** Returns whether a name follows {@code .}, {@code ->} or {@code ::}. */
    public boolean isQualified(int index) {
        return is(index - 1, ".") || reads(index - 2, "-", ">") || reads(index - 2, ":", ":");
    }

    /** Returns whether the tokens from here on are these. */
    public boolean reads(int index, String... expected) {
        return IntStream.range(0, expected.length).allMatch(i -> is(index + i, expected[i]));
    }

    /** Returns whether one of the tokens from {@code first} up to but not including {@code end} is this. */
    public boolean contains(int first, int end, String expected) {
        return IntStream.range(first, end).anyMatch(i -> is(i, expected));
    }

    /** Returns the tokens from {@code first} up to but not including {@code end}, as the user wrote them. */
    public List<String> texts(int first, int end) {
        return IntStream.range(first, end).mapToObj(this::text).toList();
    }

    /** Returns the index of the bracket that closes the one here, or the end if none does. Other tokens close themselves. */
    public int closing(int opening) {
        return opening >= 0 && opening < size() ? closings[opening] : size();
    }

    /** Returns the last token of what starts here: a pair of brackets, a list of template arguments, or one token. */
    public int endOfGroup(int start) {
        return is(start, "<") ? angleClosings[start] : closing(start);
    }

    /** Only a compiler can be sure, but few people write {@code vec < T, 4>}. */
    private boolean opensAngle(int index) {
        boolean spaced = !touches(index - 1) && !touches(index) && !is(index - 1, "template");
        return is(index, "<")
                && isWord(index - 1)
                && !is(index - 1, "operator")
                && !spaced
                && !is(index + 1, "<")
                && !is(index + 1, "=");
    }

    private boolean isComparison(int index) {
        return token(index + 1).kind() == Token.Kind.NUMBER
                || (is(index + 1, "=") && touches(index) && !touches(index - 1));
    }

    private boolean touches(int index) {
        return token(index).end() == token(index + 1).start();
    }

    /** Splits the tokens from {@code first} up to but not including {@code end} at their outermost commas. */
    public List<Span> split(int first, int end) {
        List<Span> parts = new ArrayList<>();
        int start = first;
        for (int i = first; i < end; i = endOfGroup(i) + 1) {
            if (is(i, ",")) {
                parts.add(new Span(start, i));
                start = i + 1;
            }
        }
        if (start < end) {
            parts.add(new Span(start, end));
        }
        return parts;
    }

    /** Returns the tokens from {@code first} up to but not including {@code end}, as they now stand, on one line. */
    public String respelled(int first, int end) {
        return IntStream.range(first, end)
                .mapToObj(i -> replacements.getOrDefault(i, text(i)) + (touches(i) && !isReplaced(i) ? "" : " "))
                .collect(Collectors.joining());
    }

    /** Takes tokens out for good: whatever replaces them later is dropped too. */
    public void remove(int first, int end) {
        for (int i = first; i < Math.min(end, size()); i++) {
            replacements.put(i, "");
            removed.set(i);
        }
    }

    public boolean isRemoved(int index) {
        return index >= 0 && removed.get(index);
    }

    public boolean isReplaced(int index) {
        return replacements.containsKey(index);
    }

    public void replace(int index, String replacement) {
        if (index >= 0 && index < size() && !removed.get(index)) {
            replacements.put(index, replacement);
        }
    }

    public void surround(int index, String before, String after) {
        replace(index, before + replacements.getOrDefault(index, token(index).text()) + after);
    }

    public void refuse(int index, String message) {
        errors.putIfAbsent(index, token(index).error(message));
    }

    public List<String> errors() {
        return errors.values().stream().distinct().toList();
    }

    public String render() {
        StringBuilder result = new StringBuilder();
        int copied = 0;
        for (Map.Entry<Integer, String> replacement : replacements.entrySet()) {
            Token token = token(replacement.getKey());
            result.append(text, copied, token.start()).append(replacement.getValue());
            copied = token.end();
            int spare = token.text().length() - replacement.getValue().length();
            if (spare >= 0) {
                result.repeat(' ', spare);
            } else if (token.column() <= LAST_MEANINGFUL_COLUMN) {
                result.append("\n# " + token.line() + " " + token.file() + "\n");
                result.repeat(' ', token.column() - 1 + token.text().length());
            }
        }
        return result.append(text, copied, text.length()).toString();
    }
}
