package io.github.metaljava.samples.nn;

import io.github.metaljava.Allocator;
import io.github.metaljava.DeviceBuffer.OfFloat;

/** The keys and values of one attention layer, each indexed [position][head][element]. */
public final class KvCache {
    private final OfFloat keys;
    private final OfFloat values;
    private final Heads capacity;

    /** Makes room for so many tokens. There may be fewer heads than the queries have. */
    public KvCache(Allocator allocator, Heads capacity) {
        long count = (long) capacity.tokens()
                * Sizes.product("size of a token's heads", capacity.heads(), capacity.headSize());
        this.keys = allocator.newFloats(count);
        this.values = allocator.newFloats(count);
        this.capacity = capacity;
    }

    Heads capacity() {
        return capacity;
    }

    /** Returns a view of some tokens' keys, so that their projection can write straight into the cache. */
    public OfFloat keys(int firstPosition, int tokens) {
        return part(keys, firstPosition, tokens);
    }

    /** Returns a view of some tokens' values. */
    public OfFloat values(int firstPosition, int tokens) {
        return part(values, firstPosition, tokens);
    }

    private OfFloat part(OfFloat all, int firstPosition, int tokens) {
        requireRoom(firstPosition, tokens);
        long pitch = (long) capacity.heads() * capacity.headSize();
        return all.slice(firstPosition * pitch, tokens * pitch);
    }

    void requireRoom(int firstPosition, int tokens) {
        Sizes.atLeast(0, firstPosition, "firstPosition");
        if (tokens > capacity.tokens() - firstPosition) {
            throw new IllegalArgumentException(
                    "The cache holds %s tokens, so there is no room for %s from position %s on."
                            .formatted(capacity.tokens(), tokens, firstPosition));
        }
    }
}
