/** The device that runs kernels on an NVIDIA GPU, through its driver alone. */
@NullMarked
package io.github.metaljava.portable.cuda;

import org.jspecify.annotations.NullMarked;
