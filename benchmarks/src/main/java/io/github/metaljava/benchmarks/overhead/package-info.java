/** What the library adds to the cost of talking to Metal, measured on the stand-in with JMH. */
@NullMarked
package io.github.metaljava.benchmarks.overhead;

import org.jspecify.annotations.NullMarked;
