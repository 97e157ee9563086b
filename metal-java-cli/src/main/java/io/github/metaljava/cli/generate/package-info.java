/** Writes a typed Java interface for a {@code .metal} file, from what the portable compiler knows of its kernels. */
@NullMarked
package io.github.metaljava.cli.generate;

import org.jspecify.annotations.NullMarked;
