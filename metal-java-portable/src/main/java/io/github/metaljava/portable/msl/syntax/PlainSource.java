package io.github.metaljava.portable.msl.syntax;

import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A source that needs nothing of the preprocessor but its standard headers, which are the same for many sources and so
 * come from the cache. That saves a small kernel one run of clang.
 *
 * @param includes its {@code #include} lines
 * @param body the rest, as the preprocessor would give it
 */
public record PlainSource(String includes, String body) {
    private static final String TEXT = "\"[ !#-\\[\\]-~]*+\"";

    /** Whatever this does not match, such as a backslash or another directive, is left to clang. */
    private static final Pattern PIECE = Pattern.compile(
            String.join(
                    "|",
                    "(?<word>[A-Za-z]\\w*+(?!\")|\\d\\w*+)",
                    "(?<space>[ \\t\\n]+)",
                    "(?<include>^#include *<[\\w/.]+>$)",
                    "^#line (?<line>[1-9]\\d{0,8} " + TEXT + ")$",
                    "(?<comment>//[^\\n\\r\\\\]*+$|/\\*[^\\r\\\\]*?\\*/)",
                    TEXT,
                    "/(?![/*])|%(?!:)|[-+*=<>!&|^~?:;,.(){}\\[\\]]"),
            Pattern.MULTILINE | Pattern.UNIX_LINES);

    /** Returns nothing unless the source is plain. No name that starts with an underscore is. */
    public static Optional<PlainSource> of(String source, Set<String> macros) {
        StringBuilder includes = new StringBuilder();
        StringBuilder body = new StringBuilder("# 1 \"<stdin>\"\n");
        boolean hasCode = false;
        Matcher piece = PIECE.matcher(source).useAnchoringBounds(false).useTransparentBounds(true);
        for (int next = 0; next < source.length(); next = piece.end()) {
            if (!piece.region(next, source.length()).lookingAt()
                    || (piece.group("word") != null && macros.contains(piece.group()))
                    || (piece.group("include") != null && hasCode)) {
                return Optional.empty();
            }
            if (piece.group("include") != null) {
                includes.append(piece.group()).append('\n');
            } else if (piece.group("line") != null) {
                body.append("# ").append(piece.group("line"));
            } else if (piece.group("comment") != null) {
                piece.group().chars().forEach(each -> body.append(each == '\n' ? '\n' : ' '));
            } else {
                hasCode |= piece.group("space") == null;
                body.append(piece.group());
            }
        }
        return Optional.of(new PlainSource(includes.toString(), body + "\n"));
    }
}
