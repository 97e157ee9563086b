package io.github.metaljava.internal.compile;

import io.github.metaljava.DeviceFeature;
import io.github.metaljava.internal.archive.Blob;
import io.github.metaljava.internal.archive.Program;
import io.github.metaljava.internal.context.RuleId;
import io.github.metaljava.internal.lifetime.Owner;
import io.github.metaljava.internal.metallib.MalformedMetallibException;
import io.github.metaljava.internal.metallib.Metallib;
import io.github.metaljava.internal.model.OpenDevice;
import io.github.metaljava.internal.rules.LibraryRules;
import io.github.metaljava.internal.spi.CompileRequest.Checks;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.lang.foreign.MemorySegment;

/** The way from a {@code .metallib} to a library. Metal sees a file only after its container has been checked. */
public final class Precompiled {
    private Precompiled() {}

    /** Opens the bytes of a file. */
    public interface Origin {
        InputStream open() throws IOException;
    }

    public static LibraryHandle load(
            OpenDevice device, String name, Origin origin, Checks checks, CompileWatchdog watchdog)
            throws FailedCompile {
        Owner retained = device.retain();
        try (InputStream input = origin.open()) {
            Metallib file = Metallib.read(input);
            LibraryRules.checkTarget(device.context, name, file);
            device.context.require(DeviceFeature.PRECOMPILED_LIBRARIES, "Compile the source instead.");
            Program program = new Program.Binary(name, Blob.of(MemorySegment.ofArray(file.bytes())));
            return LibraryHandle.make(
                    device, "load " + name, program, () -> WatchedLibrary.load(watchdog, file.bytes(), checks));
        } catch (MalformedMetallibException e) {
            throw RuleId.METALLIB_INVALID.broken("%s %s".formatted(name, e.getMessage()));
        } catch (IOException e) {
            throw new UncheckedIOException("Cannot read " + name + ": " + e, e);
        } finally {
            retained.release();
        }
    }
}
