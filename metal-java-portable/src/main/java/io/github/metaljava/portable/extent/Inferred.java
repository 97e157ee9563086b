package io.github.metaljava.portable.extent;

import io.github.metaljava.portable.ir.SourceLine;

/**
 * The members of one {@code @Extent}.
 *
 * @param lastBytes how much of the last element is accessed, or 0 for all of it
 * @param line where the kernel makes the access
 */
public record Inferred(String expression, long lastBytes, SourceLine line) {}
