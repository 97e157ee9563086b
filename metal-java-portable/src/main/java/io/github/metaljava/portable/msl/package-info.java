/**
 * The front end, which every portable device shares. {@code FrontEnd} has clang compile what package {@code rewrite} makes
 * of a source, {@code IrCheck} refuses what only the IR shows, and the cache keeps the result as a {@code CompiledSource}.
 * Each kernel then gets an {@code MslLibrary} of its own, with its declaration and the unoptimised IR that it reaches.
 */
@NullMarked
package io.github.metaljava.portable.msl;

import org.jspecify.annotations.NullMarked;
