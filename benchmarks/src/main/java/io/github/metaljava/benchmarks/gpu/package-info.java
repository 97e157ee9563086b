/** Times kernels on a GPU, after checking their results, beside what NVIDIA's own tools reach on the same card. */
@NullMarked
package io.github.metaljava.benchmarks.gpu;

import org.jspecify.annotations.NullMarked;
