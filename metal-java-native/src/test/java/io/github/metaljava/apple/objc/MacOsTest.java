package io.github.metaljava.apple.objc;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.github.metaljava.internal.spi.BackendFailure;
import org.junit.jupiter.api.Test;

class MacOsTest {
    @Test
    void version16IsMacOs26AsAnOlderJavaSeesIt() throws BackendFailure {
        assertEquals(new MacOs(26, 0), MacOs.reportedAs(16, 0));
        assertEquals(new MacOs(27, 1), MacOs.reportedAs(17, 1));
        assertEquals(new MacOs(27, 1), MacOs.reportedAs(27, 1));
    }

    @Test
    void version13IsTheOldestAccepted() throws BackendFailure {
        assertEquals(new MacOs(13, 0), MacOs.reportedAs(13, 0));
        assertEquals(
                "metal-java needs macOS 13 or later, but this Mac runs macOS 12.7.",
                assertThrows(BackendFailure.class, () -> MacOs.reportedAs(12, 7))
                        .getMessage());
    }

    @Test
    void aHiddenVersionIsRefusedWithTheWayToShowIt() {
        String message = assertThrows(BackendFailure.class, () -> MacOs.reportedAs(10, 16))
                .getMessage();
        assertTrue(message.contains("SYSTEM_VERSION_COMPAT=0"), message);
    }

    @Test
    void aMessageExistsFromItsFirstVersionOn() {
        assertFalse(new MacOs(13, 2).has(1303));
        assertTrue(new MacOs(13, 3).has(1303));
        assertTrue(new MacOs(14, 0).has(1303));
    }
}
