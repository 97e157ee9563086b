package io.github.metaljava.apple.objc;

import static io.github.metaljava.apple.bindings.Bindings.NSProcessInfo_operatingSystemVersion;
import static io.github.metaljava.apple.bindings.Bindings.NSProcessInfo_operatingSystemVersionString;
import static io.github.metaljava.apple.bindings.Bindings.NSProcessInfo_processInfo;

import io.github.metaljava.apple.bindings.NSOperatingSystemVersion;
import io.github.metaljava.internal.spi.BackendFailure;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;

/** A version of macOS. */
public record MacOs(int major, int minor) {
    /** Returns the running version, if the backend supports it. */
    public static MacOs running() throws BackendFailure {
        MemorySegment type = Foundation.classNamed("NSProcessInfo");
        MemorySegment process = Foundation.isNil(type) ? MemorySegment.NULL : NSProcessInfo_processInfo(type);
        if (Foundation.isNil(process)) {
            throw new BackendFailure("Metal cannot be used: Foundation does not tell the version of macOS.");
        }
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment version = NSProcessInfo_operatingSystemVersion(arena, process);
            return reportedAs(
                    Math.toIntExact(NSOperatingSystemVersion.majorVersion(version)),
                    Math.toIntExact(NSOperatingSystemVersion.minorVersion(version)));
        }
    }

    /**
     * Undoes what macOS reports to an executable, here {@code java}, that was built with an older SDK: 16 for 26, and
     * 10.16 for anything from 11 on (dotnet/runtime, pull request 116536). There is no macOS from 16 to 25.
     */
    static MacOs reportedAs(int major, int minor) throws BackendFailure {
        if (major == 10 && minor == 16) {
            throw new BackendFailure("metal-java needs macOS 13 or later, but this Mac hides its version behind 10.16."
                    + " Start java with the environment variable SYSTEM_VERSION_COMPAT=0.");
        }
        if (major < 13) {
            throw new BackendFailure(
                    "metal-java needs macOS 13 or later, but this Mac runs macOS " + major + "." + minor + ".");
        }
        return new MacOs(major > 15 && major < 26 ? major + 10 : major, minor);
    }

    /** Returns a text such as "Version 15.3 (Build 24D60)". Only {@link #running()} checks that there is a process. */
    public static String build() {
        MemorySegment process = NSProcessInfo_processInfo(Foundation.classNamed("NSProcessInfo"));
        return Foundation.text(NSProcessInfo_operatingSystemVersionString(process));
    }

    /** Tells whether a message exists, given its generated {@code _since} constant. */
    public boolean has(int since) {
        return major * 100 + minor >= since;
    }
}
