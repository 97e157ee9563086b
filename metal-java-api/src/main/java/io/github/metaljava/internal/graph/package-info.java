/** The structure of an {@code .mpsgraphpackage}, as far as it can be checked without Apple's code. */
@NullMarked
package io.github.metaljava.internal.graph;

import org.jspecify.annotations.NullMarked;
