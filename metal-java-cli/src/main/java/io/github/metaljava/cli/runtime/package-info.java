/** Compares what the Apple backend declares with what the Objective-C runtime of this process says of itself. */
@NullMarked
package io.github.metaljava.cli.runtime;

import org.jspecify.annotations.NullMarked;
