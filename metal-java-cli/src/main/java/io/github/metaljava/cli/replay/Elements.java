package io.github.metaljava.cli.replay;

import io.github.metaljava.internal.command.Command.Range;
import io.github.metaljava.internal.layout.Layout;
import io.github.metaljava.internal.msl.Scalar;
import io.github.metaljava.internal.spi.TexelFormat;
import org.jspecify.annotations.Nullable;

/**
 * A run of elements of one type in some memory.
 *
 * @param start in bytes, as the end is
 * @param levels whether its integers are the levels of a normalised pixel format
 * @param name what to call it in a report
 */
record Elements(long start, long end, Layout type, long stride, boolean levels, String name) {
    /**
     * One scalar, or one byte of what is not compared.
     *
     * @param scalar null for padding and for pointers
     * @param path the fields and indices that lead to it within its element
     */
    record Cell(long offset, @Nullable Scalar scalar, String path) {}

    static Elements of(Range bytes, Scalar scalar, String name) {
        return new Elements(
                bytes.offset(),
                bytes.offset() + bytes.length(),
                Layout.Numeric.of(scalar),
                scalar.byteSize(),
                false,
                name);
    }

    static Elements texels(long start, long length, TexelFormat format, String name) {
        boolean signed =
                format.encoding() == TexelFormat.Encoding.SINT || format.encoding() == TexelFormat.Encoding.SNORM;
        boolean floating = format.encoding() == TexelFormat.Encoding.FLOAT;
        Scalar scalar = switch (format.bits()) {
            case 8 -> signed ? Scalar.CHAR : Scalar.UCHAR;
            case 16 -> floating ? Scalar.HALF : signed ? Scalar.SHORT : Scalar.USHORT;
            default -> floating ? Scalar.FLOAT : signed ? Scalar.INT : Scalar.UINT;
        };
        boolean levels = switch (format.encoding()) {
            case UNORM, SNORM, SRGB -> true;
            case UINT, SINT, FLOAT -> false;
        };
        Layout texel = new Layout.Numeric(scalar, 1, format.channelCount(), false);
        return new Elements(start, start + length, texel, format.byteSize(), levels, name);
    }

    long indexOf(long offset) {
        return (offset - start) / stride;
    }

    /** Returns what holds the byte at an offset. */
    Cell cellAt(long offset) {
        return find(type, start + indexOf(offset) * stride, offset, "");
    }

    private static Cell find(Layout type, long base, long offset, String path) {
        switch (type) {
            case Layout.Numeric numeric -> {
                for (int i = 0; i < numeric.components(); i++) {
                    long at = base + numeric.offsetOf(i);
                    if (at <= offset && offset < at + numeric.scalar().byteSize()) {
                        String column = numeric.columns() > 1 ? "[" + i / numeric.rows() + "]" : "";
                        String row = numeric.rows() > 1 ? "." + "xyzw".charAt(i % numeric.rows()) : "";
                        return new Cell(at, numeric.scalar(), path + column + row);
                    }
                }
            }
            case Layout.Struct struct -> {
                for (Layout.Field field : struct.fields().reversed()) {
                    if (base + field.offset() <= offset) {
                        return find(field.type(), base + field.offset(), offset, path + "." + field.name());
                    }
                }
            }

            case Layout.Array array
            when array.stride() > 0 -> {
                long index = (offset - base) / array.stride();
                if (index < array.length()) {
                    return find(array.element(), base + index * array.stride(), offset, path + "[" + index + "]");
                }
            }
            case Layout.Opaque _ -> {
                return new Cell(offset, Scalar.UCHAR, path);
            }
            default -> {}
        }
        return new Cell(offset, null, path);
    }
}
