package io.github.metaljava.portable.air;

import io.github.metaljava.portable.ir.Builder;
import io.github.metaljava.portable.ir.Function;
import io.github.metaljava.portable.ir.Instruction;
import io.github.metaljava.portable.ir.Opcode;
import io.github.metaljava.portable.ir.Type;
import io.github.metaljava.portable.ir.Value;
import io.github.metaljava.portable.msl.AddressSpace;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * One overload of an intrinsic, and the two functions that lead from a call of it to {@code intrinsics.metal}. The
 * adapter, in IR, puts the arguments into memory, where AIR's vectors and the front end's look alike. The shim, in MSL,
 * takes them from there.
 *
 * @param name such as {@code air.simd_sum.s.v2i32}
 */
record Intrinsic(String name, Type result, List<Type> parameters) {
    /** A part of a name that only repeats a type, or gives its sign. */
    private static final Pattern TYPE_PART = Pattern.compile("[su]|(?:p\\d)?(?:v(\\d{1,2}))?(i|b?f)(\\d{1,2})|p\\d");

    /** A few functions come from Apple's run-time library, and have names of this form. */
    private static final Pattern ROUTINE = Pattern.compile("___metal_([a-z0-9]+)_\\w+");

    private static final Pattern DOTTED = Pattern.compile("(?:air|llvm)\\.[a-z][a-z0-9_.]{0,200}");
    private static final Type SLOT = new Type.Array(4, Type.I64);

    static boolean isIntrinsic(String function) {
        return DOTTED.matcher(function).matches() || ROUTINE.matcher(function).matches();
    }

    /** Returns the name of its template. */
    private String stem() {
        Matcher routine = ROUTINE.matcher(name);
        return routine.matches()
                ? "routine_" + routine.group(1)
                : parts().filter(part -> !TYPE_PART.matcher(part).matches()).collect(Collectors.joining("_"));
    }

    private Stream<String> parts() {
        return Arrays.stream(name.split("\\.", -1)).skip(1);
    }

    /** To these, a pointer is a texture or a sampler. */
    private boolean takesHandles() {
        return name.contains("texture") || name.contains("sampler");
    }

    /** Returns whether the result is a texel together with its residency, which only sparse textures have a use for. */
    boolean returnsResidency() {
        return takesHandles()
                && result instanceof Type.Struct(List<Type> fields, boolean _)
                && fields.size() == 2
                && fields.getLast().equals(Type.I8);
    }

    private Type value() {
        return returnsResidency() ? Type.member(result, 0) : result;
    }

    private boolean isAddress(Type type) {
        return type instanceof Type.Pointer && !takesHandles();
    }

    /** Returns the shim, on one line. A type that MSL lacks is spelled so that the line fails to compile. */
    String shim(String symbol) {
        List<String> declarations = new ArrayList<>();
        List<String> arguments = new ArrayList<>();
        for (Type type : parameters) {
            String argument = "a" + arguments.size();
            arguments.add(argument);
            declarations.add(
                    isAddress(type)
                            ? AddressSpace.of(((Type.Pointer) type).addressSpace()) + " " + pointee() + "* " + argument
                            : "const thread " + spelled(type) + "& " + argument);
        }
        String call = "air::" + stem() + "<" + spelled(value()) + ">(" + String.join(", ", arguments) + ");";
        if (!result.equals(Type.VOID)) {
            declarations.addFirst("thread " + spelled(value()) + "& result");
            call = "result = " + call;
        }
        return "extern \"C\" void " + symbol + "(" + String.join(", ", declarations) + ") { " + call + " }";
    }

    private String spelled(Type type) {
        return switch (type) {
            case Type.Primitive scalar -> spelled(scalar);
            case Type.Vector(int length, Type.Primitive element)
            when length == TypeRules.WIDEST_VECTOR -> "forms::Tile<" + spelled(element) + ">";
            case Type.Vector(int length, Type.Primitive element) -> spelled(element) + length;
            case Type.Pointer(int space)
            when takesHandles() ->
                AddressSpace.of(space) == AddressSpace.CONSTANT ? "forms::Sampler" : "forms::Texture";
            default -> "forms::Unknown";
        };
    }

