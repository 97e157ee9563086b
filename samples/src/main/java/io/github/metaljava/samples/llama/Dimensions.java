package io.github.metaljava.samples.llama;

import java.util.Optional;
import java.util.stream.IntStream;

/**
 * The sizes of a model.
 *
 * @param width the length of a token's vector between the layers
 * @param hidden the length inside a feed-forward block
 * @param layers how many there are
 * @param heads of the queries
 * @param cacheHeads of the keys and values, which may be fewer
 * @param vocabulary how many tokens there are
 * @param context the most tokens in a text
 */
record Dimensions(int width, int hidden, int layers, int heads, int cacheHeads, int vocabulary, int context) {
    int headSize() {
        return width / heads;
    }

    int cacheWidth() {
        return cacheHeads * headSize();
    }

    /** Returns why no model can have these sizes, if that is so. */
    Optional<String> flaw() {
        if (IntStream.of(width, hidden, layers, heads, cacheHeads, vocabulary, context)
                .anyMatch(size -> size < 1)) {
            return Optional.of("a size that is not positive");
        }
        if (width % heads != 0 || headSize() % 2 != 0) {
            return Optional.of("a width of %s, which does not make %s heads of an even size".formatted(width, heads));
        }
        if (heads % cacheHeads != 0) {
            return Optional.of("%s query heads, which cannot share %s key heads".formatted(heads, cacheHeads));
        }
        return Optional.empty();
    }
}
