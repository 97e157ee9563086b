/**
 * Turns a kernel of a {@code .metallib} into a translation unit like those of the MSL front end, which any portable
 * device can build. Its code is AIR: LLVM bitcode with Apple's intrinsics, and with reflection in its metadata.
 */
@NullMarked
package io.github.metaljava.portable.air;

import org.jspecify.annotations.NullMarked;
