package io.github.metaljava.cli.generate;

import io.github.metaljava.internal.layout.Layout;
import io.github.metaljava.internal.msl.ReflectedType;
import io.github.metaljava.portable.msl.DeclaredType;
import io.github.metaljava.portable.msl.DeclaredType.Field;
import io.github.metaljava.portable.msl.DeclaredType.Struct;
import java.util.Optional;
import java.util.stream.Stream;

/** Decides which types of MSL the library can take as Java values, and which as the elements of a buffer. */
final class Representable {
    /** A constructor has 255 slots for its parameters, a {@code long} takes two, and a method handle needs some. */
    private static final int MAX_SLOTS = 250;

    private Representable() {}

    /** Returns what keeps a type from being passed as a value, as in "a union". */
    static Optional<String> obstacle(DeclaredType type) {
        return switch (type) {
            case DeclaredType.Numeric _, DeclaredType.Enumeration _ -> Optional.empty();
            case DeclaredType.Other other -> Optional.of("the type '" + other + "'");
            case DeclaredType.Array array ->
                array.length() == 0 || array.length() > Integer.MAX_VALUE
                        ? Optional.of("an array of " + array.length() + " elements")
                        : obstacle(array.element());
            case DeclaredType.Pointer(DeclaredType element) ->
                hasPointers(element) ? Optional.of("a pointer to further pointers") : Optional.empty();
            case Struct struct when struct.fields().isEmpty() -> Optional.of("a struct with no fields");
            case Struct struct
            when struct.fields().stream().mapToInt(Representable::slots).sum() > MAX_SLOTS ->
                Optional.of("more fields than a record can have");
            case Struct struct ->
                struct.fields().stream()
                        .flatMap(field -> obstacle(field.type()).stream())
                        .findFirst();
        };
    }

    private static int slots(Field field) {
        return field.type() instanceof DeclaredType.Numeric(ReflectedType.Numeric shape, boolean _)
                        && shape.rows() == 1
                        && shape.scalar().byteSize() == Long.BYTES
                ? 2
                : 1;
    }

    static boolean hasPointers(DeclaredType type) {
        return type.innermost() instanceof DeclaredType.Pointer
                || fields(type).anyMatch(field -> hasPointers(field.type()));
    }

    private static Stream<Field> fields(DeclaredType type) {
        return type.innermost() instanceof Struct struct ? struct.fields().stream() : Stream.empty();
    }

    /** Returns whether a buffer of the Java type has the type's layout. That of a packed struct, for one, has not. */
    static boolean isElement(DeclaredType type) {
        return obstacle(type).isEmpty() && !hasPointers(type) && hasUsualLayout(type);
    }

    private static boolean hasUsualLayout(DeclaredType type) {
        if (!(type.innermost() instanceof Struct struct)) {
            return true;
        }
        long end = 0;
        for (Field field : struct.fields()) {
            long alignment = Math.max(field.alignment(), alignment(field.type()));
            if (field.offset() != Math.ceilDiv(end, alignment) * alignment
                    || alignment > struct.alignment()
                    || !hasUsualLayout(field.type())) {
                return false;
            }
            end = field.offset() + size(field.type());
        }
        return struct.size() == Math.ceilDiv(end, struct.alignment()) * struct.alignment()
                && struct.size() <= Integer.MAX_VALUE;
    }

    /** Returns the alignment that a struct has without an {@code alignas} of its own. */
    static long alignmentOfFields(Struct struct) {
        return fields(struct)
                .mapToLong(field -> Math.max(field.alignment(), alignment(field.type())))
                .max()
                .orElse(1);
    }

    static long alignment(DeclaredType type) {
        return switch (type.innermost()) {
            case DeclaredType.Numeric numeric -> layout(numeric).alignment();
            case Struct struct -> struct.alignment();
            case DeclaredType other -> size(other);
        };
    }

    private static long size(DeclaredType type) {
        return switch (type) {
            case DeclaredType.Numeric numeric -> layout(numeric).byteSize();
            case DeclaredType.Enumeration enumeration -> enumeration.scalar().byteSize();
            case Struct struct -> struct.size();
            case DeclaredType.Array array -> array.length() * size(array.element());
            case DeclaredType.Pointer _, DeclaredType.Other _ -> Long.BYTES;
        };
    }

    private static Layout layout(DeclaredType.Numeric numeric) {
        ReflectedType.Numeric shape = numeric.shape();
        return new Layout.Numeric(shape.scalar(), shape.columns(), shape.rows(), numeric.packed());
    }
}
