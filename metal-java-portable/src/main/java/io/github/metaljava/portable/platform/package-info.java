/** All that differs between Linux and macOS, and between their processors. */
@NullMarked
package io.github.metaljava.portable.platform;

import org.jspecify.annotations.NullMarked;
