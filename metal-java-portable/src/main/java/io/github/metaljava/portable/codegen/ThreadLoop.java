package io.github.metaljava.portable.codegen;

import io.github.metaljava.portable.ir.Block;
import io.github.metaljava.portable.ir.Builder;
import io.github.metaljava.portable.ir.Function;
import io.github.metaljava.portable.ir.Mem2Reg;
import io.github.metaljava.portable.ir.Opcode;
import io.github.metaljava.portable.ir.Type;
import io.github.metaljava.portable.ir.Value;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The function that is being generated, which runs a kernel's body for several threads, and returns 1 after a fault.
 *
 * <pre>
 * uniform:  what is the same for all of the threads
 * header:   what each thread needs, such as its position
 *           the body
 * latch:    back to the header, or return 0
 * </pre>
 */
final class ThreadLoop {
    static final Value.Local DISPATCH = new Value.Local(Type.PTR, "#dispatch");
    static final Value.Local WORKER = new Value.Local(Type.PTR, "#worker");
    static final Value.Local THREADGROUP = new Value.Local(Type.PTR, "#threadgroup");
    static final Value.Local FRAMES = new Value.Local(Type.PTR, "#frames");

    /** The scheduler's three arguments, whose meaning depends on the kind of loop. */
    static final List<Value.Local> ARGUMENTS = List.of(
            new Value.Local(Type.I32, "#first"),
            new Value.Local(Type.I32, "#second"),
            new Value.Local(Type.I32, "#third"));

    final Function function;
    final Builder uniform;
    final Builder header;
    final Builder latch;

    /** The address of the number that tells loops to give up. */
    final Value stop;

    /** Whether the kernel asks for a thread's y or z. Its rows are then likely to be short. */
    final boolean hasRows;

    /** Whether the sanitizer instruments the body. It counts on threads that run one at a time, in order. */
    final boolean sanitized;

    /** The values that hold where each bound buffer starts. */
    final Set<Value> bufferStarts = new HashSet<>();

    /** How many of the worker's prefetch slots {@link Prefetches} has taken. */
    int prefetchSlots;

    private @Nullable Value scratch;

    /** The thread that the loop is at: its index in the group, its three coordinates, and its private memory. */
    record Current(Value index, List<Value> coordinates, Value frame) {}

    /** Takes over the blocks of a kernel, whose returns now lead to the next thread. */
    ThreadLoop(Function kernel, List<Block> body, boolean sanitized) {
        this.sanitized = sanitized;
        function = kernel.emptyCopy(
                Abi.ENTRY,
                Type.I32,
                List.of(
                        new Function.Parameter(DISPATCH, "noalias"),
                        new Function.Parameter(WORKER, "noalias"),
                        new Function.Parameter(THREADGROUP, "noalias"),
                        new Function.Parameter(FRAMES, "noalias"),
                        new Function.Parameter(ARGUMENTS.get(0), ""),
                        new Function.Parameter(ARGUMENTS.get(1), ""),
                        new Function.Parameter(ARGUMENTS.get(2), "")));
        hasRows = kernel.instructions().anyMatch(Positions::asksForRow);
        uniform = newBlock();
        header = newBlock();
        latch = newBlock();
        stop = uniform.offset(DISPATCH, Abi.offset(Abi.DISPATCH, "stop"));
        for (Block block : body) {
            Builder copy = new Builder(function, function.addBlock(block.label()));
            block.instructions().stream()
                    .filter(each -> each.opcode() != Opcode.RET)
                    .forEach(copy::keep);
            if (block.instructions().getLast().opcode() == Opcode.RET) {
                copy.jump(latch.block());
            }
        }
    }

    Builder newBlock() {
        return new Builder(function, function.addBlock());
    }

    /** Returns the kernel's own blocks, the first one first, and any that have been added since. */
    List<Block> body() {
        List<Block> all = function.blocks();
        return all.subList(3, all.size());
    }

    Value.Local newLocal(Type type) {
        return new Value.Local(type, function.freshName());
    }

    /** Returns the one place on the stack that all loops share, and for which they all ask the same size. */
    Value scratch(long bytes) {
        if (scratch == null) {
            scratch = uniform.alloca(new Type.Array(bytes, Type.I8), 64);
        }
        return scratch;
    }

    /** Makes values of the variables that a transform has added to the body, and returns whether none is left. */
    boolean promoteVariables() {
        uniform.jump(header.block());
        header.jump(body().getFirst());
        Mem2Reg.apply(function);
        uniform.block().instructions().removeLast();
        header.block().instructions().removeLast();
        return uniform.block().instructions().stream().noneMatch(each -> each.opcode() == Opcode.ALLOCA);
    }

    /** Ends the latch with a conditional branch back to the header. */
    void repeatWhile(Value condition) {
        Builder done = newBlock();
        done.ret(Value.i32(0));
        latch.branch(condition, header.block(), done.block());
    }

    /** Loads an element of an array in the dispatch, once for all threads. */
    Value fromDispatch(Type type, String field, int element) {
        return uniform.load(type, uniform.offset(DISPATCH, Abi.offset(Abi.DISPATCH, field) + element * type.size()));
    }

    Value fromWorker(String field, int element) {
        return uniform.load(Type.I32, workerField(uniform, field, Value.i32(element)));
    }

    /** Returns the address of an element of an array of 32-bit numbers in the worker. */
    static Value workerField(Builder out, String field, Value element) {
        Value bytes = out.binary(Opcode.MUL, out.cast(Opcode.ZEXT, element, Type.I64), Value.i64(Integer.BYTES));
        return out.offset(out.offset(WORKER, Abi.offset(Abi.WORKER, field)), bytes);
    }
}
