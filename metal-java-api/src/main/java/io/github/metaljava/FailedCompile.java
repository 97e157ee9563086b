package io.github.metaljava;

import io.github.metaljava.internal.reproducer.Program;
import io.github.metaljava.internal.reproducer.Recipe;
import io.github.metaljava.internal.reproducer.Reproducer;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What a compiler was given when it failed: a library, or with a recipe one of its pipelines. */
record FailedCompile(
        DeviceInfo device, Program program, @Nullable Recipe recipe) {
    Reproducer reproducer(CompileException failure) {
        return new Reproducer(
                Reproducer.Origin.here(device.id(), device.name()),
                failure.isCompilerFailure() ? Reproducer.Ending.COMPILER_FAILURE : Reproducer.Ending.SOURCE_ERROR,
                failure.getMessage(),
                List.of(program),
                recipe == null ? List.of() : List.of(recipe),
                List.of());
    }
}
