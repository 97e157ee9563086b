/** The Maven plugin. It decides what is out of date, and leaves the work to {@code metal-java generate} in another JVM. */
@NullMarked
package io.github.metaljava.maven;

import org.jspecify.annotations.NullMarked;
