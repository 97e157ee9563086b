/** Many small networks, each in a thread of its own, and two ways to give a thread an array whose size the host picks. */
@NullMarked
package io.github.metaljava.samples.ensemble;

import org.jspecify.annotations.NullMarked;
