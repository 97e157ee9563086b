/** Inference for Llama 2 models in the file formats of llama2.c, on the kernels of the package {@code nn}. */
@NullMarked
package io.github.metaljava.samples.llama;

import org.jspecify.annotations.NullMarked;
