package io.github.metaljava.portable.codegen;

import io.github.metaljava.portable.ir.Builder;
import io.github.metaljava.portable.ir.Instruction;
import io.github.metaljava.portable.ir.Opcode;
import io.github.metaljava.portable.ir.Type;
import io.github.metaljava.portable.ir.Value;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/** Writes instructions on vectors that have an element for each of several threads. */
final class Vectors {
    private static final Set<String> ELEMENTWISE = Set.of(
            "fma",
            "fmuladd",
            "fabs",
            "sqrt",
            "maxnum",
            "minnum",
            "copysign",
            "floor",
            "ceil",
            "trunc",
            "rint",
            "round",
            "roundeven",
            "nearbyint",
            "smin",
            "smax",
            "umin",
            "umax",
            "ctpop",
            "bswap",
            "bitreverse",
            "fshl",
            "fshr",
            "sadd.sat",
            "uadd.sat",
            "ssub.sat",
            "usub.sat",
            "fptosi.sat",
            "fptoui.sat");

    /** These are elementwise too, but their second argument is a constant. */
    private static final Set<String> WITH_CONSTANT = Set.of("abs", "ctlz", "cttz", "is.fpclass");

    /** The part of an intrinsic's name that stands for a type. */
    private static final Pattern SUFFIX = Pattern.compile("\\.((?:i|f|bf)\\d+)");

    private static final Set<Integer> ELEMENT_BITS = Set.of(1, 8, 16, 32, 64);

    final int width;

    Vectors(int width) {
        this.width = width;
    }

    Type of(Type element) {
        return new Type.Vector(width, element);
    }

    static boolean canHold(Type type) {
        return type.equals(Type.PTR) || (type instanceof Type.Primitive number && ELEMENT_BITS.contains(number.bits()));
    }

    /** Returns whether a load or a store of vectors lays out this type as single ones do. */
    static boolean canMove(Type type) {
        return canHold(type) && type instanceof Type.Primitive && !type.equals(Type.I1);
    }

    static boolean canCompute(Instruction instruction) {
        return instruction.isPure()
                && canHold(instruction.type())
                && instruction.operands().stream().allMatch(each -> canHold(each.type()))
                && (instruction.opcode() != Opcode.CALL
                        || ELEMENTWISE.contains(intrinsic(instruction))
                        || WITH_CONSTANT.contains(intrinsic(instruction)));
    }

    private static String intrinsic(Instruction call) {
        return SUFFIX.matcher(call.callee().substring("llvm.".length())).replaceAll("");
    }

    /** Writes an instruction that {@link #canCompute}, given a way to get the vector of each operand. */
    Value compute(Builder out, Instruction instruction, UnaryOperator<Value> widened) {
        List<Value> operands = new ArrayList<>();
        boolean calls = instruction.opcode() == Opcode.CALL;
        for (Value operand : instruction.operands()) {
            if (calls && operands.isEmpty()) {
                String name = SUFFIX.matcher(instruction.callee()).replaceAll(".v" + width + "$1");
                operands.add(new Value.Global(Type.PTR, name));
            } else {
                boolean constant = calls && operands.size() == 2 && WITH_CONSTANT.contains(intrinsic(instruction));
                operands.add(constant ? operand : widened.apply(operand));
            }
        }
        return out.add(Instruction.of(instruction.opcode(), of(instruction.type()), operands)
                .withFlags(instruction.flags())
                .withSubject(instruction.subject()));
    }

    /** Returns the vector that starts with one value, and goes on by a stride. */
    Value series(Builder out, Value first, long stride) {
        Type type = of(first.type());
        Value one = out.add(Instruction.of(Opcode.INSERTELEMENT, type, List.of(Value.zero(type), first, Value.i32(0))));
        Value all = out.add(Instruction.of(Opcode.SHUFFLEVECTOR, type, List.of(one, one, Value.zero(of(Type.I32)))));
        if (stride == 0) {
            return all;
        }
        Type step = stepOf(first.type());
        List<Value> steps = IntStream.range(0, width)
                .mapToObj(i -> Value.of(step, i * stride))
                .toList();
        return advance(out, all, new Value.Aggregate(of(step), steps));
    }

    /** Returns the last element of such a vector. */
    Value last(Builder out, Value first, long stride) {
        return stride == 0 ? first : advance(out, first, Value.of(stepOf(first.type()), stride * (width - 1)));
    }

    /** Returns the element for a lane that is known only when the code runs. */
    static Value element(Builder out, Value first, long stride, Value lane) {
        if (stride == 0) {
            return first;
        }
        Type.Primitive step = stepOf(first.type());
        return advance(out, first, out.binary(Opcode.MUL, out.resize(Opcode.ZEXT, lane, step), Value.of(step, stride)));
    }

    private static Type.Primitive stepOf(Type type) {
        return type instanceof Type.Primitive number ? number : Type.I64;
    }

    private static Value advance(Builder out, Value start, Value step) {
        return start.type().equals(step.type()) ? out.binary(Opcode.ADD, start, step) : out.offset(start, step);
    }

    /** Returns whether a vector of conditions is true throughout. */
    Value all(Builder out, Value conditions) {
        Type mask = Type.integer(width);
        return out.compare("eq", out.cast(Opcode.BITCAST, conditions, mask), Value.of(mask, -1));
    }

    Value gather(Builder out, Type element, Value addresses) {
        Type type = of(element);
        return out.call(type, masked("gather", element), addresses, Value.i32(1), everyLane(), Value.zero(type));
    }

    /** Where two addresses are the same, the later thread's value stays. */
    void scatter(Builder out, Value values, Value addresses) {
        out.call(
                Type.VOID,
                masked("scatter", Type.member(values.type(), 0)),
                values,
                addresses,
                Value.i32(1),
                everyLane());
    }

    private Value everyLane() {
        return Value.of(of(Type.I1), 1);
    }

    private String masked(String operation, Type element) {
        return "llvm.masked." + operation + "." + Type.suffix(of(element)) + ".v" + width + "p0";
    }
}
