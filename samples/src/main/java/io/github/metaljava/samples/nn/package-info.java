/**
 * Kernels for neural networks. Each class compiles its kernel when it is made, and records work in a
 * {@link io.github.metaljava.Batch}. Any thread may use it, and closing the device frees it.
 *
 * <p>Matrices are stored row by row with no gaps. A buffer may be any slice, and may be longer than needed; one that is
 * too short is refused. As everywhere in MSL, a buffer that a kernel writes must not overlap its other buffers.
 */
@NullMarked
package io.github.metaljava.samples.nn;

import org.jspecify.annotations.NullMarked;
