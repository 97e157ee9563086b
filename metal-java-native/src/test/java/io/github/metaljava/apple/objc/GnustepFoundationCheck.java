package io.github.metaljava.apple.objc;

import static java.lang.foreign.ValueLayout.JAVA_CHAR;
import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertNotEquals;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.github.metaljava.apple.bindings.Bindings;
import io.github.metaljava.apple.bindings.Libraries;
import io.github.metaljava.internal.spi.BackendFailure;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemoryLayout;
import java.lang.foreign.MemorySegment;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * This package against a Foundation that we did not write. {@code bin/check-gnustep} runs it; its name keeps it out of
 * other runs. Each direction is judged by {@code testing/gnustep/witnesses.m}, so two mistakes cannot cancel.
 */
class GnustepFoundationCheck {
    private final Arena arena = Arena.ofAuto();

    @BeforeAll
    static void open() throws BackendFailure {
        Libraries.open();
    }

    @AfterEach
    void nothingIsAlive() {
        assertEquals(0, alive());
    }

    /** Calls a witness, whose arguments and result are all one word. */
    private static long call(String witness, Object... arguments) {
        MemoryLayout[] words = Collections.nCopies(arguments.length, JAVA_LONG).toArray(MemoryLayout[]::new);
        List<Object> values = Stream.of(arguments)
                .map(value -> value instanceof MemorySegment pointer ? (Object) pointer.address() : value)
                .toList();
        try {
            return (long) Linker.nativeLinker()
                    .downcallHandle(Libraries.find(witness), FunctionDescriptor.of(JAVA_LONG, words))
                    .invokeWithArguments(values);
        } catch (Throwable e) {
            throw new AssertionError(witness, e);
        }
    }

    private static MemorySegment object(String witness, Object... arguments) {
        return MemorySegment.ofAddress(call(witness, arguments));
    }

    private static long alive() {
        return call("counted_alive");
    }

    private MemorySegment utf16(String text) {
        return arena.allocateFrom(JAVA_CHAR, text.toCharArray());
    }

    private MemorySegment theirString(String text) {
        return object("string_of_utf16", utf16(text), text.length());
    }

    private boolean theyRead(String expected, MemorySegment string) {
        return !Foundation.isNil(string)
                && call("string_equals_utf16", string, utf16(expected), expected.length()) == 1;
    }

    static Stream<String> texts() {
        return Stream.of("", "saxpy", "tab\tand\r\nlines %s %@", "größe µ", "内核", "🚀 up", "// é\n".repeat(200_000));
    }

    @ParameterizedTest(name = "{index}")
    @MethodSource("texts")
    void aStringArrivesAndComesBackAsTheSameCharacters(String text) {
        AutoreleasePool.run(() -> {
            assertTrue(theyRead(text, Foundation.toNsString(text)));
            assertFalse(theyRead(text + "x", Foundation.toNsString(text)));
            assertEquals(text, Foundation.text(theirString(text)));
        });
    }

    @Test
    void halfASurrogatePairStillGivesAString() {
        AutoreleasePool.run(() -> assertTrue(theyRead("a?b", Foundation.toNsString("a\ud83db"))));
    }

