/** Shrinks a reproducer by delta debugging, keeping its failure. */
@NullMarked
package io.github.metaljava.cli.reduce;

import org.jspecify.annotations.NullMarked;
