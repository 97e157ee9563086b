package io.github.metaljava.apple.bindings;

import static java.lang.foreign.MemoryLayout.PathElement.groupElement;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertNotEquals;
import static org.junit.jupiter.api.Assertions.assertNotNull;

import io.github.metaljava.apple.bindings.Encodings.Architecture;
import io.github.metaljava.apple.bindings.Header.Call;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.GroupLayout;
import java.lang.foreign.ValueLayout;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class AbiTest {
    private static final String NEW_BUFFER = "MTLDevice_newBufferWithLength_options_";

    private final Header header = new Header(Sources.header());

    @Test
    void everyMessageIsApplesOnBothArchitectures() {
        MessageCheck check = new MessageCheck(header);
        List<Call> messages = header.calls.stream().filter(Call::isMessage).toList();
        assertFalse(messages.isEmpty());
        assertEquals(
                List.of(),
                messages.stream()
                        .flatMap(
                                call -> check
                                        .problems(
                                                call,
                                                Generated.selector(call.name()),
                                                Generated.descriptor(call.name()))
                                        .stream())
                        .toList());
    }

    @Test
    void everyMetalFunctionIsApples() {
        Map<String, Map<String, String>> functions = AbiTables.read("functions").stream()
                .collect(Collectors.toMap(row -> row.get("name"), row -> row, (first, _) -> first));
        List<Call> declared = header.calls.stream()
                .filter(call -> call.kind() == Header.Kind.FUNCTION)
                .toList();
        assertFalse(declared.isEmpty());
        for (Call call : declared) {
            Map<String, String> row = functions.get(call.name());
            assertNotNull(row, call.name());
            String shape = Stream.of(row.get("type").replace("(void)", "").split("[(;)]"))
                    .map(type -> type.matches("(id\\b|.*\\*).*") ? "p" : shapeOf(type))
                    .collect(Collectors.joining());
            assertEquals(shape, Encodings.shape(Generated.descriptor(call.name())), call.name());
            assertEquals(
                    row.get("returns_retained").equals("yes"), call.result().equals("owned_id"), call.name());
            assertEquals(AbiTables.since(row), call.since(), call.name());
        }
    }

    /** The expected prototypes are those of objc4-951.1, libdispatch, POSIX and BSD, which the tables leave out. */
    @Test
    void everyRuntimeFunctionIsTheSystems() {
        assertEquals(
                Map.ofEntries(
                        Map.entry("objc_getClass", "pp"),
                        Map.entry("sel_registerName", "pp"),
                        Map.entry("objc_autoreleasePoolPush", "p"),
                        Map.entry("objc_autoreleasePoolPop", "vp"),
                        Map.entry("dispatch_data_create", "ppqpp"),
                        Map.entry("dispatch_release", "vp"),
                        Map.entry("getenv", "pp"),
                        Map.entry("setenv", "ippi"),
                        Map.entry("madvise", "ipqi"),
                        Map.entry("sysctlbyname", "ippppq"),
                        Map.entry("getpagesize", "i")),
                header.calls.stream()
                        .filter(call -> call.kind() == Header.Kind.RUNTIME)
                        .collect(Collectors.toMap(
                                Call::name, call -> Encodings.shape(Generated.descriptor(call.name())))));
    }

    @Test
    void everyEnumHasApplesTypeAndValues() {
        Map<String, Map<String, String>> apples = AbiTables.read("enums").stream()
                .collect(Collectors.toMap(
                        row -> row.get("enum") + "." + row.get("constant"), row -> row, (first, _) -> first));
        Map<String, Long> generated = Generated.constants();
        assertFalse(header.enums.isEmpty());
        for (Header.Enumeration enumeration : header.enums.values()) {
            for (String constant : enumeration.constants().keySet()) {
                Map<String, String> row = apples.get(enumeration.name() + "." + constant);
                assertNotNull(row, constant);
                assertEquals(Long.valueOf(row.get("value")), generated.get(constant), constant);
                assertEquals(encodingOf(row.get("underlying_type")), encodingOf(enumeration.type()), constant);
                assertNotEquals("unavailable", row.get("macos_introduced"), constant);
            }
        }
    }

    @Test
    void everyStructHasApplesLayout() {
        List<Map<String, String>> table = AbiTables.read("structs");
        assertFalse(header.structs.isEmpty());
        header.structs.forEach((name, fields) -> {
            GroupLayout layout = Generated.layout(name);
            assertEquals(
                    table.stream()
                            .filter(row -> row.get("struct").equals(name))
                            .map(row -> List.of(
                                    row.get("size"),
                                    row.get("align"),
                                    row.get("field"),
                                    row.get("offset"),
                                    encodingOf(row.get("field_type")),
                                    shapeOf(row.get("field_type"))))
                            .toList(),
                    fields.stream()
                            .map(field -> List.of(
                                    "" + layout.byteSize(),
                                    "" + layout.byteAlignment(),
                                    field.name(),
                                    "" + layout.byteOffset(groupElement(field.name())),
                                    encodingOf(field.type()),
                                    Encodings.shape(layout.select(groupElement(field.name())))))
                            .toList(),
                    name);
        });
    }

    @Test
    void aWrongSelectorIsCaught() {
        assertEquals(
                List.of("-[MTLDevice newBufferWithLength:option:] does not exist"),
                problems(header, "newBufferWithLength:option:", Generated.descriptor(NEW_BUFFER)));
    }

    @Test
    void aWrongIntegerWidthIsCaughtOnBothArchitectures() {
        FunctionDescriptor narrow = FunctionDescriptor.of(
                ValueLayout.ADDRESS, ValueLayout.ADDRESS, ValueLayout.JAVA_INT, ValueLayout.JAVA_LONG);
        assertEquals(
                List.of(
                        "-[MTLDevice newBufferWithLength:options:] links as pppiq on ARM64, not pppqq",
                        "-[MTLDevice newBufferWithLength:options:] links as pppiq on X86_64, not pppqq"),
                problems(header, Generated.selector(NEW_BUFFER), narrow));
    }

    @Test
    void aWrongSignIsCaught() {
        assertEquals(
                List.of(
                        "-[MTLDevice newBufferWithLength:options:] is declared as @@:qQ on ARM64, not @@:QQ",
                        "-[MTLDevice newBufferWithLength:options:] is declared as @@:qQ on X86_64, not @@:QQ"),
                problemsAfter("options_, NSUInteger length", "options_, NSInteger length"));
    }

    @Test
    void anUnsignedByteThatWouldArriveWithItsSignExtendedIsCaught() {
        String fill = "MTLBlitCommandEncoder_fillBuffer_range_value_";
        Call call = header.calls.stream()
                .filter(c -> c.name().equals(fill))
                .findFirst()
                .orElseThrow();
        FunctionDescriptor narrow = FunctionDescriptor.ofVoid(
                ValueLayout.ADDRESS, ValueLayout.ADDRESS, NSRange.layout(), ValueLayout.JAVA_BYTE);
        assertEquals(
                List.of(
                        "-[MTLBlitCommandEncoder fillBuffer:range:value:] links as vppp{qq}c on ARM64, not vppp{qq}i",
                        "-[MTLBlitCommandEncoder fillBuffer:range:value:] links as vppp{qq}c on X86_64, not vppp{qq}i"),
                new MessageCheck(header).problems(call, Generated.selector(fill), narrow));
    }

    @Test
    void aWrongOwnershipIsCaught() {
        assertEquals(
                List.of("-[MTLDevice newBufferWithLength:options:] returns id, but returns_retained is yes"),
                problemsAfter("owned_id, MTLDevice, newBufferWithLength", "id, MTLDevice, newBufferWithLength"));
    }

    @Test
    void aWrongFirstVersionIsCaught() {
        assertEquals(
                List.of("-[MTLDevice newBufferWithLength:options:] came with macOS 1011, not 1010"),
                problemsAfter(
                        "11), owned_id, MTLDevice, newBufferWithLength",
                        "10), owned_id, MTLDevice, newBufferWithLength"));
    }

    private static List<String> problemsAfter(String right, String wrong) {
        return problems(
                new Header(Sources.header().replace(right, wrong)),
                Generated.selector(NEW_BUFFER),
                Generated.descriptor(NEW_BUFFER));
    }

    private static List<String> problems(Header header, String selector, FunctionDescriptor descriptor) {
        Call call = header.calls.stream()
                .filter(c -> c.name().equals(NEW_BUFFER))
                .findFirst()
                .orElseThrow();
        return new MessageCheck(header).problems(call, selector, descriptor);
    }

    private String encodingOf(String type) {
        return Encodings.of(type, header, Architecture.ARM64);
    }

    private String shapeOf(String type) {
        return Encodings.shape(encodingOf(type));
    }
}
