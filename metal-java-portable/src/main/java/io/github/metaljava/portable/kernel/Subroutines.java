package io.github.metaljava.portable.kernel;

import io.github.metaljava.portable.ir.Block;
import io.github.metaljava.portable.ir.Builder;
import io.github.metaljava.portable.ir.Function;
import io.github.metaljava.portable.ir.Inliner;
import io.github.metaljava.portable.ir.Instruction;
import io.github.metaljava.portable.ir.Opcode;
import io.github.metaljava.portable.ir.Type;
import io.github.metaljava.portable.ir.Value;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.UnaryOperator;

/**
 * Copies a root and its subroutines side by side into one function, where they follow a calling convention: arguments
 * and results travel in a few variables, the registers. The jumps of calls and returns are left to {@link CallStack}.
 */
final class Subroutines {
    /** Holds the number of the segment that runs next. */
    static final Register NEXT = new Register("next", Type.I32);

    /** Holds where in the stack the frame of that segment starts. */
    static final Register BASE = new Register("base", Type.I32);

    /** Holds what a subroutine must put into {@link #NEXT} as it returns. */
    static final Register RETURN_NEXT = new Register("return next", Type.I32);

    /** Holds what a subroutine must put into {@link #BASE} as it returns. */
    static final Register RETURN_BASE = new Register("return base", Type.I32);

    final Function merged;

    /** Comes before all the other blocks, and has no end yet. */
    final Builder prologue;

    /** The blocks of each function in their order, the root's first. */
    final List<List<Block>> bodies = new ArrayList<>();

    /** By the block that makes the call. That block ends with a jump to where it goes on afterwards. */
    final Map<Block, Instruction> calls = new HashMap<>();

    private final Map<String, Function> subroutines = new LinkedHashMap<>();
    private final Map<String, Block> entries = new HashMap<>();
    private final Map<Register, Value> registers = new HashMap<>();

    /** All calls share the registers, so that few values live across the dispatch loop. */
    record Register(String role, Type type) {}

    Subroutines(Function root, List<Function> called) {
        this.merged = root.emptyCopy(root.name(), root.returnType(), root.parameters());
        this.prologue = new Builder(merged, merged.addBlock());
        called.forEach(each -> subroutines.put(each.name(), each));
        copy(root, UnaryOperator.identity(), new Builder(merged, merged.addBlock()), Map.of());
        called.forEach(this::copySubroutine);
    }

    Value variable(Register register) {
        return registers.computeIfAbsent(register, _ -> prologue.alloca(register.type(), 16));
    }

    Value read(Builder out, Register register) {
        return out.load(register.type(), variable(register));
    }

    Block entryOf(Instruction call) {
        return Objects.requireNonNull(entries.get(call.callee()));
    }

    private static Register argument(Function callee, int position) {
        Function.Parameter parameter = callee.parameters().get(position);
        return new Register(
                "argument " + position,
                Objects.requireNonNullElse(parameter.copied(), parameter.value().type()));
    }

    private void copySubroutine(Function subroutine) {
        String suffix = "." + bodies.size();
        Builder entry = new Builder(merged, merged.addBlock());
        entries.put(subroutine.name(), entry.block());
        for (int i = 0; i < subroutine.parameters().size(); i++) {
            Function.Parameter parameter = subroutine.parameters().get(i);
            Register register = argument(subroutine, i);
            Value.Local value =
                    new Value.Local(parameter.value().type(), parameter.value().name() + suffix);
            if (parameter.copied() == null) {
                entry.load(value, variable(register));
            } else {
                entry.keep(Instruction.of(Opcode.ALLOCA, Type.PTR, List.of())
                        .withSubject(register.type())
                        .aligned(16)
                        .named(value.name()));
                entry.copy(register.type(), value, variable(register));
            }
        }
        Map<Register, Value> restored = new LinkedHashMap<>();
        restored.put(NEXT, read(entry, RETURN_NEXT));
        restored.put(BASE, read(entry, RETURN_BASE));
        copy(subroutine, name -> name + suffix, entry, restored);
    }

    private void copy(Function function, UnaryOperator<String> renamed, Builder entry, Map<Register, Value> restored) {
        List<Block> copies = new ArrayList<>();
        for (Block block : function.blocks()) {
            Builder out = new Builder(merged, merged.addBlock(renamed.apply(block.label())));
            copies.add(out.block());
            for (Instruction original : block.instructions()) {
                Instruction instruction = original.renamed(renamed);
                if (instruction.opcode() == Opcode.RET && !restored.isEmpty()) {
                    instruction.operands().forEach(result -> out.store(result, variable(result(result.type()))));
                    restored.forEach((register, value) -> out.store(value, variable(register)));
                    out.ret();
                } else if (!SyncPoints.showsLoop(instruction)) {
                    out.keep(instruction);
                }
            }
        }
        entry.jump(copies.getFirst());
        List<Block> body = new ArrayList<>(List.of(entry.block()));
        copies.forEach(block -> body.addAll(splitAtCalls(block)));
        bodies.add(body);
    }

    private static Register result(Type type) {
        return new Register("result", type);
    }

    /** Goes backwards, so that no instruction is moved twice. */
    private List<Block> splitAtCalls(Block block) {
        List<Block> parts = new ArrayList<>();
        for (int i = block.instructions().size() - 1; i >= 0; i--) {
            Instruction call = block.instructions().get(i);
            Function callee = subroutines.get(call.callee());
            if (callee != null && Inliner.fits(call, callee)) {
                Builder after = new Builder(merged, merged.split(block, i));
                List<Instruction> rest = after.block().drain();
                if (call.hasResult()) {
                    after.load(call.result(), variable(result(call.type())));
                }
                rest.stream().skip(1).forEach(after::keep);
                Builder calling = new Builder(merged, merged.addBlock());
                new Builder(merged, block).jump(calling.block());
                pass(calling, call, callee);
                calling.jump(after.block());
                calls.put(calling.block(), call);
                parts.addAll(List.of(after.block(), calling.block()));
            }
        }
        parts.add(block);
        return parts.reversed();
    }

    private void pass(Builder out, Instruction call, Function callee) {
        out.at(call.line());
        for (int i = 0; i < callee.parameters().size(); i++) {
            Register register = argument(callee, i);
            if (callee.parameters().get(i).copied() == null) {
                out.store(call.argument(i), variable(register));
            } else {
                out.copy(register.type(), variable(register), call.argument(i));
            }
        }
    }
}
