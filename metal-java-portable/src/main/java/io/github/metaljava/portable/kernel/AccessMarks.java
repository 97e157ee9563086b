package io.github.metaljava.portable.kernel;

import io.github.metaljava.portable.ir.Block;
import io.github.metaljava.portable.ir.Builder;
import io.github.metaljava.portable.ir.Function;
import io.github.metaljava.portable.ir.Inliner;
import io.github.metaljava.portable.ir.Instruction;
import io.github.metaljava.portable.ir.Opcode;
import io.github.metaljava.portable.ir.SourceLine;
import io.github.metaljava.portable.ir.Type;
import io.github.metaljava.portable.ir.UnderlyingObjects;
import io.github.metaljava.portable.ir.Value;
import io.github.metaljava.portable.ir.Variable;
import io.github.metaljava.portable.msl.AddressSpace;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/**
 * Puts a {@link Mark} at each access that the source makes, before any optimisation. So the checks see what the
 * optimiser will drop, and not what it will speculate.
 */
final class AccessMarks {
    /** A type may ask for more, but no instruction of an Apple GPU does. */
    private static final long MAX_ALIGNMENT = 16;

    private final Function function;
    private final Map<String, Variable> globals;
    private final List<Access> accesses;
    private final UnderlyingObjects roots;
    private final Map<Value, Instruction> definitions;
    private final LocalOffsets offsets;
    private final Subscripts subscripts;

    /** Adds what it marks to a list of accesses. */
    AccessMarks(Function function, Map<String, Variable> globals, List<Access> accesses) {
        this.function = function;
        this.globals = globals;
        this.accesses = accesses;
        function.expandConstantExpressions();
        this.roots = new UnderlyingObjects(function);
        this.definitions = function.definitions();
        this.offsets = new LocalOffsets(function, definitions, pointer -> localOf(pointer) != null);
        this.subscripts = new Subscripts(definitions);
    }

    void apply() {
        offsets.compute();
        List<Block> order = new ArrayList<>();
        for (Block block : function.blocks()) {
            Builder out = new Builder(function, block);
            for (Instruction instruction : block.drain()) {
                out.at(instruction.line());
                mark(out, instruction);
            }
            branchAtOverruns(block, order);
        }
        function.arrange(order);
    }

    private void mark(Builder out, Instruction instruction) {
        List<MemoryLocation> locations = MemoryLocation.of(instruction).stream()
                .map(each ->
                        new MemoryLocation(each.pointer(), out.resize(Opcode.ZEXT, each.size(), Type.I64), each.kind()))
                .toList();
        // ggml copies its tiles to buffers as float4 at any float's boundary, and its users run that on Apple GPUs.
        boolean copiesTile = locations.size() == 2 && isShared(locations.getFirst()) && !isShared(locations.getLast());
        long alignment = copiesTile ? 1 : Math.clamp(instruction.alignment(), 1, MAX_ALIGNMENT);
        locations.forEach(location -> check(out, location, alignment, instruction.line()));
        out.keep(instruction);
    }

    private boolean isShared(MemoryLocation location) {
        return Lockstep.isShared(roots.of(location.pointer()).orElse(location.pointer()));
    }

    /** A variable's address is never given to a mark, which would keep the variable out of registers. */
    private void check(Builder out, MemoryLocation location, long alignment, @Nullable SourceLine line) {
        Access.Local local = localOf(location.pointer());
        for (Subscripts.Subscript subscript : subscripts.leadingTo(location.pointer())) {
            int access = number(new Access(location.kind(), line, local, subscript.elements()));
            Value index = out.resize(Opcode.SEXT, subscript.index(), Type.I64);
            if (local != null) {
                overrunUnless(out, access, index, subscript.elements(), location.size());
            } else {
                Mark.SUBSCRIPT.call(out, access, location.pointer(), index);
            }
        }
        long size = location.size().asInteger().orElse(0);
        if (size > 0 && isSurelyInside(location.pointer(), 0, location, local == null ? alignment : 1, 0)) {
            return;
        }
        if (local != null && size > 0) {
            long limit = Math.max(0, local.type().size() - size + 1);
            int access = number(new Access(location.kind(), line, local, 0));
            overrunUnless(out, access, offsets.of(location.pointer()), limit, location.size());
        } else {
            int access = number(new Access(location.kind(), line, null, 0, alignment, null));
            Mark.ACCESS.call(out, access, location.pointer(), location.size());
        }
    }

    /** Leaves the condition just before the mark, where {@link #branchAtOverruns} finds it. */
    private static void overrunUnless(Builder out, int access, Value position, long limit, Value size) {
        out.compare("ult", position, Value.i64(limit));
        Mark.OVERRUN.call(out, access, position, size);
    }

    /** As a branch, the check is one that the optimiser can prove needless, and mostly does. */
    private void branchAtOverruns(Block block, List<Block> order) {
        List<Block> parts = function.splitBefore(block, Mark.OVERRUN::is);
        order.add(block);
        for (int i = 1; i < parts.size(); i++) {
            Builder missed = new Builder(function, function.addBlock());
            missed.keep(parts.get(i).instructions().removeFirst());
            missed.add(Instruction.of(Opcode.UNREACHABLE, Type.VOID, List.of()));
            Block before = parts.get(i - 1);
            new Builder(function, before)
                    .branch(before.instructions().getLast().result(), parts.get(i), missed.block());
            order.addAll(List.of(missed.block(), parts.get(i)));
        }
    }

    /** Follows constant steps, and both sides of a few choices, back to variables. */
    private boolean isSurelyInside(Value pointer, long offset, MemoryLocation location, long alignment, int choices) {
        Instruction definition = definitions.get(pointer);
        if (definition == null || !UnderlyingObjects.derives(definition)) {
            long size = location.size().asInteger().orElseThrow();
            return offset >= 0 && offset % alignment == 0 && offset <= sizeOf(pointer, location.kind()) - size;
        }
        if (definition.opcode() == Opcode.GETELEMENTPTR) {
            OptionalLong step = offsets.constantStep(definition);
            return step.isPresent()
                    && isSurelyInside(definition.operand(0), offset + step.getAsLong(), location, alignment, choices);
        }
        List<Value> sources = definition.operands().stream()
                .filter(operand -> operand.type() instanceof Type.Pointer)
                .toList();
        int made = choices + (definition.opcode() == Opcode.ADDRSPACECAST ? 0 : sources.size());
        return made <= 8
                && sources.stream().allMatch(source -> isSurelyInside(source, offset, location, alignment, made));
    }

    /** Returns how many bytes of a variable may be accessed in this way, or 0 for anything else. */
    private long sizeOf(Value root, Access.Kind kind) {
        Access.Local local = localOf(root);
        if (local != null) {
            return local.type().size();
        }
        Variable variable = root instanceof Value.Global global ? globals.get(global.name()) : null;
        boolean allowed = variable != null
                && !kind.isAtomic()
                && (!kind.writes() || AddressSpace.of(variable.addressSpace()) == AddressSpace.THREADGROUP);
        return variable != null && allowed ? variable.type().size() : 0;
    }

    private Access.@Nullable Local localOf(Value pointer) {
        Instruction root = roots.of(pointer).map(definitions::get).orElse(null);
        return root != null && root.opcode() == Opcode.ALLOCA
                ? new Access.Local(Inliner.sourceName(root.result()), root.subject())
                : null;
    }

    private int number(Access access) {
        accesses.add(access);
        return accesses.size() - 1;
    }
}
