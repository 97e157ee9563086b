package io.github.metaljava.portable.ptx;

import io.github.metaljava.portable.ir.Block;
import io.github.metaljava.portable.ir.Builder;
import io.github.metaljava.portable.ir.Function;
import io.github.metaljava.portable.ir.Instruction;
import io.github.metaljava.portable.ir.Opcode;
import io.github.metaljava.portable.ir.Type;
import io.github.metaljava.portable.ir.Value;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** Respells the instructions that the NVPTX back end would refuse, or would make slow code of. */
final class Instructions {
    private static final long LONGEST_UNROLLED_COPY = 256;
    private static final long WIDEST_ACCESS = 16;

    /** The GPU's conversions saturate by themselves. */
    private static final Map<String, String> CONVERSIONS =
            Map.of("llvm.fptosi.sat.i32.f32", "llvm.nvvm.f2i.rz", "llvm.fptoui.sat.i32.f32", "llvm.nvvm.f2ui.rz");

    private Instructions() {}

    static void respell(Function function, Map<String, String> maths) {
        function.expandConstantExpressions();
        for (Block block : function.blocks()) {
            Builder out = new Builder(function, block);
            for (Instruction instruction : block.drain()) {
                String callee = instruction.callee();
                String replacement = maths.getOrDefault(callee, CONVERSIONS.get(callee));
                if (replacement != null) {
                    out.keep(call(instruction, replacement));
                } else if (isShortCopy(instruction)) {
                    copy(out, instruction);
                } else if (instruction.opcode() == Opcode.ADDRSPACECAST) {
                    // The GPU converts only to and from generic addresses.
                    Value generic = out.cast(Opcode.ADDRSPACECAST, instruction.operand(0), Type.PTR);
                    out.keep(
                            instruction.type().equals(Type.PTR)
                                    ? withoutChange(instruction, generic)
                                    : instruction.withOperands(List.of(generic)));
                } else {
                    out.keep(instruction.ordering().isEmpty() ? instruction : atomic(out, instruction));
                }
            }
        }
    }

    private static Instruction withoutChange(Instruction former, Value pointer) {
        return Instruction.of(Opcode.BITCAST, former.type(), List.of(pointer)).named(former.name());
    }

    /** Returns a call of another function, which takes some further arguments first. */
    static Instruction call(Instruction former, String callee, Value... first) {
        List<Value> operands = new ArrayList<>(List.of(new Value.Global(Type.PTR, callee)));
        operands.addAll(List.of(first));
        operands.addAll(former.operands().subList(1, former.operands().size()));
        return former.withOperands(operands);
    }

    /** Being volatile would hide the address space. There is an instruction to add floats, but none to subtract. */
    private static Instruction atomic(Builder out, Instruction access) {
        List<String> flags = new ArrayList<>(access.flags());
        flags.remove("volatile");
        if (!flags.remove("fsub")) {
            return access.withFlags(flags);
        }
        Value negated = out.add(Instruction.of(Opcode.FNEG, access.type(), List.of(access.operand(1))));
        return access.withFlags(List.of("fadd")).withOperands(List.of(access.operand(0), negated));
    }

    private static boolean isShortCopy(Instruction call) {
        if (!call.callee().startsWith("llvm.memcpy.") && !call.callee().startsWith("llvm.memmove.")) {
            return false;
        }
        long size = call.argument(2).asInteger().orElse(-1);
        return size >= 0 && size <= LONGEST_UNROLLED_COPY && call.argument(3).equals(Value.of(false));
    }

    /** The back end would move at most 8 bytes at a time. All is read first, since the two sides may overlap. */
    private static void copy(Builder out, Instruction call) {
        long size = call.argument(2).asInteger().orElseThrow();
        List<Instruction> stores = new ArrayList<>();
        long width = Math.clamp(call.alignment(), 1, WIDEST_ACCESS);
        for (long done = 0; done < size; done += width) {
            width = Math.min(width, Long.highestOneBit(size - done));
            Type type = width > Integer.BYTES
                    ? new Type.Vector((int) width / Integer.BYTES, Type.I32)
                    : Type.integer((int) width * Byte.SIZE);
            Value piece = out.add(Instruction.of(Opcode.LOAD, type, List.of(out.offset(call.argument(1), done)))
                    .aligned(width));
            stores.add(Instruction.of(Opcode.STORE, Type.VOID, List.of(piece, out.offset(call.argument(0), done)))
                    .aligned(width));
        }
        stores.forEach(out::add);
    }
}
