package io.github.metaljava.cli.selftest;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RedactionTest {
    private final Redaction redaction = new Redaction(
            Map.of("max", "<user>", "/Users/max", "<home>", "/Users/max/secret work", "<folder>", "", "<empty>"));

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            in /Users/max/secret work/a.metal:3    | in <folder>/a.metal:3
            file:/Users/max/.m2/x.jar              | file:<home>/.m2/x.jar
            owner max, hsperfdata_max              | owner <user>, hsperfdata_<user>
            maxBufferBytes at the climax           | maxBufferBytes at the climax
            /Users/maxine/a and /home/other/b      | <folder>/a and <folder>/b
            /private/var/folders/zz/k3j_9/T/junit1 | <folder>/T/junit1
            /Volumes/Backup/clone                  | <folder>/clone
            /System/Library/Frameworks/Metal       | /System/Library/Frameworks/Metal
            """)
    void namesAndFoldersGoAndNothingElse(String text, String expected) {
        assertEquals(expected, redaction.apply(text));
    }

    @Test
    void controlCharactersGoSoThatTheReportStaysText() {
        assertEquals("a?b?[0m\n\tc", redaction.apply("a\0b\033[0m\n\tc"));
    }

    @Test
    void thisMachinesOwnNamesAreKnown() {
        Redaction here = Redaction.here();
        assertEquals("<home>/a", here.apply(System.getProperty("user.home") + "/a"));
        assertEquals("<folder>/a", here.apply(System.getProperty("user.dir") + "/a"));
        assertEquals("<jdk>/lib", here.apply(System.getProperty("java.home") + "/lib"));
        assertEquals("by <user>", here.apply("by " + System.getProperty("user.name")));
    }
}
