package io.github.metaljava.internal.layout;

import io.github.metaljava.EnumValue;
import io.github.metaljava.internal.msl.Scalar;
import java.lang.reflect.Field;
import java.util.HashMap;
import java.util.Map;

/** The numbers that the constants of a Java enum have in one integer type of MSL. */
final class EnumValues {
    private final Enum<?>[] constants;
    private final Scalar scalar;
    private final long[] numbers;

    EnumValues(Class<?> type, Layout layout, String path) {
        if (!(layout instanceof Layout.Numeric numeric
                && numeric.components() == 1
                && Scalars.isInteger(numeric.scalar()))) {
            throw ScalarWriter.mismatch(path, type, layout);
        }
        // A constant with a body has a class of its own.
        Class<?> declared = type.isEnum() ? type : type.getSuperclass();
        this.constants = (Enum<?>[]) declared.getEnumConstants();
        this.scalar = numeric.scalar();
        this.numbers = new long[constants.length];
        Map<String, EnumValue> given = new HashMap<>();
        for (Field field : declared.getDeclaredFields()) {
            given.put(field.getName(), field.getAnnotation(EnumValue.class));
        }
        for (int i = 0; i < numbers.length; i++) {
            EnumValue own = given.get(constants[i].name());
            numbers[i] = own != null ? own.value() : i == 0 ? 0 : numbers[i - 1] + 1;
            // Metal's reflection does not tell an enum's sign, so a number may fit either way.
            if (bits(numbers[i]) != numbers[i] && numbers[i] << spareBits() >> spareBits() != numbers[i]) {
                throw new LayoutException(
                        LayoutException.Kind.VALUE,
                        "%s may be %s, which is %s and too large for %s. Give it the @EnumValue that it has in MSL."
                                .formatted(path, constants[i].name(), numbers[i], scalar));
            }
        }
    }

    static boolean isEnum(Class<?> type) {
        return Enum.class.isAssignableFrom(type) && type != Enum.class;
    }

    private int spareBits() {
        return Long.SIZE - Byte.SIZE * scalar.byteSize();
    }

    private long bits(long number) {
        return number << spareBits() >>> spareBits();
    }

    @SuppressWarnings("EnumOrdinal") // It indexes what was read from the same class.
    ValueWriter writer() {
        return (value, target, offset, _) ->
                Scalars.putBits(target, offset, scalar, numbers[((Enum<?>) value).ordinal()]);
    }

    ValueReader reader(String path) {
        Map<Long, Enum<?>> byBits = new HashMap<>();
        for (int i = 0; i < numbers.length; i++) {
            byBits.putIfAbsent(bits(numbers[i]), constants[i]);
        }
        return (source, offset) -> {
            long number = Scalars.getInteger(source, offset, scalar);
            Enum<?> constant = byBits.get(bits(number));
            if (constant == null) {
                throw new LayoutException(
                        LayoutException.Kind.VALUE,
                        "%s is %s, which is no constant of its enum. Add one, or declare it as an integer."
                                .formatted(path, number));
            }
            return constant;
        };
    }
}
