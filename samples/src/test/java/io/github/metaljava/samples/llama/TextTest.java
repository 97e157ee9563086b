package io.github.metaljava.samples.llama;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;

import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Path;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** From text to tokens, from logits to a token, and from tokens back to text. */
class TextTest {
    private Tokenizer tokenizer;

    @BeforeEach
    void readTheTokenizer(@TempDir Path folder) throws IOException {
        tokenizer =
                Tokenizer.read(new SmallModel(folder, SmallModel.Classifier.SHARED).tokenizer(), SmallModel.VOCABULARY);
    }

    @ParameterizedTest
    @CsvSource(delimiter = ';', textBlock = """
            babc   ; ' |b|abc'
            abc    ; ' a|bc'
            baaa   ; ' |b|aa|a'
            café   ; ' ca|fé'
            😀     ; ' |😀'
            🐶b    ; ' |F0|9F|90|B6|b'
            'a\nü' ; ' a|0A|C3|BC'
            <s>    ; ' |3C|73|3E'
            """)
    void theBestPairJoinsFirstAndUnknownCharactersBecomeBytes(String text, String pieces) {
        IntStream expected = Stream.of(pieces.split("\\|"))
                .mapToInt(piece -> SmallModel.PIECES.contains(piece)
                        ? SmallModel.FIRST_PIECE + SmallModel.PIECES.indexOf(piece)
                        : 3 + Integer.parseInt(piece, 16));

        assertArrayEquals(
                IntStream.concat(IntStream.of(Tokenizer.BEGIN), expected).toArray(), tokenizer.encode(text));
    }

    @Test
    void anEmptyTextIsOnlyItsBeginning() {
        assertArrayEquals(new int[] {Tokenizer.BEGIN}, tokenizer.encode(""));
    }

    @Test
    void aLongTextComesBackAsItWas() {
        String text = " abc café 🐶😀\tñ\n".repeat(5000);
        StringWriter out = new StringWriter();
        TextStream stream = new TextStream(new PrintWriter(out));

        int[] tokens = tokenizer.encode(text);
        for (int i = 1; i < tokens.length; i++) {
            stream.write(tokenizer.decode(tokens[i - 1], tokens[i]));
        }

        assertEquals(text, out.toString());
    }

    @Test
    void controlCharactersAreDroppedAndBrokenOnesReplaced() {
        StringWriter out = new StringWriter();
        TextStream stream = new TextStream(new PrintWriter(out));

        stream.write(new byte[] {'a', 0x1B, 0, (byte) 0xFF, 'b', (byte) 0xC3});
        assertEquals("a\uFFFDb", out.toString());
        stream.finish();
        assertEquals("a\uFFFDb\uFFFD", out.toString());
    }

    @Test
    void tokensAreDrawnInProportionToTheirProbabilities() {
        float[] logits = {0, 2 * (float) Math.log(3), -1000};
        TokenChooser chooser = new TokenChooser(2, 1);
        int[] counts = new int[3];
        for (int i = 0; i < 10_000; i++) {
            counts[chooser.choose(logits)]++;
        }

        assertEquals(7500, counts[1], 200);
        assertEquals(0, counts[2]);
        assertEquals(1, new TokenChooser(0, 1).choose(new float[] {1, 2, 2}));
    }
}
