/** The CPU device beside C and PoCL, which run the same algorithms. */
@NullMarked
package io.github.metaljava.benchmarks.cpu;

import org.jspecify.annotations.NullMarked;
