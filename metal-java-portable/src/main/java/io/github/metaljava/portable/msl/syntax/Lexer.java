package io.github.metaljava.portable.msl.syntax;

import io.github.metaljava.portable.msl.syntax.Token.Kind;
import java.util.ArrayList;
import java.util.List;

/** Splits the preprocessor's output, which has no comments and no directives besides line markers and pragmas. */
final class Lexer {
    private final String text;
    private final List<Token> tokens = new ArrayList<>();
    private int position;
    private int lineStart;
    private int line = 1;
    private String file = "\"<stdin>\"";

    private Lexer(String text) {
        this.text = text;
    }

    static List<Token> tokens(String preprocessed) {
        Lexer lexer = new Lexer(preprocessed);
        while (lexer.position < preprocessed.length()) {
            lexer.step();
        }
        return lexer.tokens;
    }

    private void step() {
        char first = at(position);
        if (first == '\n') {
            line++;
            lineStart = ++position;
        } else if (first <= ' ') {
            position++;
        } else if (first == '#' && position == lineStart) {
            directive();
        } else if (Character.isDigit(first) || (first == '.' && Character.isDigit(at(position + 1)))) {
            emit(Kind.NUMBER, endOfNumber());
        } else if (isWordPart(first)) {
            int end = position;
            while (isWordPart(at(end))) {
                end++;
            }
            if (at(end) == '"' && at(end - 1) == 'R') {
                rawString(end);
            } else {
                emit(Kind.WORD, end);
            }
        } else if (first == '"' || first == '\'') {
            emit(Kind.QUOTED, endOfQuoted(position));
        } else {
            emit(Kind.PUNCTUATION, position + 1);
        }
    }

    private void directive() {
        int end = text.indexOf('\n', position);
        end = end < 0 ? text.length() : end;
        int quote = text.indexOf('"', position, end);
        if (Character.isDigit(at(position + 2)) && quote > 0) {
            // The marker names the line that follows it.
            line = (int) Long.parseLong(text.substring(position + 1, quote).strip()) - 1;
            file = text.substring(quote, endOfQuoted(quote));
            position = end;
        } else {
            emit(Kind.PRAGMA, end);
        }
    }

    private void rawString(int quote) {
        int opening = text.indexOf('(', quote);
        String closing = ")" + text.substring(quote + 1, Math.max(quote + 1, opening)) + '"';
        int found = text.indexOf(closing, quote);
        emit(Kind.QUOTED, found < 0 ? text.length() : found + closing.length());
        line += (int)
                tokens.getLast().text().chars().filter(each -> each == '\n').count();
    }

    private int endOfNumber() {
        int end = position + 1;
        while (isWordPart(at(end))
                || at(end) == '.'
                || (at(end) == '\'' && isWordPart(at(end + 1)))
                || ((at(end) == '+' || at(end) == '-') && "eEpP".indexOf(at(end - 1)) >= 0)) {
            end++;
        }
        return end;
    }

    private int endOfQuoted(int start) {
        int end = start + 1;
        while (at(end) != at(start) && at(end) != '\n') {
            end += at(end) == '\\' ? 2 : 1;
        }
        return Math.min(at(end) == '\n' ? end : end + 1, text.length());
    }

    private static boolean isWordPart(char character) {
        return Character.isLetterOrDigit(character) || character == '_' || character == '$' || character > 127;
    }

    private char at(int index) {
        return index < text.length() ? text.charAt(index) : '\n';
    }

    private void emit(Kind kind, int end) {
        tokens.add(new Token(kind, text.substring(position, end), position, file, line, position - lineStart + 1));
        position = end;
    }
}
