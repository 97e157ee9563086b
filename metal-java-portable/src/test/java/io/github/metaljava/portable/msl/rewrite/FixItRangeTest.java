package io.github.metaljava.portable.msl.rewrite;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.Optional;
import org.junit.jupiter.api.Test;

class FixItRangeTest {
    private static Optional<String> afterErrorIn(String file) {
        return FixIts.attempt(
                "x = c ? a : b;", file + ":1:7:{1:9-1:10}{1:13-1:14}: error: incompatible operand types", "include-1");
    }

    @Test
    void aRangeInAHeaderIsNotTakenForOneInTheSource() {
        assertTrue(afterErrorIn("test.metal").isPresent());
        assertEquals(Optional.empty(), afterErrorIn("/cache/include-1/metal_math"));
    }
}
