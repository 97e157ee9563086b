/**
 * {@code metal-java selftest}. The command's own process never touches a device: each {@link
 * io.github.metaljava.cli.selftest.Group} runs in a child JVM, which writes a journal as it goes. So whatever ends a
 * child, the journal tells what it was doing.
 */
@NullMarked
package io.github.metaljava.cli.selftest;

import org.jspecify.annotations.NullMarked;
