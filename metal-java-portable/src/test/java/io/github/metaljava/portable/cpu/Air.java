package io.github.metaljava.portable.cpu;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.github.metaljava.internal.spi.CompileFailure.Culprit;
import io.github.metaljava.portable.toolchain.ToolRunner;
import io.github.metaljava.portable.toolchain.Toolchain;
import java.io.ByteArrayOutputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.security.MessageDigest;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

/** Writes AIR as LLVM text, has clang assemble it, and packs the modules as Apple's linker does. */
final class Air {
    static final Argument ID = position("i32 %id", "thread_position_in_grid");

    private static final Pattern CALLED = Pattern.compile("@((?:air\\.|___metal_)[\\w.]+)\\(");
    private static final Pattern STRING = Pattern.compile("'([^']*)'");

    /** A parameter of the function, and what reflection says after its number. Strings stand in single quotes. */
    record Argument(String declaration, String reflection) {
        Argument enabledBy(String variable) {
            return new Argument(
                    declaration,
                    "'air.function_constant', !{ptr addrspace(2) " + variable + ", 'bool', 'on'}, " + reflection);
        }
    }

    private Air() {}

    static Argument position(String declaration, String attribute) {
        return new Argument(declaration, "'air." + attribute + "'");
    }

    static Argument buffer(int space, String name, int index, String access, String type, int size, int alignment) {
        return new Argument(
                "ptr addrspace(" + space + ") %" + name,
                ("'air.buffer', 'air.location_index', i32 %s, i32 1, 'air.%s', 'air.arg_type_size', i32 %s,"
                                + " 'air.arg_type_align_size', i32 %s, %s, 'air.arg_name', '%s'")
                        .formatted(
                                index,
                                access,
                                size,
                                alignment,
                                type.startsWith("!")
                                        ? "'air.struct_type_info', " + type
                                        : "'air.arg_type_name', '" + type + "'",
                                name));
    }

    static Argument ints(String name, int index) {
        return buffer(1, name, index, "read_write", "int", 4, 4);
    }

    static Argument texture(String name, int index, String kind, String scalar, String access) {
        return new Argument(
                "ptr addrspace(1) %" + name,
                "'air.texture', 'air.location_index', i32 %s, i32 1, 'air.%s', 'air.arg_type_name', '%s<%s, %2$s>', 'air.arg_name', '%s'"
                        .formatted(index, access, kind, scalar, name));
    }

    /** Returns a module whose kernel has this body and then returns. */
    static String module(String rest, String body, Argument... arguments) {
        String declarations =
                Arrays.stream(arguments).map(Argument::declaration).collect(Collectors.joining(", "));
        String reflection = IntStream.range(0, arguments.length)
                .mapToObj(i -> "!{i32 " + i + ", " + arguments[i].reflection() + "}")
                .collect(Collectors.joining(", "));
        String text = """
                define void @k(%s) {
                entry:
                %s
                ret void
                }
                !air.kernel = !{!0}
                !0 = !{ptr @k, !{}, !{%s}}
                %s
                """.formatted(declarations, body, reflection, rest);
        // A call has a type of its own, so the declaration need not match.
        return STRING.matcher(text).replaceAll("!\"$1\"")
                + CALLED.matcher(text)
                        .results()
                        .map(call -> "declare void @" + call.group(1) + "()\n")
                        .distinct()
                        .collect(Collectors.joining());
    }

    static byte[] bitcode(String module) throws Exception {
        List<String> arguments =
                List.of("-cc1", "-triple", "spir64", "-x", "ir", "-emit-llvm-bc", "-disable-llvm-passes", "-w");
        return new ToolRunner(Toolchain.ofUser()).clang(arguments, module, Culprit.SOURCE);
    }

    static byte[] wrapped(byte[] bitcode) {
        return bytes(20 + bitcode.length)
                .putInt(0x0B17C0DE)
                .putInt(0)
                .putInt(20)
                .putInt(bitcode.length)
                .putInt(-1)
                .put(bitcode)
                .array();
    }

    /** Returns a library whose only kernel is named {@code k}. */
    static byte[] library(String module) throws Exception {
        return container(Map.of("k", wrapped(bitcode(module))));
    }

    /** Packs functions, all of which are kernels unless their name starts with {@code vertex}. */
    static byte[] container(Map<String, byte[]> modules) throws Exception {
        ByteBuffer list = bytes(1 << 14).putInt(modules.size());
        ByteArrayOutputStream code = new ByteArrayOutputStream();
        for (Map.Entry<String, byte[]> function : modules.entrySet()) {
            int start = list.position();
            list.putInt(0);
            tag(list, "NAME", (function.getKey() + "\0").getBytes(UTF_8));
            tag(list, "TYPE", new byte[] {(byte) (function.getKey().startsWith("vertex") ? 0 : 2)});
            tag(list, "HASH", MessageDigest.getInstance("SHA-256").digest(function.getValue()));
            tag(list, "VERS", new byte[] {2, 0, 6, 0, 3, 0, 1, 0});
            tag(list, "MDSZ", bytes(8).putLong(function.getValue().length).array());
            tag(list, "OFFT", bytes(24).putLong(16, code.size()).array());
            list.put("ENDT".getBytes(UTF_8));
            list.putInt(start, list.position() - start);
            code.writeBytes(function.getValue());
        }
        int metadata = 88 + list.position();
        ByteBuffer file = bytes(metadata + 8 + code.size()).put("MTLB".getBytes(UTF_8));
        file.putShort((short) 0x8001).putShort((short) 2).putShort((short) 7);
        file.put((byte) 0).put((byte) 0x81).putInt(14);
        LongStream.of(file.capacity(), 88, list.position() - 4, metadata, 8, metadata, 8, metadata + 8, code.size())
                .forEach(file::putLong);
        return file.put(list.flip())
                .putInt(8)
                .put("ENDT".getBytes(UTF_8))
                .put(code.toByteArray())
                .array();
    }

    private static void tag(ByteBuffer list, String name, byte[] content) {
        list.put(name.getBytes(UTF_8)).putShort((short) content.length).put(content);
    }

    private static ByteBuffer bytes(int count) {
        return ByteBuffer.allocate(count).order(ByteOrder.LITTLE_ENDIAN);
    }
}
