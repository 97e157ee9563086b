package io.github.metaljava;

import io.github.metaljava.internal.reproducer.Program;
import io.github.metaljava.internal.reproducer.Recipe;
import org.jspecify.annotations.Nullable;

/** What a compiler was given when it failed: a library, or with a recipe one of its pipelines. */
record FailedCompile(
        DeviceInfo device, Program program, @Nullable Recipe recipe) {}
