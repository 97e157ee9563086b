package io.github.metaljava.apple.bindings;

import java.lang.foreign.AddressLayout;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.GroupLayout;
import java.lang.foreign.MemoryLayout;
import java.lang.foreign.SequenceLayout;
import java.lang.foreign.ValueLayout;
import java.util.Locale;
import java.util.Objects;
import java.util.stream.Collectors;

/** Objective-C type encodings, of the header's C types and of FFM layouts. */
final class Encodings {
    enum Architecture {
        ARM64("encoding_arm64", "aarch64", "B"),
        X86_64("encoding_x86_64", "x86_64", "c");

        final String column;
        final String osArch;
        final String bool;

        Architecture(String column, String osArch, String bool) {
            this.column = column;
            this.osArch = osArch;
            this.bool = bool;
        }
    }

    private Encodings() {}

    /** Drops qualifiers such as const and oneway, and the tags of structs. None of them changes a call. */
    static String plain(String encoding) {
        return encoding.replaceAll("\\{[^=]*=", "{").replaceAll("[rnNoORV]", "");
    }

    static String of(String type, Header header, Architecture architecture) {
        String bare = type.replace("const ", "").replace("_Nullable", "").strip();
        if (bare.endsWith("]")) {
            String[] parts = bare.split("[\\[\\]]");
            return "[" + parts[1] + of(parts[0], header, architecture) + "]";
        }
        if (header.enums.containsKey(bare)) {
            return of(header.enums.get(bare).type(), header, architecture);
        }
        if (header.structs.containsKey(bare)) {
            return header.structs.get(bare).stream()
                    .map(field -> of(field.type(), header, architecture))
                    .collect(Collectors.joining("", "{", "}"));
        }
        return switch (bare) {
            case "void" -> "v";
            case "id", "owned_id" -> "@";
            case "block" -> "@?";
            case "Class" -> "#";
            case "SEL" -> ":";
            case "BOOL" -> architecture.bool;
            case "char *" -> "*";
            case "widened_uint8_t" -> "C";
            case "int" -> "i";
            case "unsigned int" -> "I";
            case "long", "long long" -> "q";
            case "unsigned long", "unsigned long long" -> "Q";
            case "float" -> "f";
            case "double" -> "d";
            default -> {
                if (bare.endsWith("*")) {
                    yield "^" + of(bare.substring(0, bare.length() - 1), header, architecture);
                }
                yield of(Objects.requireNonNull(header.typedefs.get(bare), bare), header, architecture);
            }
        };
    }

    /**
     * Reduces a plain encoding to what a layout can tell: no sign, and one kind of pointer. An unsigned char has to
     * link as an int, since a Java byte would arrive with its sign extended.
     */
    static String shape(String encoding) {
        return encoding.replaceAll("\\^+(\\{[^}]*}|.)|@\\?|[@#:*]", "p")
                .replace('B', 'c')
                .replace('C', 'i')
                .toLowerCase(Locale.ROOT);
    }

    static String shape(FunctionDescriptor descriptor) {
        return descriptor.returnLayout().map(Encodings::shape).orElse("v")
                + descriptor.argumentLayouts().stream().map(Encodings::shape).collect(Collectors.joining());
    }

    static String shape(MemoryLayout layout) {
        return switch (layout) {
            case AddressLayout _ -> "p";
            case ValueLayout.OfByte _ -> "c";
            case ValueLayout.OfShort _ -> "s";
            case ValueLayout.OfInt _ -> "i";
            case ValueLayout.OfLong _ -> "q";
            case ValueLayout.OfFloat _ -> "f";
            case ValueLayout.OfDouble _ -> "d";
            case SequenceLayout array -> "[" + array.elementCount() + shape(array.elementLayout()) + "]";
            case GroupLayout group ->
                group.memberLayouts().stream().map(Encodings::shape).collect(Collectors.joining("", "{", "}"));
            default -> layout.toString();
        };
    }
}
