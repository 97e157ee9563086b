package io.github.metaljava.portable.codegen;

import io.github.metaljava.portable.ir.Block;
import io.github.metaljava.portable.ir.Builder;
import io.github.metaljava.portable.ir.ControlFlow;
import io.github.metaljava.portable.ir.Function;
import io.github.metaljava.portable.ir.Instruction;
import io.github.metaljava.portable.ir.Opcode;
import io.github.metaljava.portable.ir.Type;
import io.github.metaljava.portable.ir.Value;
import io.github.metaljava.portable.kernel.Access;
import io.github.metaljava.portable.kernel.MemoryLocation;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;

/** The work of one thread, once its pointers have become addresses and bounds checks. The sanitizer instruments this. */
public final class LoweredKernel {
    private final ThreadLoop loop;
    private final Value thread;
    private final MemoryMap memory;
    private final Guards guards;
    private final Map<Value, Pointee> pointees;

    /**
     * What an address points to.
     *
     * @param candidates the values that the region can have. The one after the last region stands for any buffer
     */
    public record Pointee(BitSet candidates, Value region, Value offset, long alignment) {}

    /** Some bytes of the kernel's memory that an instruction reads or writes. */
    public record Touch(Value address, Value size, Access.Kind kind, Pointee pointee) {}

    LoweredKernel(ThreadLoop loop, Value thread, MemoryMap memory, Guards guards, Map<Value, Pointee> pointees) {
        this.loop = loop;
        this.thread = thread;
        this.memory = memory;
        this.guards = guards;
        this.pointees = pointees;
    }

    public Function function() {
        return loop.function;
    }

    public ControlFlow flow() {
        return new ControlFlow(loop.function, loop.body().getFirst());
    }

    /** Returns the block to which a thread jumps when it is done. */
    public Block exit() {
        return loop.latch.block();
    }

    /** Returns where to write what is the same for all threads. */
    public Builder uniform() {
        return loop.uniform;
    }

    public List<Region> regions() {
        return memory.regions();
    }

    /** Returns whether any region that a pointer may belong to passes a test. An unknown buffer counts as nowhere. */
    public boolean mayBe(Pointee pointee, Predicate<Region> test) {
        return pointee.candidates().stream().anyMatch(each -> test.test(region(each)));
    }

    public Region region(int number) {
        return regions().get(number < regions().size() ? number : MemoryMap.NOWHERE);
    }

    /** Writes the code that chooses a value by the region that a pointer has as the kernel runs. */
    public Value byRegion(Builder out, Pointee pointee, java.util.function.Function<Region, Value> values) {
        int[] candidates = pointee.candidates().stream().toArray();
        Value otherwise = values.apply(region(candidates[candidates.length - 1]));
        Value chosen = otherwise;
        for (int i = 0; i < candidates.length - 1; i++) {
            Value value = values.apply(region(candidates[i]));
            if (!value.equals(otherwise)) {
                chosen = out.select(out.compare("eq", pointee.region(), Value.i32(candidates[i])), value, chosen);
            }
        }
        return chosen;
    }

    /** Returns the source of a copy before its target. Loads from the device's own tables are left out. */
    public List<Touch> touches(Instruction instruction) {
        return MemoryLocation.of(instruction).stream()
                .flatMap(each -> Optional.ofNullable(pointees.get(each.pointer()))
                        .map(pointee -> new Touch(each.pointer(), each.size(), each.kind(), pointee))
                        .stream())
                .toList();
    }

    /** Returns the condition of a bounds check, and nothing for any other instruction. */
    public static Optional<Value> checkedCondition(Instruction instruction) {
        return Guards.isCheck(instruction) ? Optional.of(Guards.condition(instruction)) : Optional.empty();
    }

    /** Makes room for a copy of each thread's variables, and returns how far after them it lies. */
    public long reserveShadowFrame() {
        return memory.reserveInFrame(new Type.Array(memory.frameBytes() / 16, new Type.Vector(16, Type.I8)));
    }

    /** Returns the number by which a fault names a place. Numbers ascend. */
    public int number(Access access) {
        return guards.add(access);
    }

    /** Adds a check, whose failure ends the dispatch with a fault that has this detail as its index. */
    public void require(Builder out, Value passes, int access, Value region, Value offset, Value detail) {
        guards.require(out, passes, access, region, offset, detail);
    }

    /** Adds a check whose failure lets the group go on until its next barrier. See {@code scheduler.c}. */
    public void defer(Builder out, Value passes, int access, Value detail) {
        Value field = out.offset(ThreadLoop.WORKER, Abi.offset(Abi.WORKER, "deferred"));
        Value earlier = out.load(Type.I64, field);
        Value who = out.binary(Opcode.SHL, out.cast(Opcode.ZEXT, thread, Type.I64), Value.i64(48));
        Value fault = out.sum(out.sum(who, Value.i64((long) access << 24 | Long.MIN_VALUE)), detail);
        Value keeps = out.binary(Opcode.OR, passes, out.compare("ne", earlier, Value.i64(0)));
        out.store(out.select(keeps, earlier, fault), field);
    }

    /** Loads an element of one of the dispatch's arrays of 64-bit numbers. */
    public Value fromDispatch(String field, int element) {
        return loop.fromDispatch(Type.I64, field, element);
    }

    /** Returns the address of this thread's element of one of the worker's arrays. */
    public Value ownField(Builder out, String field) {
        return ThreadLoop.workerField(out, field, thread);
    }

    /** Calls a function that the worker points to, with the worker, the thread and these arguments. */
    public Value callRuntime(Builder out, String field, Value... arguments) {
        Value function = out.load(Type.PTR, out.offset(ThreadLoop.WORKER, Abi.offset(Abi.WORKER, field)));
        List<Value> operands = new ArrayList<>(List.of(function, ThreadLoop.WORKER, thread));
        operands.addAll(List.of(arguments));
        return out.add(Instruction.of(Opcode.CALL, Type.I32, operands));
    }
}
