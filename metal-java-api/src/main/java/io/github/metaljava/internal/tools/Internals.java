package io.github.metaljava.internal.tools;

import io.github.metaljava.CompileException;
import io.github.metaljava.DataType;
import io.github.metaljava.Device;
import io.github.metaljava.Library;
import io.github.metaljava.Metal;
import io.github.metaljava.TextureDescriptor;
import io.github.metaljava.internal.layout.Layout;
import io.github.metaljava.internal.reproducer.Reproducer;
import io.github.metaljava.internal.spi.FunctionConstant;
import io.github.metaljava.internal.spi.TextureShape;
import java.lang.reflect.Constructor;
import java.util.List;
import java.util.Optional;

/** What the project's tools need to know, and users do not. */
public interface Internals {
    /** Returns the implementation, which is package-private in the exported package so that users never see it. */
    static Internals get() {
        try {
            Constructor<?> constructor = Class.forName(Metal.class.getPackageName() + ".CoreInternals")
                    .getDeclaredConstructor();
            constructor.setAccessible(true);
            return (Internals) constructor.newInstance();
        } catch (ReflectiveOperationException e) {
            throw new LinkageError("The jar of metal-java-api is incomplete", e);
        }
    }

    Reproducer reproducerOf(CompileException failure);

    List<FunctionConstant> functionConstants(Library library, String kernel);

    Layout layoutOf(DataType type);

    /** Returns a descriptor, unless there is no such pixel format. */
    Optional<TextureDescriptor> describe(TextureShape shape);

    /** Makes a device remember where each object is made from now on, and which ones were left to the cleaner. */
    void trackLeaks(Device device);

    /** Returns the tracked objects that are open, or were never closed by the program. */
    List<Leak> leaks(Device device);

    /**
     * An object that nothing has closed.
     *
     * @param type the simple name of its class
     * @param origin has the stack trace of its making
     */
    record Leak(String type, Throwable origin) {}
}
