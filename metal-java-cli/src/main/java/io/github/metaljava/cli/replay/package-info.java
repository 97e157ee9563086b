/** Runs a reproducer through the checked API, and compares the results with the recorded ones. */
@NullMarked
package io.github.metaljava.cli.replay;

import org.jspecify.annotations.NullMarked;
