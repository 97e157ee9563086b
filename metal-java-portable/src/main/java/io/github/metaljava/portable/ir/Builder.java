package io.github.metaljava.portable.ir;

import java.util.ArrayList;
import java.util.List;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/** Appends instructions to a block. */
public final class Builder {
    private final Function function;
    private final Block block;
    private @Nullable SourceLine line;

    public Builder(Function function, Block block) {
        this.function = function;
        this.block = block;
    }

    public Block block() {
        return block;
    }

    /** Sets the source line of the instructions that follow. */
    public void at(@Nullable SourceLine newLine) {
        line = newLine;
    }

    /** Appends an instruction under the name that it has. */
    public void keep(Instruction instruction) {
        block.instructions().add(instruction);
    }

    /** Appends an instruction under a new name. */
    public Value add(Instruction instruction) {
        Instruction named = instruction
                .named(instruction.hasResult() ? function.freshName() : "")
                .at(line);
        keep(named);
        return named.result();
    }

    public Value binary(Opcode opcode, Value left, Value right, String... flags) {
        return add(Instruction.of(opcode, left.type(), List.of(left, right)).withFlags(List.of(flags)));
    }

    public Value and(Value left, Value right) {
        return left.equals(Value.of(true)) ? right : binary(Opcode.AND, left, right);
    }

    /** Adds two 64-bit numbers, at once if both are known. */
    public Value sum(Value left, Value right) {
        OptionalLong first = left.asInteger();
        OptionalLong second = right.asInteger();
        if (first.isPresent() && second.isPresent()) {
            return Value.i64(first.getAsLong() + second.getAsLong());
        }
        return first.orElse(1) == 0 ? right : second.orElse(1) == 0 ? left : binary(Opcode.ADD, left, right);
    }

    public Value compare(String predicate, Value left, Value right) {
        return add(Instruction.of(Opcode.ICMP, InstructionParser.comparisonType(left.type()), List.of(left, right))
                .withFlags(List.of(predicate)));
    }

    public Value select(Value condition, Value whenTrue, Value whenFalse) {
        return add(Instruction.of(Opcode.SELECT, whenTrue.type(), List.of(condition, whenTrue, whenFalse)));
    }

    public Value cast(Opcode opcode, Value value, Type type) {
        return value.type().equals(type) ? value : add(Instruction.of(opcode, type, List.of(value)));
    }

    /** Truncates an integer, or widens it with the given opcode. */
    public Value resize(Opcode extension, Value value, Type.Primitive type) {
        return cast(((Type.Primitive) value.type()).bits() > type.bits() ? Opcode.TRUNC : extension, value, type);
    }

    public Value alloca(Type type, long alignment) {
        return add(Instruction.of(Opcode.ALLOCA, Type.PTR, List.of())
                .withSubject(type)
                .aligned(alignment));
    }

    /** Returns an address this many bytes further on. */
    public Value offset(Value pointer, Value bytes) {
        return add(Instruction.of(Opcode.GETELEMENTPTR, pointer.type(), List.of(pointer, bytes))
                .withSubject(Type.I8));
    }

    public Value offset(Value pointer, long bytes) {
        return offset(pointer, Value.i64(bytes));
    }

    public Value load(Type type, Value pointer) {
        return add(Instruction.of(Opcode.LOAD, type, List.of(pointer)).aligned(1));
    }

    /** Loads a value that already has a name. */
    public void load(Value.Local result, Value pointer) {
        keep(Instruction.of(Opcode.LOAD, result.type(), List.of(pointer))
                .aligned(1)
                .named(result.name()));
    }

    public void store(Value value, Value pointer) {
        add(Instruction.of(Opcode.STORE, Type.VOID, List.of(value, pointer)).aligned(1));
    }

    /** Copies an object of some type from one of the thread's variables to another. */
    public void copy(Type type, Value target, Value source) {
        call(Type.VOID, "llvm.memcpy.p0.p0.i64", target, source, Value.i64(type.size()), Value.of(false));
    }

    public Value call(Type type, String callee, Value... arguments) {
        List<Value> operands = new ArrayList<>();
        operands.add(new Value.Global(Type.PTR, callee));
        operands.addAll(List.of(arguments));
        return add(Instruction.of(Opcode.CALL, type, operands));
    }

    public void phi(Value.Local result, List<Value> values, List<String> predecessors) {
        keep(Instruction.of(Opcode.PHI, result.type(), values)
                .withLabels(predecessors)
                .named(result.name()));
    }

    public void jump(Block target) {
        add(Instruction.of(Opcode.BR, Type.VOID, List.of()).withLabels(List.of(target.label())));
    }

    public void branch(Value condition, Block whenTrue, Block whenFalse) {
        add(Instruction.of(Opcode.BR, Type.VOID, List.of(condition))
                .withLabels(List.of(whenTrue.label(), whenFalse.label())));
    }

    /** Ends the block at a point that no thread may get past. */
    public void trap() {
        call(Type.VOID, "llvm.trap");
        add(Instruction.of(Opcode.UNREACHABLE, Type.VOID, List.of()));
    }

    public void ret(Value... value) {
        add(Instruction.of(Opcode.RET, Type.VOID, List.of(value)));
    }
}
