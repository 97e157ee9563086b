package io.github.metaljava.cli.generate;

import com.palantir.javapoet.AnnotationSpec;
import java.util.stream.Collectors;

/** Puts text from the user's source into Java, where it must stay text. */
final class JavaText {
    private JavaText() {}

    /** Returns Javadoc that shows a text as code. Nothing in it can end the comment, or start a tag or an escape. */
    static String code(Object text) {
        return "<code>" + html(text) + "</code>";
    }

    static String html(Object text) {
        return text.toString()
                .codePoints()
                .mapToObj(JavaText::html)
                .collect(Collectors.joining())
                .replace("*/", "*&#47;");
    }

    private static String html(int character) {
        if (Character.isISOControl(character)
                || !Character.isDefined(character)
                || Character.getType(character) == Character.SURROGATE) {
            return "?";
        }
        return switch (character) {
            case '<' -> "&lt;";
            case '>' -> "&gt;";
            case '&' -> "&amp;";
            case '@', '{', '}', '\\' -> "&#" + character + ";";
            default -> character < 0x7f ? Character.toString(character) : "&#" + character + ";";
        };
    }

    /** Returns Java source in ASCII, so that it means the same in whatever encoding it is compiled. */
    static String ascii(String source) {
        StringBuilder text = new StringBuilder();
        source.chars().forEach(c -> text.append(c < 0x7f ? Character.toString(c) : "\\u%04x".formatted(c)));
        return text.toString();
    }

    /** Returns an annotation whose only element is a string. */
    static AnnotationSpec annotation(Class<?> type, Object value) {
        return AnnotationSpec.builder(type)
                .addMember("value", "$S", value.toString())
                .build();
    }
}
