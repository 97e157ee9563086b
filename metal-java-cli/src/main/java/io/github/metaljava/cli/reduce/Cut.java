package io.github.metaljava.cli.reduce;

import java.util.List;

/**
 * A change to source that keeps its length and its lines, so that other cuts and the position of the failure stay valid.
 *
 * @param spans the parts to blank
 * @param filler what goes at the start of the first, which has room for it
 */
record Cut(List<Span> spans, String filler) {
    /** Characters from a start up to an end. */
    record Span(int start, int end) {}

    static Cut of(int start, int end) {
        return new Cut(List.of(new Span(start, end)), "");
    }

    /** Returns the source with the cuts made. A {@code #line} directive is spared wherever it is. */
    static String apply(String source, List<Cut> cuts) {
        StringBuilder text = new StringBuilder(source);
        for (Cut cut : cuts) {
            for (Span span : cut.spans) {
                for (int i = span.start; i < span.end; i++) {
                    if (Tokens.isLineDirective(source, i)) {
                        i = Tokens.endOfLine(source, i);
                    } else if (source.charAt(i) != '\n') {
                        text.setCharAt(i, ' ');
                    }
                }
            }
            int start = cut.spans.getFirst().start;
            text.replace(start, start + cut.filler.length(), cut.filler);
        }
        return text.toString();
    }
}
