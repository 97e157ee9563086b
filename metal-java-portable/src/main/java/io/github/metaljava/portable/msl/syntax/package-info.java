/**
 * Reads preprocessed MSL as tokens, and finds its declarations by their brackets and keywords. It looks up no names.
 * {@code TokenEditor} changes tokens so that each keeps its line and column.
 */
@NullMarked
package io.github.metaljava.portable.msl.syntax;

import org.jspecify.annotations.NullMarked;
