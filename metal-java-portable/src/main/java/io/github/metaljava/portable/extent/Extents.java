package io.github.metaljava.portable.extent;

import java.util.List;

/**
 * What was inferred for one parameter.
 *
 * @param whyNone a sentence if nothing was found, and otherwise empty
 */
public record Extents(List<Inferred> found, String whyNone) {
    static Extents none(String reason) {
        return new Extents(List.of(), reason);
    }
}
