/** The way into the core for this project's own command line and JUnit extension. It changes without notice. */
@NullMarked
package io.github.metaljava.internal.tools;

import org.jspecify.annotations.NullMarked;
