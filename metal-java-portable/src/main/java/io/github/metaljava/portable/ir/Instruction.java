package io.github.metaljava.portable.ir;

import java.util.Arrays;
import java.util.List;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One instruction.
 *
 * @param name the name of the result; empty if there is none
 * @param type the type of the result
 * @param flags the keywords after the opcode: a predicate, {@code nsw}, {@code contract}, {@code atomic} and so on
 * @param subject what an {@code alloca} allocates or a {@code getelementptr} steps over; otherwise {@code void}
 * @param operands for a call, the callee and then the arguments; for a switch, the selector and then the cases
 * @param labels a terminator's successors, the default first, or the predecessor that goes with each operand of a phi
 * @param ordering an atomic access's ordering; otherwise empty
 * @param alignment in bytes; 0 where there is none
 */
public record Instruction(
        String name,
        Type type,
        Opcode opcode,
        List<String> flags,
        Type subject,
        List<Value> operands,
        List<String> labels,
        String ordering,
        long alignment,
        @Nullable SourceLine line) {

    /** Returns an instruction with nothing but operands. */
    public static Instruction of(Opcode opcode, Type type, List<Value> operands) {
        return new Instruction("", type, opcode, List.of(), Type.VOID, operands, List.of(), "", 0, null);
    }

    public Value.Local result() {
        return new Value.Local(type, name);
    }

    public boolean hasResult() {
        return !type.equals(Type.VOID);
    }

    public Value operand(int index) {
        return operands.get(index);
    }

    /** Returns the name of the function that this calls directly, or else an empty string. */
    public String callee() {
        return opcode == Opcode.CALL && operand(0) instanceof Value.Global function ? function.name() : "";
    }

    /** Returns whether this is an {@code alloca} whose size is its type's. */
    public boolean isVariable() {
        return opcode == Opcode.ALLOCA && operands.isEmpty();
    }

    public Value argument(int index) {
        return operands.get(index + 1);
    }

    public Instruction named(String newName) {
        return new Instruction(newName, type, opcode, flags, subject, operands, labels, ordering, alignment, line);
    }

    public Instruction withFlags(List<String> newFlags) {
        return new Instruction(name, type, opcode, newFlags, subject, operands, labels, ordering, alignment, line);
    }

    public Instruction withSubject(Type newSubject) {
        return new Instruction(name, type, opcode, flags, newSubject, operands, labels, ordering, alignment, line);
    }

    public Instruction withOperands(List<Value> newOperands) {
        return new Instruction(name, type, opcode, flags, subject, newOperands, labels, ordering, alignment, line);
    }

    public Instruction withLabels(List<String> newLabels) {
        return new Instruction(name, type, opcode, flags, subject, operands, newLabels, ordering, alignment, line);
    }

    public Instruction withOrdering(String newOrdering) {
        return new Instruction(name, type, opcode, flags, subject, operands, labels, newOrdering, alignment, line);
    }

    public Instruction aligned(long bytes) {
        return new Instruction(name, type, opcode, flags, subject, operands, labels, ordering, bytes, line);
    }

    public Instruction at(@Nullable SourceLine newLine) {
        return new Instruction(name, type, opcode, flags, subject, operands, labels, ordering, alignment, newLine);
    }

    public Instruction mapOperands(UnaryOperator<Value> mapping) {
        Value[] mapped = new Value[operands.size()];
        Arrays.setAll(mapped, i -> mapping.apply(operands.get(i)));
        return withOperands(List.of(mapped));
    }

    public Instruction mapLabels(UnaryOperator<String> mapping) {
        return labels.isEmpty() ? this : withLabels(labels.stream().map(mapping).toList());
    }

    /** Returns this with other names for its result, its local operands and its labels. */
    public Instruction renamed(UnaryOperator<String> mapping) {
        return mapOperands(operand -> operand instanceof Value.Local local
                        ? new Value.Local(local.type(), mapping.apply(local.name()))
                        : operand)
                .mapLabels(mapping)
                .named(hasResult() ? mapping.apply(name) : "");
    }

    /** Returns whether the result depends on the operands alone, and computing it has no effect. */
    public boolean isPure() {
        return switch (opcode.form()) {
            case BINARY, COMPARISON, CAST, LIST -> true;
            default ->
                opcode == Opcode.GETELEMENTPTR
                        || (hasResult()
                                && callee().startsWith("llvm.")
                                && operands.stream().skip(1).noneMatch(each -> each.type() instanceof Type.Pointer));
        };
    }

    /** Returns a phi with only what it takes from some predecessors. */
    public Instruction incoming(Predicate<String> from) {
        List<Integer> kept = IntStream.range(0, labels.size())
                .filter(i -> from.test(labels.get(i)))
                .boxed()
                .toList();
        return withOperands(kept.stream().map(operands::get).toList())
                .withLabels(kept.stream().map(labels::get).toList());
    }

    /** Returns a call with one more argument. */
    public Instruction plusArgument(Value argument) {
        return withOperands(
                Stream.concat(operands.stream(), Stream.of(argument)).toList());
    }

    /** Drops the flags that make the result poison when the promise in them is broken. */
    public Instruction withoutPromises() {
        return flags.isEmpty()
                ? this
                : withFlags(flags.stream().filter(flag -> !isPromise(flag)).toList());
    }

    private static boolean isPromise(String flag) {
        return switch (flag) {
            case "nsw", "nuw", "nusw", "inbounds", "exact", "disjoint", "nneg", "samesign", "nnan", "ninf" -> true;
            default -> false;
        };
    }
}
