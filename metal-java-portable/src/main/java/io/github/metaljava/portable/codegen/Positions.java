package io.github.metaljava.portable.codegen;

import io.github.metaljava.portable.ir.Block;
import io.github.metaljava.portable.ir.Builder;
import io.github.metaljava.portable.ir.Instruction;
import io.github.metaljava.portable.ir.Opcode;
import io.github.metaljava.portable.ir.Type;
import io.github.metaljava.portable.ir.Value;
import io.github.metaljava.portable.msl.ThreadAttribute;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;

/** Replaces a kernel's questions about its position with values that are computed before its body. */
final class Positions {
    private static final int QUAD = 4;

    private final ThreadLoop loop;
    private final ThreadLoop.Current thread;

    Positions(ThreadLoop loop, ThreadLoop.Current thread) {
        this.loop = loop;
        this.thread = thread;
    }

    /** Returns whether an instruction asks for the thread's y or z. */
    static boolean asksForRow(Instruction instruction) {
        ThreadAttribute asked =
                ThreadAttribute.ofIntrinsic(instruction.callee()).orElse(null);
        return (asked == ThreadAttribute.THREAD_POSITION_IN_GRID
                        || asked == ThreadAttribute.THREAD_POSITION_IN_THREADGROUP)
                && instruction.argument(0).asInteger().orElse(0) > 0;
    }

    /** Returns whether an instruction asks for anything that depends on which group the thread is in. */
    static boolean asksAboutGroup(Instruction instruction) {
        return ThreadAttribute.ofIntrinsic(instruction.callee())
                .filter(asked ->
                        asked != ThreadAttribute.THREAD_POSITION_IN_GRID && asked != ThreadAttribute.THREADS_PER_GRID)
                .isPresent();
    }

    void lower() {
        Map<Value, Value> answers = new HashMap<>();
        for (Block block : loop.body()) {
            for (Instruction instruction : block.drain()) {
                Optional<ThreadAttribute> attribute = ThreadAttribute.ofIntrinsic(instruction.callee());
                if (attribute.isPresent()) {
                    int axis = Math.clamp(instruction.argument(0).asInteger().orElse(0), 0, 2);
                    answers.put(instruction.result(), valueOf(attribute.get(), axis));
                } else {
                    block.instructions().add(instruction);
                }
            }
        }
        loop.function.substitute(answers);
    }

    private Value valueOf(ThreadAttribute attribute, int axis) {
        return switch (attribute) {
            case THREAD_POSITION_IN_GRID -> {
                Value origin = loop.uniform.binary(Opcode.MUL, loop.fromWorker("position", axis), fullSize(axis));
                yield loop.header.binary(
                        Opcode.ADD, origin, thread.coordinates().get(axis), "nuw");
            }
            case THREAD_POSITION_IN_THREADGROUP -> thread.coordinates().get(axis);
            case THREADGROUP_POSITION_IN_GRID -> loop.fromWorker("position", axis);
            case THREADS_PER_GRID -> loop.fromDispatch(Type.I32, "grid_threads", axis);
            case THREADS_PER_THREADGROUP -> size(axis);
            case DISPATCH_THREADS_PER_THREADGROUP -> fullSize(axis);
            case THREADGROUPS_PER_GRID -> loop.fromDispatch(Type.I32, "grid_groups", axis);
            case THREAD_INDEX_IN_THREADGROUP -> thread.index();
            case THREAD_INDEX_IN_SIMDGROUP -> ofIndex(Opcode.UREM, Abi.SIMD_WIDTH);
            case THREAD_INDEX_IN_QUADGROUP -> ofIndex(Opcode.UREM, QUAD);
            case SIMDGROUP_INDEX_IN_THREADGROUP -> ofIndex(Opcode.UDIV, Abi.SIMD_WIDTH);
            case QUADGROUP_INDEX_IN_THREADGROUP -> ofIndex(Opcode.UDIV, QUAD);
            case SIMDGROUPS_PER_THREADGROUP -> parts(size(0), size(1), size(2), Abi.SIMD_WIDTH);
            case QUADGROUPS_PER_THREADGROUP -> parts(size(0), size(1), size(2), QUAD);
            case DISPATCH_SIMDGROUPS_PER_THREADGROUP -> parts(fullSize(0), fullSize(1), fullSize(2), Abi.SIMD_WIDTH);
            case DISPATCH_QUADGROUPS_PER_THREADGROUP -> parts(fullSize(0), fullSize(1), fullSize(2), QUAD);
            case THREADS_PER_SIMDGROUP, THREAD_EXECUTION_WIDTH -> Value.i32(Abi.SIMD_WIDTH);
        };
    }

    private Value size(int axis) {
        return loop.fromWorker("size", axis);
    }

    private Value fullSize(int axis) {
        return loop.fromDispatch(Type.I32, "group_size", axis);
    }

    private Value ofIndex(Opcode opcode, int width) {
        return loop.header.binary(opcode, thread.index(), Value.i32(width));
    }

    private Value parts(Value x, Value y, Value z, int width) {
        Builder out = loop.uniform;
        Value threads = out.binary(Opcode.MUL, out.binary(Opcode.MUL, x, y), z);
        return out.binary(Opcode.UDIV, out.binary(Opcode.ADD, threads, Value.i32(width - 1)), Value.i32(width));
    }
}