    @Test
    void nilIsEmpty() {
        assertEquals("", Foundation.text(MemorySegment.NULL));
        assertEquals(List.of(), Foundation.elements(MemorySegment.NULL));
        assertEquals(List.of(), Foundation.values(MemorySegment.NULL));
        assertFalse(Foundation.responds(MemorySegment.NULL, Bindings.NSArray_count$address()));
        assertNull(Owned.newInstance("NoSuchClass"));
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 1, 3, 5000})
    void anArrayArrivesInOrder(int count) {
        List<String> words = IntStream.range(0, count).mapToObj(i -> "w" + i).toList();
        AutoreleasePool.run(() -> {
            MemorySegment array =
                    Foundation.toNsArray(words.stream().map(this::theirString).toList());
            assertTrue(theyRead(String.join(",", words), object("array_joined_by_commas", array)));
            assertEquals(count, Foundation.elements(array).size());
        });
    }

    @Test
    void theirArraysDictionariesAndNumbersAreRead() {
        AutoreleasePool.run(() -> {
            assertEquals(
                    List.of("b", "", "a"),
                    Foundation.elements(object("string_split_at_commas", theirString("b,,a"))).stream()
                            .map(Foundation::text)
                            .toList());
            List<String> colours = Foundation.values(object("dictionary_of_colours")).stream()
                    .map(Foundation::text)
                    .toList();
            assertEquals(Set.of("red", "green"), Set.copyOf(colours));
            MemorySegment number = Bindings.NSNumber_numberWithLongLong_(Foundation.classNamed("NSNumber"), -1L << 40);
            assertTrue(theyRead(
                    "-1099511627776", object("array_joined_by_commas", Foundation.toNsArray(List.of(number)))));
            assertEquals(-1L << 40, Bindings.NSNumber_longLongValue(number));
        });
    }

    @ParameterizedTest
    @ValueSource(strings = {"plain.txt", "two words #1?.txt", "100%41.txt", "größe 内核.txt"})
    void aUrlLeadsToItsFile(String name, @TempDir Path folder) throws IOException {
        Path file = Files.writeString(folder.resolve(name), "inside");
        AutoreleasePool.run(() -> {
            MemorySegment url = Foundation.toFileUrl(file);
            assertTrue(theyRead("inside", object("url_contents", url)));
            String text = Foundation.text(object("url_text", url));
            assertTrue(text.matches("file://[!-~&&[^#?]]+"), text);
        });
    }

    @Test
    void anErrorKeepsItsDomainItsSignedCodeAndItsDescription() {
        AutoreleasePool.run(() -> assertEquals(
                new NsError("MTLLibraryErrorDomain", -3L, "línea 1\nlínea 2"),
                NsError.read(object(
                        "error_of", theirString("MTLLibraryErrorDomain"), -3L, theirString("línea 1\nlínea 2")))));
    }

    @Test
    void anOutParameterHoldsAnErrorOnlyAfterAFailure() {
        AutoreleasePool.run(() -> {
            OutParameter error = OutParameter.in(arena);
            assertNotEquals(0, call("parse_json", theirString("[1]"), error.address()));
            assertNull(NsError.read(error.value()));

            assertEquals(0, call("parse_json", theirString("[oops"), error.address()));
            NsError read = NsError.read(error.value());
            assertEquals("NSCocoaErrorDomain", read.domain());
            assertFalse(read.description().isBlank());
        });
    }

    @Test
    void anObjectIsAskedWhatItAnswersAndAProxyPassesMessagesOn() {
        AutoreleasePool.run(() -> {
            try (Owned proxy = Owned.newInstance("ProxyBuffer")) {
                assertTrue(Foundation.responds(proxy.id(), Bindings.MTLBuffer_length$address()));
                assertFalse(Foundation.responds(proxy.id(), Bindings.MTLBuffer_gpuAddress$address()));
                assertEquals(42, Bindings.MTLBuffer_length(proxy.id()));
            }
        });
    }

    @Test
    void aPoolFreesItsOwnObjectsEvenAfterAnException() {
        AutoreleasePool.run(() -> {
            object("counted_autoreleased");
            assertThrows(
                    ArithmeticException.class,
                    () -> AutoreleasePool.run(() -> {
                        object("counted_autoreleased");
                        assertEquals(2, alive());
                        throw new ArithmeticException();
                    }));
            assertEquals(1, alive());
        });
    }

    @Test
    void aRetainedObjectOutlivesItsPoolUntilItsLastReferenceCloses() {
        Owned first = AutoreleasePool.call(() -> Owned.retain(object("counted_autoreleased")));
        Owned second = first.share();
        first.close();
        assertEquals(1, alive());
        second.close();
    }

    @Test
    void anArrayHoldsItsElements() {
        AutoreleasePool.run(() -> {
            try (Owned element = Owned.newInstance("Counted")) {
                Foundation.toNsArray(List.of(element.id()));
            }
            assertEquals(1, alive());
        });
    }

    @Test
    void theLastReferenceWaitsForTheOthers() throws InterruptedException {
        Owned ours = AutoreleasePool.call(() -> Owned.newInstance("Counted"));
        Owned theirs = ours.share();
        CountDownLatch freed = new CountDownLatch(1);
        ours.closeLast(freed::countDown);
        assertEquals(1, freed.getCount());
        theirs.close();
        assertTrue(freed.await(1, TimeUnit.MINUTES));
    }

    @Test
    void virtualThreadsThatParkInsideTheirPoolsLeakNothing() throws Exception {
        try (ExecutorService threads = Executors.newVirtualThreadPerTaskExecutor()) {
            List<Future<String>> texts = IntStream.range(0, 200)
                    .mapToObj(i -> threads.submit(() -> AutoreleasePool.call(() -> {
                        MemorySegment string = Foundation.toNsString("thread " + i);
                        object("counted_autoreleased");
                        Thread.sleep(1);
                        return Foundation.text(string);
                    })))
                    .toList();
            for (int i = 0; i < texts.size(); i++) {
                assertEquals("thread " + i, texts.get(i).get());
            }
        }
    }
}
