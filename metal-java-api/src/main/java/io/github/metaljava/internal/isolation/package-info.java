/**
 * The helper process: a child JVM that tries a risky native operation before this process does.
 *
 * <p>Requests go to its standard input. Its replies, and whatever native code prints, come back through one pipe, so
 * nothing passes through a file.
 */
@NullMarked
package io.github.metaljava.internal.isolation;

import org.jspecify.annotations.NullMarked;
