package io.github.metaljava.internal.tools;

import io.github.metaljava.CompileException;
import io.github.metaljava.CompileOptions;
import io.github.metaljava.DataType;
import io.github.metaljava.Device;
import io.github.metaljava.Library;
import io.github.metaljava.TextureDescriptor;
import io.github.metaljava.internal.archive.Reproducer;
import io.github.metaljava.internal.compile.CompileSettings;
import io.github.metaljava.internal.context.Bridge;
import io.github.metaljava.internal.layout.Layout;
import io.github.metaljava.internal.lifetime.Leak;
import io.github.metaljava.internal.msl.FunctionConstant;
import io.github.metaljava.internal.source.SourceFile;
import io.github.metaljava.internal.spi.TextureShape;
import java.util.List;
import java.util.Optional;

/** What the project's tools need to know, and users do not. */
public interface Internals {
    static Internals get() {
        return Bridge.instantiate("CoreInternals", Internals.class);
    }

    Reproducer reproducerOf(CompileException failure);

    List<FunctionConstant> functionConstants(Library library, String kernel);

    Library compile(Device device, SourceFile file, CompileOptions options);

    CompileSettings settingsOf(Device device, CompileOptions options);

    Layout layoutOf(DataType type);

    /** Returns a descriptor, unless there is no such pixel format. */
    Optional<TextureDescriptor> describe(TextureShape shape);

    /** Makes a device remember where each object is made from now on, and which ones were left to the cleaner. */
    void trackLeaks(Device device);

    /** Makes the thorough checks the default for what a device compiles from now on. Only the CPU device heeds them. */
    void checkThoroughly(Device device);

    /** Returns the tracked objects that are open, or were never closed by the program. */
    List<Leak> leaks(Device device);
}
