/** The command line of {@code benchmarks/run}: one command for each benchmark. */
@NullMarked
package io.github.metaljava.benchmarks;

import org.jspecify.annotations.NullMarked;
