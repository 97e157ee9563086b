package io.github.metaljava.apple.bindings;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.github.metaljava.apple.bindings.Header.Call;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Needs no tables, so it also runs in a plain clone. */
class GeneratedCodeTest {
    @Test
    void theGeneratedCodeIsThatOfTheCurrentHeader() {
        assertEquals(Set.of(), differences(Sources.header()), "Run bin/generate-bindings");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            MTLDevice, registryID           | MTLDevice, locationNumber       | MTLDevice_locationNumber
            id, MTLLibrary, functionNames   | owned_id, MTLLibrary, functionNames | MTLLibrary_functionNames
            (10, 13), uint64_t              | (10, 14), uint64_t              | MTLDevice_registryID_since
            MTLFunctionTypeKernel = 3       | MTLFunctionTypeKernel = 4       | MTLFunctionTypeKernel
            NSUInteger depth                | NSUInteger length               | MTLSize
            typedef long long NSInteger     | typedef int NSInteger           | NSInteger
            """)
    void aChangeToTheHeaderMakesItStale(String before, String after, String named) {
        Set<String> differences = differences(Sources.header().replace(before, after));
        assertTrue(differences.stream().anyMatch(line -> line.contains(named)), differences::toString);
    }

    @Test
    void theGeneratedCodeNamesNoFile() {
        for (Path file : Sources.under("generated/java")) {
            assertFalse(Sources.text(file).contains("metal.h"), file::toString);
        }
    }

    @Test
    void ownedResultsAndNoOthersAreAdopted() {
        Set<String> owned = new Header(Sources.header())
                .calls.stream()
                        .filter(call -> call.result().equals("owned_id"))
                        .map(Call::name)
                        .collect(Collectors.toSet());
        Set<String> functions = Generated.functions();
        Set<String> adopted = new HashSet<>();
        for (Path file : Sources.under("main/java")) {
            Matcher call =
                    Pattern.compile("(adopt\\(\\s*)?\\b(?!adopt)(\\w+)\\(").matcher(Sources.text(file));
            while (call.find()) {
                if (functions.contains(call.group(2))) {
                    assertEquals(owned.contains(call.group(2)), call.group(1) != null, file + ": " + call.group(2));
                    adopted.add(call.group(2));
                }
            }
        }
        assertTrue(adopted.containsAll(owned));
    }

    @Test
    void aFileThatSendsAMessageNewerThanMacOs13AsksForItsVersion() {
        List<Call> newer = new Header(Sources.header())
                .calls.stream().filter(call -> call.since() > 1300).toList();
        assertFalse(newer.isEmpty());
        for (Path file : Sources.under("main/java")) {
            String text = Sources.text(file);
            assertEquals(
                    newer.stream()
                            .filter(call -> text.contains(call.name() + "("))
                            .map(Call::since)
                            .collect(Collectors.toSet()),
                    newer.stream()
                            .filter(call -> text.contains("has(" + call.name() + "_since())"))
                            .map(Call::since)
                            .collect(Collectors.toSet()),
                    file::toString);
        }
    }

    /** Returns the declarations that only one side has. jextract repeats each C declaration in a comment. */
    private static Set<String> differences(String headerText) {
        Header header = new Header(headerText);
        Set<String> declared = new HashSet<>();
        for (Call call : header.calls) {
            declared.add(call.prototype());
            if (call.kind() != Header.Kind.RUNTIME) {
                declared.add(call.name() + "_since = " + call.since());
            }
            if (call.kind() == Header.Kind.CLASS_MESSAGE) {
                declared.add(call.name() + "_toClass = 1");
            }
        }
        header.enums.values().forEach(e -> e.constants().forEach((name, value) -> declared.add(name + " = " + value)));
        header.typedefs.forEach(
                (name, type) -> declared.add("typedef " + type + (type.endsWith("*") ? "" : " ") + name));
        header.structs.forEach((name, fields) ->
                declared.add(name + fields.stream().map(Header.Field::name).toList()));

        Set<String> generated = Pattern.compile("(?m)(?<=lang=c :\\n {5}\\* )(?!enum ).*$")
                .matcher(Sources.generatedBindings())
                .results()
                .map(MatchResult::group)
                .map(prototype -> prototype.replace("(void)", "()"))
                .collect(Collectors.toCollection(HashSet::new));
        Generated.constants().forEach((name, value) -> generated.add(name + " = " + value));
        for (String name : header.structs.keySet()) {
            generated.add(name
                    + Generated.layout(name).memberLayouts().stream()
                            .flatMap(m -> m.name().stream())
                            .toList());
        }

        Set<String> differences = new TreeSet<>(declared);
        differences.addAll(generated);
        differences.removeIf(line -> declared.contains(line) && generated.contains(line));
        return differences;
    }
}
