package io.github.metaljava.portable.kernel;

import io.github.metaljava.portable.ir.Block;
import io.github.metaljava.portable.ir.Builder;
import io.github.metaljava.portable.ir.ControlFlow;
import io.github.metaljava.portable.ir.Function;
import io.github.metaljava.portable.ir.Instruction;
import io.github.metaljava.portable.ir.Opcode;
import io.github.metaljava.portable.ir.Type;
import io.github.metaljava.portable.ir.UnderlyingObjects;
import io.github.metaljava.portable.ir.Value;
import io.github.metaljava.portable.msl.AddressSpace;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * Makes the lanes of a SIMD group wait for each other between a read and a write of the same threadgroup variable, in
 * either order, and before some lanes overwrite what the others wrote. Without a barrier that is a race, but a GPU runs the lanes in lockstep, and production kernels count on
 * it.
 */
final class Lockstep {
    private static final Value ANY = Value.zero(Type.PTR);

    private static final long MAX_COPY_BYTES = 256;

    private final Function function;
    private final Target target;
    private final UnderlyingObjects roots;

    /** An access to a variable or a parameter since the lanes were last synchronised. */
    private record Pending(Value root, boolean writes, boolean conditional) {
        boolean conflictsWith(Pending other) {
            boolean overwrites = writes && conditional && !other.conditional;
            return (writes != other.writes || overwrites)
                    && (root.equals(other.root) || root.equals(ANY) || other.root.equals(ANY));
        }
    }

    Lockstep(Function function, Target target) {
        this.target = target;
        this.function = function;
        this.roots = new UnderlyingObjects(function);
    }

    void apply() {
        splitCopies();
        ControlFlow flow = function.flow();
        Map<Block, Set<Pending>> atStart = new HashMap<>();
        for (boolean grew = true; grew; ) {
            grew = false;
            for (Block block : flow.reversePostOrder()) {
                Set<Pending> pending = new HashSet<>(atStart.getOrDefault(block, Set.of()));
                boolean conditional = isConditional(flow, block);
                block.instructions().forEach(each -> advance(pending, each, conditional));
                for (Block next : flow.successors(block)) {
                    grew |= atStart.computeIfAbsent(next, _ -> new HashSet<>()).addAll(pending);
                }
            }
        }
        for (Block block : flow.reversePostOrder()) {
            Set<Pending> pending = new HashSet<>(atStart.getOrDefault(block, Set.of()));
            boolean conditional = isConditional(flow, block);
            Builder out = new Builder(function, block);
            for (Instruction instruction : block.drain()) {
                if (advance(pending, instruction, conditional)) {
                    out.at(instruction.line());
                    addWait(out);
                }
                out.keep(instruction);
            }
        }
    }

    /** A copy within threadgroup memory goes through a variable, so that the lanes can wait in between. */
    private void splitCopies() {
        Builder variables = new Builder(function, function.addBlock());
        function.remove(variables.block());
        for (Block block : function.blocks()) {
            Builder out = new Builder(function, block);
            for (Instruction each : block.drain()) {
                List<MemoryLocation> ends = MemoryLocation.of(each);
                if (ends.size() == 2
                        && ends.stream()
                                .allMatch(
                                        end -> isShared(roots.of(end.pointer()).orElse(end.pointer())))
                        && each.argument(2).asInteger().orElse(Long.MAX_VALUE) <= MAX_COPY_BYTES) {
                    Value size = each.argument(2);
                    Value held =
                            variables.alloca(new Type.Array(size.asInteger().orElseThrow(), Type.I8), 16);
                    out.keep(copy(each, held, each.argument(1)));
                    out.keep(copy(each, each.argument(0), held));
                } else {
                    out.keep(each);
                }
            }
        }
        function.blocks().getFirst().instructions().addAll(0, variables.block().instructions());
    }

    private static Instruction copy(Instruction original, Value target, Value source) {
        String name = "llvm.memcpy.p%s.p%s.%s"
                .formatted(
                        ((Type.Pointer) target.type()).addressSpace(),
                        ((Type.Pointer) source.type()).addressSpace(),
                        original.argument(2).type());
        return original.withOperands(
                List.of(new Value.Global(Type.PTR, name), target, source, original.argument(2), original.argument(3)));
    }

    /** To wait between any two writes would slow each copy of a tile, so only one under a new condition waits. */
    private static boolean isConditional(ControlFlow flow, Block block) {
        List<Block> before = flow.predecessors(block);
        return before.size() == 1 && flow.successors(before.getFirst()).size() > 1;
    }

    private void addWait(Builder out) {
        if (target.replaced().containsKey(Target.IN_STEP)) {
            out.call(Type.VOID, Target.IN_STEP);
        } else {
            out.call(Type.I32, Intrinsics.SIMD, Value.i32(SyncPoints.WAIT), Value.i32(0), Value.i32(0));
        }
    }

    /** Takes note of an instruction, and returns whether the lanes must be synchronised before it. */
    private boolean advance(Set<Pending> pending, Instruction instruction, boolean conditional) {
        List<Pending> made = new ArrayList<>();
        boolean waits = false;
        for (MemoryLocation location : MemoryLocation.of(instruction)) {
            Optional<Value> root = roots.of(location.pointer());
            boolean atomic = location.kind().isAtomic();
            if (!isShared(root.orElse(location.pointer())) && !isVolatile(instruction)) {
                continue;
            }
            if (!atomic || instruction.opcode() == Opcode.STORE) {
                made.add(new Pending(root.orElse(ANY), location.kind().writes(), conditional && !atomic));
            } else if (location.kind() == Access.Kind.ATOMIC_UPDATE && instruction.opcode() == Opcode.ATOMICRMW) {
                // An update waits for a reset. Nothing waits for an update, since a lane may hold a lock.
                Pending read = new Pending(root.orElse(ANY), false, false);
                waits = pending.stream().anyMatch(read::conflictsWith);
            }
        }
        boolean conflicts =
                waits || made.stream().anyMatch(each -> pending.stream().anyMatch(each::conflictsWith));
        if (conflicts || SyncPoints.waits(instruction)) {
            pending.clear();
        }
        pending.addAll(made);
        return conflicts;
    }

    /** Code that counts on lockstep in a buffer must make it volatile, or a GPU's compiler would reorder the accesses. */
    static boolean isVolatile(Instruction instruction) {
        return instruction.flags().contains("volatile")
                && instruction.ordering().isEmpty()
                && instruction.operands().getLast().type() instanceof Type.Pointer(int space)
                && AddressSpace.of(space) == AddressSpace.DEVICE;
    }

    static boolean isShared(Value value) {
        return value.type() instanceof Type.Pointer(int space) && AddressSpace.of(space) == AddressSpace.THREADGROUP;
    }
}
