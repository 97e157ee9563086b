package io.github.metaljava.portable.codegen;

import io.github.metaljava.portable.ir.Block;
import io.github.metaljava.portable.ir.Builder;
import io.github.metaljava.portable.ir.Instruction;
import io.github.metaljava.portable.ir.Opcode;
import io.github.metaljava.portable.ir.SourceLine;
import io.github.metaljava.portable.ir.Type;
import io.github.metaljava.portable.ir.Value;
import io.github.metaljava.portable.kernel.Access;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The checks of one kernel. Until the last step each is a single call, which other transforms can reason about or drop,
 * and which does not break up its block.
 */
final class Guards {
    private static final String MARKER = "check";

    /** A check that no proof can drop, because its condition has an effect or can change at any time. */
    private static final String LASTING = "lasting check";

    /** Where a failing check puts its arguments after the condition. */
    private static final List<String> FIELDS =
            List.of("fault_access", "fault_region", "fault_offset", "fault_size", "fault_index", "fault_thread");

    private static final Value NONE = Value.i64(0);
    private static final Value NO_REGION = Value.i32(MemoryMap.NOWHERE);

    private final List<Access> accesses;
    private final Value thread;

    Guards(List<Access> marked, Value thread) {
        this.thread = thread;
        this.accesses = new ArrayList<>(marked);
    }

    static boolean canFail(Instruction instruction) {
        return isCheck(instruction) || instruction.callee().equals(LASTING);
    }

    static boolean isCheck(Instruction instruction) {
        return instruction.callee().equals(MARKER);
    }

    /** Returns the condition, which is a conjunction of comparisons. */
    static Value condition(Instruction check) {
        return check.argument(0);
    }

    List<Access> accesses() {
        return accesses;
    }

    /** Adds a check that these bytes lie inside the pointer's region, and that they are aligned. */
    void inBounds(Builder out, Bounds bounds, FatPointer pointer, Value size, int number, Value aligned) {
        Access access = accesses.get(number);
        long known = size.asInteger().orElse(0);
        Value passes;
        if (known > 0) {
            passes = out.compare("ult", pointer.offset(), bounds.limit(out, pointer, access.kind(), known));
        } else {
            Value length = bounds.length(out, pointer, access.kind());
            Value fits = out.and(
                    out.compare("ule", size, length),
                    out.compare("ule", pointer.offset(), out.binary(Opcode.SUB, length, size)));
            passes = out.binary(Opcode.OR, fits, out.compare("eq", size, Value.i64(0)));
        }
        Value hugeIndex = Value.i64(0);
        for (Value index : pointer.wideIndices()) {
            Value moved = out.binary(Opcode.ADD, index, Value.i64(1L << FatPointer.OFFSET_BITS));
            Value modest = out.compare("ult", moved, Value.i64(2L << FatPointer.OFFSET_BITS));
            passes = out.and(passes, modest);
            hugeIndex = out.select(modest, hugeIndex, index);
        }
        out.call(
                Type.VOID,
                MARKER,
                out.and(aligned, passes),
                Value.i32(number),
                pointer.region(),
                pointer.offset(),
                size,
                hugeIndex,
                thread);
    }

    /** Adds a check that an index lies inside its array. */
    void inArray(Builder out, FatPointer pointer, Value index, int number) {
        long elements = accesses.get(number).elements();
        long known = index.asInteger().orElse(-1);
        if (known < 0 || known >= elements) {
            Value passes = out.compare("ult", index, Value.i64(elements));
            out.call(Type.VOID, MARKER, passes, Value.i32(number), pointer.region(), index, NONE, NONE, thread);
        }
    }

    /** Adds the fault of an access that has missed a thread's variable, at this offset or index. */
    void overrun(Builder out, Value position, Value size, int number) {
        out.call(Type.VOID, MARKER, Value.of(false), Value.i32(number), NO_REGION, position, size, NONE, thread);
    }

    void trap(Builder out, @Nullable SourceLine line) {
        overrun(out, NONE, NONE, add(new Access(Access.Kind.TRAP, line)));
    }

    /** Adds a check that must be made each time. */
    void require(Builder out, Value passes, int number) {
        require(out, passes, number, NO_REGION, NONE, NONE);
    }

    void require(Builder out, Value passes, int number, Value region, Value offset, Value detail) {
        out.call(Type.VOID, LASTING, passes, Value.i32(number), region, offset, NONE, detail, thread);
    }

    int add(Access access) {
        accesses.add(access);
        return accesses.size() - 1;
    }

    /** Turns each check into a branch to one block, which records the fault and leaves the function. */
    static void expand(ThreadLoop loop) {
        List<Instruction> checks = new ArrayList<>();
        List<String> sources = new ArrayList<>();
        List<Block> body = loop.body();
        if (loop.function.instructions().noneMatch(Guards::canFail)) {
            return;
        }
        Builder fault = loop.newBlock();
        for (Block block : body) {
            List<Block> parts = loop.function.splitBefore(block, Guards::canFail);
            for (int i = 1; i < parts.size(); i++) {
                Instruction check = parts.get(i).instructions().removeFirst();
                Builder out = new Builder(loop.function, parts.get(i - 1));
                out.branch(
                        out.call(Type.I1, "llvm.expect.i1", condition(check), Value.of(true)),
                        parts.get(i),
                        fault.block());
                checks.add(check);
                sources.add(out.block().label());
            }
        }
        List<Value> details = new ArrayList<>();
        for (int field = 1; field <= FIELDS.size(); field++) {
            int argument = field;
            Value.Local detail =
                    loop.newLocal(checks.getFirst().argument(argument).type());
            fault.phi(
                    detail,
                    checks.stream().map(check -> check.argument(argument)).toList(),
                    sources);
            details.add(detail);
        }
        for (int i = 0; i < FIELDS.size(); i++) {
            fault.store(details.get(i), fault.offset(ThreadLoop.WORKER, Abi.offset(Abi.WORKER, FIELDS.get(i))));
        }
        fault.ret(Value.i32(1));
    }
}
