package io.github.metaljava.internal.graph;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.List;

/**
 * Notices a truncated {@code reflection.fb}. A flatbuffer does not state its length, so this follows its offsets to the
 * names of the tensors, one of which ends the file. Apple publishes no schema: the fields are those seen in packages.
 */
final class ReflectionFile {
    private static final String KIND = "mpsgraph";

    /** The kind has come by here in every file that was seen. */
    private static final int HEAD_BYTES = 64;

    private static final int ROOT_KIND = 1;
    private static final int ROOT_FUNCTIONS = 2;
    private static final List<Integer> FUNCTION_TENSORS = List.of(1, 2);
    private static final int TENSOR_NAME = 0;

    private final ByteBuffer bytes;

    /** Vectors may share their elements, so the size of the file alone does not bound the work. */
    private int stepsLeft = 1 << 20;

    private ReflectionFile(byte[] bytes) {
        this.bytes = ByteBuffer.wrap(bytes).order(ByteOrder.LITTLE_ENDIAN);
    }

    /** Says no for a file with another schema, which is left to the helper process. */
    static boolean isTruncated(byte[] content) {
        ReflectionFile file = new ReflectionFile(content);
        boolean known = false;
        try {
            int root = file.follow(0);
            int kind = file.field(root, ROOT_KIND);
            known = kind != 0 && file.string(kind).equals(KIND);
            if (known) {
                file.visitFunctions(file.field(root, ROOT_FUNCTIONS));
            }
            return false;
        } catch (IndexOutOfBoundsException _) {
            return known || content.length < HEAD_BYTES;
        }
    }

    private void visitFunctions(int functions) {
        for (int f = 0; hasElement(functions, f); f++) {
            for (int field : FUNCTION_TENSORS) {
                int tensors = field(element(functions, f), field);
                for (int t = 0; hasElement(tensors, t); t++) {
                    int name = field(element(tensors, t), TENSOR_NAME);
                    if (name != 0) {
                        length(name);
                    }
                }
            }
        }
    }

    private boolean hasElement(int vector, int index) {
        return vector != 0 && stepsLeft-- > 0 && index < bytes.getInt(vector);
    }

    private int element(int vector, int index) {
        return follow(vector + Integer.BYTES * (index + 1));
    }

    private int follow(int at) {
        return at + bytes.getInt(at);
    }

    /** Returns where a table's field points, or 0 if the table lacks it. */
    private int field(int table, int index) {
        int layout = table - bytes.getInt(table);
        int entry = Short.BYTES * (index + 2);
        int offset = entry < bytes.getChar(layout) ? bytes.getChar(layout + entry) : 0;
        return offset == 0 ? 0 : follow(table + offset);
    }

    /** Returns the length of a string, having reached the NUL that ends it. */
    private int length(int string) {
        int length = bytes.getInt(string);
        byte _ = bytes.get(string + Integer.BYTES + length);
        return length;
    }

    private String string(int at) {
        return new String(bytes.array(), at + Integer.BYTES, length(at), ISO_8859_1);
    }
}
