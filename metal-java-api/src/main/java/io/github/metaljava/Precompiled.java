package io.github.metaljava;

import io.github.metaljava.internal.lifetime.Owner;
import io.github.metaljava.internal.metallib.MalformedMetallibException;
import io.github.metaljava.internal.metallib.Metallib;
import io.github.metaljava.internal.reproducer.Blob;
import io.github.metaljava.internal.reproducer.Program;
import io.github.metaljava.internal.spi.BackendLibrary;
import io.github.metaljava.internal.spi.CompileFailure;
import io.github.metaljava.internal.spi.MslVersion;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.lang.foreign.MemorySegment;

/** The way from a {@code .metallib} to a library. Metal sees a file only after its container has been checked. */
final class Precompiled {
    /** Metal has no query for its newest MSL, so on a later system only the attempt to load a file can tell. */
    private static final int NEWEST_KNOWN_MACOS = 26;

    private Precompiled() {}

    /** Opens the bytes of a file. */
    interface Origin {
        InputStream open() throws IOException;
    }

    static Library load(Device device, String name, Origin origin, CompileOptions options) {
        DeviceContext context = device.context;
        Owner held = context.retain(context.family.root(), device);
        try (InputStream input = origin.open()) {
            Metallib file = Metallib.read(input);
            checkTarget(context, name, file);
            context.require(DeviceFeature.PRECOMPILED_LIBRARIES, "Compile the source instead.");
            Program program = new Program.Binary(name, Blob.of(MemorySegment.ofArray(file.bytes())));
            try {
                BackendLibrary library =
                        context.timeCompile("load " + name, () -> GuardedLibrary.load(context, file.bytes(), options));
                return new Library(device, library, held.newChild(library::release), program);
            } catch (CompileFailure e) {
                throw CompileException.of(e, "load " + name, "").during(context, program, null);
            }
        } catch (MalformedMetallibException e) {
            throw Rule.METALLIB_INVALID.broken("%s %s".formatted(name, e.getMessage()));
        } catch (IOException e) {
            throw new UncheckedIOException("Cannot read " + name + ": " + e, e);
        } finally {
            held.release();
        }
    }

    private static void checkTarget(DeviceContext context, String name, Metallib file) {
        if (!file.isForMacOs()) {
            context.validator.refuse(
                    Rule.METALLIB_WRONG_PLATFORM,
                    "%s was built for iOS or another platform. Build it with 'xcrun -sdk macosx metal'."
                            .formatted(name));
        }
        int running = context.description.capabilities().macOsMajor();
        if (running == 0) {
            return;
        }
        MslVersion newest = context.description.newestLanguage();
        boolean languageTooNew =
                running <= NEWEST_KNOWN_MACOS && file.newestLanguage().compareTo(newest) > 0;
        if (file.osMajor() > running || languageTooNew) {
            context.validator.refuse(
                    Rule.LANGUAGE_VERSION_TOO_NEW,
                    ("%s was built for macOS %s with MSL %s, but this is macOS %s with MSL %s. Build it with"
                                    + " -mmacosx-version-min=%4$s.0, or compile the source here.")
                            .formatted(name, file.osMajor(), file.newestLanguage(), running, newest));
        }
    }
}
