/** What a reproducer holds, and its file format. docs/reproducers.md is the specification. */
@NullMarked
package io.github.metaljava.internal.reproducer;

import org.jspecify.annotations.NullMarked;
