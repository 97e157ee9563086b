package io.github.metaljava.internal.rules;

import io.github.metaljava.internal.context.DeviceContext;
import io.github.metaljava.internal.context.RuleId;
import io.github.metaljava.internal.metallib.Metallib;
import io.github.metaljava.internal.msl.MslVersion;
import org.jspecify.annotations.Nullable;

/** The rules on what a device can compile and load. */
public final class LibraryRules {
    /** Metal has no query for its newest MSL, so on a later system only the attempt to load a file can tell. */
    private static final int NEWEST_KNOWN_MACOS = 26;

    /** Its compiler takes this only for some GPUs, but the others may still load a file. */
    private static final MslVersion ITS_LANGUAGE = new MslVersion(4, 0);

    /** The default stays put when a new macOS brings a new language, and so does the meaning of a user's source. */
    private static final MslVersion NEWEST_DEFAULT = new MslVersion(3, 2);

    private LibraryRules() {}

    /** Returns the language version to compile with, given the one that the user chose, if any. */
    public static MslVersion language(DeviceContext context, @Nullable MslVersion chosen) {
        MslVersion newest = context.description.newestLanguage();
        if (chosen == null) {
            return newest.compareTo(NEWEST_DEFAULT) < 0 ? newest : NEWEST_DEFAULT;
        }
        if (chosen.compareTo(newest) > 0) {
            context.validator.refuse(
                    RuleId.LANGUAGE_VERSION_TOO_NEW,
                    "MSL %s was asked for, but the compiler of %s goes up to %s. Ask for that, or leave the version out."
                            .formatted(chosen, context.name(), newest));
        }
        return chosen;
    }

    public static void checkTarget(DeviceContext context, String name, Metallib file) {
        if (!file.isForMacOs()) {
            context.validator.refuse(
                    RuleId.METALLIB_WRONG_PLATFORM,
                    "%s was built for iOS or another platform. Build it with 'xcrun -sdk macosx metal'."
                            .formatted(name));
        }
        int running = context.description.capabilities().macOsMajor();
        if (running == 0) {
            return;
        }
        MslVersion newest = running == NEWEST_KNOWN_MACOS ? ITS_LANGUAGE : context.description.newestLanguage();
        boolean languageTooNew =
                running <= NEWEST_KNOWN_MACOS && file.oldestLanguage().compareTo(newest) > 0;
        if (file.osMajor() > running || languageTooNew) {
            context.validator.refuse(
                    RuleId.LANGUAGE_VERSION_TOO_NEW,
                    ("%s was built for macOS %s with MSL %s, but this is macOS %s with MSL %s. Build it with"
                                    + " -mmacosx-version-min=%4$s.0, or compile the source here.")
                            .formatted(name, file.osMajor(), file.oldestLanguage(), running, newest));
        }
    }
}
