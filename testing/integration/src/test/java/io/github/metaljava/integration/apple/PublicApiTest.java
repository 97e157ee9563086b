package io.github.metaljava.integration.apple;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import io.github.metaljava.Device;
import io.github.metaljava.Metal;
import io.github.metaljava.ValidationException;
import io.github.metaljava.standin.Metallib;
import io.github.metaljava.standin.Profile;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.function.Executable;

/** What the core makes of the Apple backend's answers, where they are not those of the CPU device. */
class PublicApiTest extends BackendFixture {
    @Test
    void aLibraryInTheLanguageOfALaterMacOsLoadsThereAndIsRefusedBefore() {
        Metallib file = Metallib.of(PREAMBLE + SAXPY, "saxpy").withLanguage(4, 1);
        standIn.use(Profile.appleSilicon().withMacOs(26));
        try (Device device = Metal.open("apple")) {
            assertRefused("language-version-too-new", () -> device.load(file.toBytes()));
        }
        standIn.use(Profile.appleSilicon().withMacOs(27));
        try (Device device = Metal.open("apple")) {
            assertEquals(
                    List.of("saxpy"), device.load(file.withOs(27, 0).toBytes()).kernelNames());
        }
    }

    private static void assertRefused(String rule, Executable call) {
        assertEquals(rule, assertThrows(ValidationException.class, call).rule().id());
    }
}
