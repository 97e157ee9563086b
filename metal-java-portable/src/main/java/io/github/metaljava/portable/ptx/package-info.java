/** Turns a flat kernel into PTX for NVIDIA GPUs. It needs neither a GPU nor a driver. */
@NullMarked
package io.github.metaljava.portable.ptx;

import org.jspecify.annotations.NullMarked;
