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
import java.util.stream.Collectors;

/**
 * Makes the lanes of a SIMD group wait for each other between a read and a write of the same threadgroup variable, in
 * either order, and before one lane overwrites what the others wrote. Without a barrier that is a race, but a GPU runs the lanes in lockstep, and production kernels count on
 * it.
 */
final class Lockstep {
    private static final Value ANY = Value.zero(Type.PTR);

    private final Function function;
    private final Target target;
    private final UnderlyingObjects roots;
    private final Set<Value> equalities;

    /** An access to a variable or a parameter since the lanes were last synchronised. */
    private record Pending(Value root, boolean writes, boolean byOneLane) {
        boolean conflictsWith(Pending other) {
            boolean overwrites = writes && byOneLane && !other.byOneLane;
            return (writes != other.writes || overwrites) && (root.equals(other.root) || root.equals(ANY) || other.root.equals(ANY));
        }
    }

    Lockstep(Function function, Target target) {
        this.target = target;
        this.function = function;
        this.roots = new UnderlyingObjects(function);
        this.equalities = function.instructions()
                .filter(each -> each.opcode() == Opcode.ICMP && each.flags().contains("eq"))
                .map(Instruction::result)
                .collect(Collectors.toSet());
    }

    void apply() {
        ControlFlow flow = function.flow();
        Map<Block, Set<Pending>> atStart = new HashMap<>();
        for (boolean grew = true; grew; ) {
            grew = false;
            for (Block block : flow.reversePostOrder()) {
                Set<Pending> pending = new HashSet<>(atStart.getOrDefault(block, Set.of()));
                boolean single = isForOneLane(flow, block);
                block.instructions().forEach(each -> advance(pending, each, single));
                for (Block next : flow.successors(block)) {
                    grew |= atStart.computeIfAbsent(next, _ -> new HashSet<>()).addAll(pending);
                }
            }
        }
        for (Block block : flow.reversePostOrder()) {
            Set<Pending> pending = new HashSet<>(atStart.getOrDefault(block, Set.of()));
            boolean single = isForOneLane(flow, block);
            Builder out = new Builder(function, block);
            for (Instruction instruction : block.drain()) {
                if (advance(pending, instruction, single)) {
                    out.at(instruction.line());
                    addWait(out);
                }
                out.keep(instruction);
            }
        }
    }

    /** Recognises the body of {@code if (t == 0)}. To wait between any two writes would slow each copy of a tile. */
    private boolean isForOneLane(ControlFlow flow, Block block) {
        List<Block> before = flow.predecessors(block);
        Instruction branch = before.size() == 1 ? before.getFirst().instructions().getLast() : null;
        return branch != null
                && branch.labels().size() == 2
                && branch.labels().getFirst().equals(block.label())
                && equalities.contains(branch.operand(0));
    }

    private void addWait(Builder out) {
        if (target.replaced().containsKey(Target.IN_STEP)) {
            out.call(Type.VOID, Target.IN_STEP);
        } else {
            out.call(Type.I32, Intrinsics.SIMD, Value.i32(SyncPoints.WAIT), Value.i32(0), Value.i32(0));
        }
    }

    /** Takes note of an instruction, and returns whether the lanes must be synchronised before it. */
    private boolean advance(Set<Pending> pending, Instruction instruction, boolean single) {
        List<Pending> made = new ArrayList<>();
        for (MemoryLocation location : MemoryLocation.of(instruction)) {
            Optional<Value> root = roots.of(location.pointer());
            if (!location.kind().isAtomic() && isShared(root.orElse(location.pointer()))) {
                made.add(new Pending(root.orElse(ANY), location.kind().writes(), single));
            }
        }
        boolean conflicts = made.stream().anyMatch(each -> pending.stream().anyMatch(each::conflictsWith));
        if (conflicts || SyncPoints.waits(instruction)) {
            pending.clear();
        }
        pending.addAll(made);
        return conflicts;
    }

    static boolean isShared(Value value) {
        return value.type() instanceof Type.Pointer(int space) && AddressSpace.of(space) == AddressSpace.THREADGROUP;
    }
}
