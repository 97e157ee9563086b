package io.github.metaljava.internal.layout;

import io.github.metaljava.internal.msl.Scalar;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;

/** Reads, writes and converts single MSL scalars. Every supported host is little-endian, as the devices are. */
public final class Scalars {
    private Scalars() {}

    public static boolean isFloatingPoint(Scalar scalar) {
        return scalar == Scalar.FLOAT || scalar == Scalar.HALF || scalar == Scalar.BFLOAT;
    }

    public static boolean isInteger(Scalar scalar) {
        return scalar != Scalar.BOOL && !isFloatingPoint(scalar);
    }

    /** Returns whether two scalars are the same but for their sign. */
    public static boolean areAlike(Scalar a, Scalar b) {
        return a == b || (isInteger(a) && isInteger(b) && a.byteSize() == b.byteSize());
    }

    public static boolean isSigned(Scalar scalar) {
        return scalar == Scalar.CHAR || scalar == Scalar.SHORT || scalar == Scalar.INT || scalar == Scalar.LONG;
    }

    /** Reads an integer or a bool. A {@code ulong} comes back as its bits. */
    public static long getInteger(MemorySegment source, long offset, Scalar scalar) {
        long signed = switch (scalar.byteSize()) {
            case 1 -> source.get(ValueLayout.JAVA_BYTE, offset);
            case 2 -> source.get(ValueLayout.JAVA_SHORT_UNALIGNED, offset);
            case 4 -> source.get(ValueLayout.JAVA_INT_UNALIGNED, offset);
            default -> source.get(ValueLayout.JAVA_LONG_UNALIGNED, offset);
        };
        return isSigned(scalar) ? signed : signed & (-1L >>> (Long.SIZE - Byte.SIZE * scalar.byteSize()));
    }

    /**
     * Writes an integer as any scalar.
     *
     * @param javaBytes the width of the Java type that it came from; types of one width share their bits
     */
    static void putInteger(MemorySegment target, long offset, Scalar scalar, long value, int javaBytes, String path) {
        if (isFloatingPoint(scalar)) {
            // A long must become a float in one rounding, so it cannot go by way of double.
            double exact = scalar == Scalar.FLOAT ? (float) value : (double) value;
            if (overflows(scalar, exact)) {
                throw outOfRange(path, value, floatRange(scalar));
            }
            putFloat(target, offset, scalar, exact);
            return;
        }
        if (scalar != Scalar.BOOL && javaBytes != scalar.byteSize()) {
            checkRange(scalar, value, path);
        }
        putBits(target, offset, scalar, value);
    }

    /** Writes as many of the low bits as the scalar has. */
    public static void putBits(MemorySegment target, long offset, Scalar scalar, long value) {
        switch (scalar.byteSize()) {
            case 1 -> target.set(ValueLayout.JAVA_BYTE, offset, (byte) value);
            case 2 -> target.set(ValueLayout.JAVA_SHORT_UNALIGNED, offset, (short) value);
            case 4 -> target.set(ValueLayout.JAVA_INT_UNALIGNED, offset, (int) value);
            default -> target.set(ValueLayout.JAVA_LONG_UNALIGNED, offset, value);
        }
    }

    private static void checkRange(Scalar scalar, long value, String path) {
        int unusedBits = Long.SIZE - Byte.SIZE * scalar.byteSize();
        long min = isSigned(scalar) ? Long.MIN_VALUE >> unusedBits : 0;
        long max = isSigned(scalar) ? ~min : -1L >>> unusedBits;
        if (value < min || (value > 0 && Long.compareUnsigned(value, max) > 0)) {
            throw outOfRange(path, value, scalar + " holds " + min + " to " + Long.toUnsignedString(max));
        }
    }

    /** Returns whether a finite number would round to an infinity as a float, half or bfloat. */
    public static boolean overflows(Scalar scalar, double value) {
        // Each is halfway between the largest value and the next power of two, and that tie rounds up.
        double limit = scalar == Scalar.FLOAT ? 0x1.ffffffp127 : scalar == Scalar.HALF ? 0x1.ffep15 : 0x1.ffp127;
        return Math.abs(value) >= limit && Double.isFinite(value);
    }

    /** Returns the exception for a number that {@link #overflows}. */
    public static LayoutException overflow(Scalar scalar, double value, String path) {
        return outOfRange(path, value, floatRange(scalar));
    }

    private static String floatRange(Scalar scalar) {
        String largest = scalar == Scalar.FLOAT ? "3.4028235E38" : scalar == Scalar.HALF ? "65504" : "3.3895314E38";
        return "%s holds -%s to %2$s, and the infinities".formatted(scalar, largest);
    }

    private static LayoutException outOfRange(String path, Number value, String range) {
        return new LayoutException(
                LayoutException.Kind.VALUE, "%s is %s, but %s. Pass one of those.".formatted(path, value, range));
    }

    /** Reads a float, half or bfloat, which is always exact. */
    public static float getFloat(MemorySegment source, long offset, Scalar scalar) {
        if (scalar == Scalar.FLOAT) {
            return source.get(ValueLayout.JAVA_FLOAT_UNALIGNED, offset);
        }
        short bits = source.get(ValueLayout.JAVA_SHORT_UNALIGNED, offset);
        return scalar == Scalar.HALF ? Float.float16ToFloat(bits) : Float.intBitsToFloat(bits << Short.SIZE);
    }

    /** Writes a float, half or bfloat, rounded to the nearest with ties to even. */
    public static void putFloat(MemorySegment target, long offset, Scalar scalar, double value) {
        if (scalar == Scalar.FLOAT) {
            target.set(ValueLayout.JAVA_FLOAT_UNALIGNED, offset, (float) value);
        } else {
            target.set(
                    ValueLayout.JAVA_SHORT_UNALIGNED, offset, scalar == Scalar.HALF ? toHalf(value) : toBfloat(value));
        }
    }

    private static short toHalf(double value) {
        return Float.floatToFloat16(roundToOdd(value));
    }

    private static short toBfloat(double value) {
        int bits = Float.floatToRawIntBits(roundToOdd(value));
        if (Double.isNaN(value)) {
            return (short) (bits >>> Short.SIZE | 0x40);
        }
        return (short) ((bits + 0x7fff + (bits >>> Short.SIZE & 1)) >>> Short.SIZE);
    }

    /** Narrows so that a second, coarser rounding gives what one rounding of the double would have given. */
    private static float roundToOdd(double value) {
        float nearest = (float) value;
        if (nearest == value || Double.isNaN(value) || (Float.floatToRawIntBits(nearest) & 1) == 1) {
            return nearest;
        }
        return Math.nextAfter(nearest, value);
    }
}