    private String spelled(Type.Primitive scalar) {
        String sign = parts().anyMatch("s"::equals) ? "" : "u";
        return switch (scalar.name()) {
            case "i1" -> "bool";
            case "i8" -> sign + "char";
            case "i16" -> sign + "short";
            case "i32" -> sign + "int";
            case "i64" -> sign + "long";
            case "void", "half", "bfloat", "float" -> scalar.name();
            default -> "forms::Unknown";
        };
    }

    /** Pointers are opaque, but the last type in the name tells what they point to. */
    private String pointee() {
        String pointee = "uchar";
        for (String part : parts().toList()) {
            Matcher type = TYPE_PART.matcher(part);
            if (type.matches() && type.group(2) != null) {
                int bits = Integer.parseInt(type.group(3));
                pointee = spelled(
                        switch (type.group(2) + bits) {
                            case "f16" -> new Type.Primitive("half", bits);
                            case "bf16" -> new Type.Primitive("bfloat", bits);
                            case "f32" -> new Type.Primitive("float", bits);
                            default -> new Type.Primitive(type.group(2) + bits, bits);
                        });
            }
        }
        return pointee;
    }

    /** Returns a function with the intrinsic's signature that calls the shim. */
    Function adapter(String symbol, String shim) {
        List<Function.Parameter> declared = new ArrayList<>();
        parameters.forEach(type ->
                declared.add(new Function.Parameter(new Value.Local(type, "a" + declared.size()), "")));
        Function adapter = new Function(symbol, result, declared);
        Builder out = new Builder(adapter, adapter.addBlock());
        List<Value> arguments = new ArrayList<>();
        if (!result.equals(Type.VOID)) {
            arguments.add(out.alloca(SLOT, SLOT.size()));
        }
        for (Function.Parameter parameter : declared) {
            Value argument = parameter.value();
            arguments.add(isAddress(argument.type()) ? argument : inMemory(out, argument));
        }
        out.call(Type.VOID, shim, arguments.toArray(Value[]::new));
        if (result.equals(Type.VOID)) {
            out.ret();
            return adapter;
        }
        Value value = fromMemory(out, value(), arguments.getFirst());
        out.ret(
                returnsResidency()
                        ? out.add(Instruction.of(
                                Opcode.INSERTVALUE, result, List.of(Value.zero(result), value, Value.i32(0))))
                        : value);
        return adapter;
    }

    private static Value inMemory(Builder out, Value value) {
        Type stored = storedForm(value.type());
        Value slot = out.alloca(SLOT, SLOT.size());
        out.store(
                value.type() instanceof Type.Pointer
                        ? out.cast(Opcode.PTRTOINT, value, stored)
                        : isTile(value.type()) ? resized(out, value, stored) : out.cast(Opcode.ZEXT, value, stored),
                slot);
        return slot;
    }

    private static Value fromMemory(Builder out, Type type, Value slot) {
        Value stored = out.load(storedForm(type), slot);
        return type instanceof Type.Pointer
                ? out.cast(Opcode.INTTOPTR, stored, type)
                : isTile(type) ? resized(out, stored, type) : out.cast(Opcode.TRUNC, stored, type);
    }

    private static boolean isTile(Type type) {
        return TypeRules.lengthOf(type) == TypeRules.WIDEST_VECTOR;
    }

    /** Of the 64 elements of a SIMD-group matrix, a thread has only the first two. */
    private static Type storedForm(Type type) {
        if (type instanceof Type.Pointer) {
            return Type.I64;
        }
        if (isTile(type)) {
            return new Type.Vector(2, TypeRules.scalarOf(type));
        }
        return TypeRules.scalarOf(type).equals(Type.I1) ? TypeRules.shapedLike(type, Type.I8) : type;
    }

    /** Keeps the first two elements of a vector, and makes any others zero. */
    private static Value resized(Builder out, Value vector, Type type) {
        List<Value> lanes = IntStream.range(0, TypeRules.lengthOf(type))
                .mapToObj(lane -> Value.i32(Math.min(lane, 2)))
                .toList();
        Value mask = new Value.Aggregate(TypeRules.shapedLike(type, Type.I32), lanes);
        return out.add(Instruction.of(Opcode.SHUFFLEVECTOR, type, List.of(vector, Value.zero(vector.type()), mask)));
    }

    @Override
    public String toString() {
        return "'" + name + "'";
    }
}
