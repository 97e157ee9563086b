package io.github.metaljava.samples.nn;

/** The size of an array that is indexed [token][head][element]. */
public record Heads(int tokens, int heads, int headSize) {
    public Heads {
        Sizes.atLeast(1, tokens, "tokens");
        Sizes.atLeast(1, heads, "heads");
        Sizes.atLeast(1, headSize, "headSize");
    }
}
