/** The commands that the core records and the backends run, as records and as a packed stream. */
@NullMarked
package io.github.metaljava.internal.command;

import org.jspecify.annotations.NullMarked;
