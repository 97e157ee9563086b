/** {@link io.github.metaljava.junit.DeviceTest} runs a test once on each device. */
@NullMarked
package io.github.metaljava.junit;

import org.jspecify.annotations.NullMarked;
