package io.github.metaljava.portable.msl;

import io.github.metaljava.internal.msl.Binding;
import io.github.metaljava.internal.msl.ReflectedType;
import io.github.metaljava.internal.msl.TextureKind;
import io.github.metaljava.portable.ir.Metadata.Node;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;

/**
 * A texture, a sampler or an array of either, read from debug information.
 *
 * @param count how many indices it takes
 */
public record HandleType(ReflectedType reflected, int count) {
    /** The size of Metal's table of textures. */
    public static final int TEXTURES = 128;

    /** The size of Metal's table of samplers. */
    public static final int SAMPLERS = 16;

    private static final String IN_METAL = "_ZTSN5metal";

    /** The values of {@code access} in the header {@code metal_texture}. */
    private static final long WRITE = 2;

    private static final long READ_WRITE = 3;

    static Optional<HandleType> of(Node declared) {
        return DataType.unqualified(declared).flatMap(type -> isArray(type) ? array(type) : single(type, 1));
    }

    static boolean isSingle(Node type) {
        return single(type, 1).isPresent();
    }

    private static boolean isArray(Node type) {
        return type.text("identifier").startsWith(IN_METAL + "5arrayI");
    }

    private static Optional<HandleType> array(Node type) {
        List<Node> arguments = type.nodes("templateParams");
        if (arguments.size() != 2) {
            return Optional.empty();
        }
        int count = Math.clamp(arguments.getLast().number("value"), 0, Integer.MAX_VALUE);
        return arguments.getFirst().node("type").flatMap(DataType::unqualified).flatMap(each -> single(each, count));
    }

    private static Optional<HandleType> single(Node type, int count) {
        if (!type.text("identifier").startsWith(IN_METAL)) {
            return Optional.empty();
        }
        String name = type.text("name");
        if (name.equals("sampler")) {
            return Optional.of(new HandleType(new ReflectedType.Opaque(name), count));
        }
        return Arrays.stream(TextureKind.values())
                .filter(kind -> name.startsWith(kind + "<"))
                .findFirst()
                .map(kind -> new HandleType(texture(kind, type.nodes("templateParams"), count), count));
    }

    /** A texture behind a pointer may be only declared, and then has no arguments to read. */
    private static ReflectedType texture(TextureKind kind, List<Node> arguments, int count) {
        if (arguments.isEmpty()
                || !(DataType.in(arguments.getFirst(), "type").reflected() instanceof ReflectedType.Numeric element)) {
            return new ReflectedType.Opaque(kind.toString());
        }
        long access = arguments.get(1).number("value");
        return new ReflectedType.Texture(
                kind, element.scalar(), access != WRITE, access == WRITE || access == READ_WRITE, count);
    }

    /** Returns the name of a type from the header {@code __metal_absent}, also for an array of them. */
    static Optional<String> absent(Node declared) {
        return DataType.unqualified(declared).flatMap(type -> {
            if (isArray(type)) {
                return type.nodes("templateParams").getFirst().node("type").flatMap(HandleType::absent);
            }
            return type.text("identifier").startsWith(IN_METAL + "8__absent")
                    ? Optional.of(type.text("name").replaceFirst("<.*", ""))
                    : Optional.empty();
        });
    }

    /** Returns what reflection shows of a texture or a sampler that is stored in a buffer. */
    static Optional<ReflectedType> stored(Node type) {
        return single(type, 1)
                .map(HandleType::table)
                .or(() -> isArray(type) ? Optional.empty() : absent(type))
                .map(ReflectedType.Opaque::new);
    }

    /** Returns whether a texture or a sampler can be reached from a type, through members and pointers. */
    public static boolean occursIn(ReflectedType type) {
        return switch (type) {
            case ReflectedType.Struct struct -> struct.members().stream().anyMatch(each -> occursIn(each.type()));
            case ReflectedType.Array array -> occursIn(array.element());
            case ReflectedType.Pointer pointer -> occursIn(pointer.element());
            case ReflectedType.Opaque(String name) -> name.equals("texture") || name.equals("sampler");
            default -> false;
        };
    }

    public Binding.Kind kind() {
        return reflected instanceof ReflectedType.Texture ? Binding.Kind.TEXTURE : Binding.Kind.SAMPLER;
    }

    /** Returns the name of its table, which is also that of the attribute. */
    public String table() {
        return kind() == Binding.Kind.TEXTURE ? "texture" : "sampler";
    }

    int tableSize() {
        return kind() == Binding.Kind.TEXTURE ? TEXTURES : SAMPLERS;
    }
}
