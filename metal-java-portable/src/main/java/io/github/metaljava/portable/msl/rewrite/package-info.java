/**
 * Respells MSL's tokens as C++, and refuses what the tokens alone show to be illegal. {@code Rewriter} has the passes in
 * their order. {@code FixIts}, {@code Warnings} and {@code Diagnostics} read what clang then says about that C++.
 */
@NullMarked
package io.github.metaljava.portable.msl.rewrite;

import org.jspecify.annotations.NullMarked;
