package io.github.metaljava.samples.llama;

import java.nio.BufferUnderflowException;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.PriorityQueue;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/**
 * Byte-pair encoding. The file is an int, for the longest piece, and then for each token a float score, an int length
 * and the piece's UTF-8. The first three tokens are special, and a piece such as {@code <0x0A>} stands for one byte.
 */
final class Tokenizer {
    static final int UNKNOWN = 0;
    static final int BEGIN = 1;
    static final int END = 2;

    private static final int LARGEST_FILE = 64 << 20;
    private static final int LONGEST_PIECE = 1 << 12;
    private static final Pattern BYTE = Pattern.compile("<0x(\\p{XDigit}{2})>");

    private final List<byte[]> spellings = new ArrayList<>();
    private final Map<String, Piece> pieces = new HashMap<>();
    private final int[] byteTokens = new int[256];

    private record Piece(int token, float score) {}

    /** The pieces from start to middle and from middle to end of a text could become one. */
    private record Merge(int start, int middle, int end, float score) {}

    private Tokenizer() {
        Arrays.fill(byteTokens, UNKNOWN);
    }

    /** Tells by the piece of the unknown token, with which a vocabulary begins. */
    static boolean startsLikeOne(ByteBuffer start) {
        return start.slice(12, 5).equals(ByteBuffer.wrap("<unk>".getBytes(StandardCharsets.UTF_8)));
    }

    static Tokenizer read(Path path, int vocabulary) {
        InputFile file = new InputFile("tokenizer", path);
        long size = file.size();
        if (size > LARGEST_FILE) {
            throw file.problem("is not in the format of llama2.c: " + size + " bytes are too many for a vocabulary.");
        }
        ByteBuffer in = file.start(LARGEST_FILE);
        Tokenizer tokenizer = new Tokenizer();
        try {
            int longest = in.getInt();
            if (longest < 1 || longest > LONGEST_PIECE) {
                throw file.problem(
                        "is not in the format of llama2.c. Convert a tokenizer.model with its tokenizer.py.");
            }
            while (in.hasRemaining()) {
                float score = in.getFloat();
                int length = in.getInt();
                if (length < 0 || length > longest) {
                    throw file.problem(
                            "is damaged, or not in the format of llama2.c: token %s claims %s bytes, and the longest may have %s."
                                    .formatted(tokenizer.size(), length, longest));
                }
                byte[] piece = new byte[length];
                in.get(piece);
                tokenizer.add(piece, score);
            }
        } catch (BufferUnderflowException _) {
            throw file.problem(
                    "is truncated, or not in the format of llama2.c: it ends in the middle of token %s of %s."
                            .formatted(tokenizer.size(), vocabulary));
        }
        if (tokenizer.size() != vocabulary) {
            throw file.problem("has %s tokens, but the checkpoint has %s. It is truncated, or belongs to another model."
                    .formatted(tokenizer.size(), vocabulary));
        }
        if (vocabulary <= END) {
            throw file.problem("has no tokens for the beginning and end of a text.");
        }
        return tokenizer;
    }

    private int size() {
        return spellings.size();
    }

    private void add(byte[] piece, float score) {
        int token = size();
        String text = new String(piece, StandardCharsets.UTF_8);
        Matcher oneByte = BYTE.matcher(text);
        if (oneByte.matches()) {
            int value = Integer.parseInt(oneByte.group(1), 16);
            byteTokens[value] = token;
            spellings.add(new byte[] {(byte) value});
        } else {
            if (token > END) {
                pieces.putIfAbsent(text, new Piece(token, score));
            }
            spellings.add(piece);
        }
    }

    /** Returns the tokens of a text, after {@link #BEGIN}. Models are trained with a space before the first word. */
    int[] encode(String text) {
        String spaced = text.isEmpty() ? "" : " " + text;
        IntStream.Builder tokens = IntStream.builder().add(BEGIN);
        BitSet cuts = cuts(spaced);
        for (int start = 0; start < spaced.length(); start = cuts.nextSetBit(start + 1)) {
            String part = spaced.substring(start, cuts.nextSetBit(start + 1));
            Piece piece = pieces.get(part);
            if (piece != null) {
                tokens.add(piece.token());
            } else {
                for (byte b : part.getBytes(StandardCharsets.UTF_8)) {
                    tokens.add(byteTokens[Byte.toUnsignedInt(b)]);
                }
            }
        }
        return tokens.build().toArray();
    }

    /** Cuts a text into characters, then joins the neighbours with the best score, leftmost first, while any can join. */
    private BitSet cuts(String text) {
        BitSet cuts = new BitSet();
        for (int i = 0; i < text.length(); i = text.offsetByCodePoints(i, 1)) {
            cuts.set(i);
        }
        cuts.set(text.length());
        PriorityQueue<Merge> merges = new PriorityQueue<>(
                Comparator.comparingDouble(Merge::score).reversed().thenComparingInt(Merge::start));
        cuts.stream().forEach(cut -> mergeAt(text, cuts, cut).ifPresent(merges::add));
        while (!merges.isEmpty()) {
            Merge merge = merges.remove();
            // One of its two pieces may have joined another since.
            if (cuts.get(merge.start()) && cuts.get(merge.middle()) && cuts.get(merge.end())) {
                cuts.clear(merge.middle());
                mergeAt(text, cuts, merge.start()).ifPresent(merges::add);
                mergeAt(text, cuts, merge.end()).ifPresent(merges::add);
            }
        }
        return cuts;
    }

    private Optional<Merge> mergeAt(String text, BitSet cuts, int cut) {
        if (cut == 0 || cut == text.length()) {
            return Optional.empty();
        }
        int start = cuts.previousSetBit(cut - 1);
        int end = cuts.nextSetBit(cut + 1);
        return Optional.ofNullable(pieces.get(text.substring(start, end)))
                .map(piece -> new Merge(start, cut, end, piece.score()));
    }

    /** Returns the bytes that a token adds to the text, which may be only a part of a character. */
    byte[] decode(int previous, int token) {
        byte[] spelling = spellings.get(token);
        int skipped = previous == BEGIN && spelling.length > 0 && spelling[0] == ' ' ? 1 : 0;
        return Arrays.copyOfRange(spelling, skipped, spelling.length);
    }
}
