/** Times contenders side by side with JMH, and tables the results beside their targets. */
@NullMarked
package io.github.metaljava.benchmarks.timing;

import org.jspecify.annotations.NullMarked;
