/** The {@code metal-java} command: its options, its output and its exit status. */
@NullMarked
package io.github.metaljava.cli;

import org.jspecify.annotations.NullMarked;
