package io.github.metaljava.portable.ir;

import java.util.List;
import java.util.OptionalLong;
import java.util.function.Consumer;

/** An operand. Values are equal when they are written alike. */
public sealed interface Value {
    Type type();

    static Value of(boolean truth) {
        return new Literal(Type.I1, Boolean.toString(truth));
    }

    /** Returns an integer, or a vector with that integer in every element. */
    static Value of(Type type, long number) {
        return new Literal(
                type,
                type instanceof Type.Vector vector
                        ? "splat (" + vector.element() + " " + number + ")"
                        : Long.toString(number));
    }

    static Value i32(long number) {
        return of(Type.I32, number);
    }

    static Value i64(long number) {
        return of(Type.I64, number);
    }

    static Value zero(Type type) {
        return new Literal(type, "zeroinitializer");
    }

    static Value undef(Type type) {
        return new Literal(type, "undef");
    }

    /** Returns the signed value of an integer literal. */
    default OptionalLong asInteger() {
        if (!(this instanceof Literal(Type.Primitive type, String text)) || !type.isInteger() || type.bits() > 64) {
            return OptionalLong.empty();
        }
        return switch (text) {
            case "true" -> OptionalLong.of(1);
            case "false", "zeroinitializer" -> OptionalLong.of(0);
            case "undef", "poison" -> OptionalLong.empty();
            default -> OptionalLong.of(Long.parseLong(text));
        };
    }

    /** Visits every global that this value names, however deep inside a constant. */
    default void forEachGlobal(Consumer<Global> visitor) {
        switch (this) {
            case Global global -> visitor.accept(global);
            case Aggregate aggregate -> aggregate.elements().forEach(element -> element.forEachGlobal(visitor));
            case Expression expression ->
                expression.instruction().operands().forEach(operand -> operand.forEachGlobal(visitor));
            case Local _, Literal _ -> {}
        }
    }

    /** Returns the pointer under any constant casts between address spaces. */
    default Value withoutCasts() {
        return this instanceof Expression(Instruction cast) && cast.opcode() == Opcode.ADDRSPACECAST
                ? cast.operand(0).withoutCasts()
                : this;
    }

    /** A parameter, or the result of an instruction. */
    record Local(Type type, String name) implements Value {}

    /** The address of a variable or a function. */
    record Global(Type type, String name) implements Value {}

    /** A number, a string, {@code null}, {@code undef} and the like, as it is written. */
    record Literal(Type type, String text) implements Value {}

    /** A constant struct, array or vector. */
    record Aggregate(Type type, List<Value> elements) implements Value {}

    /** A constant expression. */
    record Expression(Instruction instruction) implements Value {
        @Override
        public Type type() {
            return instruction.type();
        }
    }
}
