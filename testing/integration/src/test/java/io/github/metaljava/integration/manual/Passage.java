package io.github.metaljava.integration.manual;

/**
 * A piece of a page: a block of code, a name in backticks or the target of a link.
 *
 * @param page the page's path from the project's root
 * @param line where the text starts
 * @param kind the language that a fenced block names, or else empty
 */
record Passage(String page, int line, String kind, String text) {
    String problem(String what) {
        return "%s:%d: %s".formatted(page, line, what);
    }
}
