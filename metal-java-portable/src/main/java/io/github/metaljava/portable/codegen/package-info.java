/**
 * Lowers a flat kernel to a function for the host's processor. It turns marks into checks, and runs many threads in
 * loops, which end or suspend them where they wait for each other.
 */
@NullMarked
package io.github.metaljava.portable.codegen;

import org.jspecify.annotations.NullMarked;
