package io.github.metaljava.portable.sanitizer;

import io.github.metaljava.portable.codegen.LoweredKernel;
import io.github.metaljava.portable.codegen.LoweredKernel.Pointee;
import io.github.metaljava.portable.codegen.LoweredKernel.Touch;
import io.github.metaljava.portable.codegen.Region;
import io.github.metaljava.portable.ir.Block;
import io.github.metaljava.portable.ir.ControlFlow;
import io.github.metaljava.portable.ir.Instruction;
import io.github.metaljava.portable.ir.Opcode;
import io.github.metaljava.portable.ir.Value;
import io.github.metaljava.portable.kernel.Access;
import io.github.metaljava.portable.kernel.Intrinsics;
import java.util.BitSet;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Decides from a kernel's control flow which of its accesses can race, and what excuses each. */
final class RaceSites {
    private final LoweredKernel kernel;
    private final ControlFlow flow;
    private final Map<Value, Instruction> definitions;
    private final Map<Value, Set<Trait>> traits = new HashMap<>();

    /** What {@code sanitizer.c} is told about an access. */
    enum Trait {
        WRITES,
        ATOMIC,
        /** Writes one byte again and again. */
        FILLS,
        /** Writes what it has computed from the same place. */
        UPDATES,
        /** Accumulates atomically in threadgroup memory, or takes the total: no more updates follow before a barrier. */
        COUNTER,
        /** May be followed by an atomic write, which can tell another thread about it. */
        RELEASED,
        /** May follow an atomic read, which can have told this thread about another's accesses. */
        ACQUIRED;

        int bit() {
            return 1 << ordinal();
        }
    }

    RaceSites(LoweredKernel kernel) {
        this.kernel = kernel;
        this.flow = kernel.flow();
        this.definitions = kernel.function().definitions();
        kernel.function().instructions().forEach(this::describe);
        dropQuietReads();
        findTotals();
        // Relaxed atomics order nothing, so without a fence or a barrier they pass no message.
        if (kernel.function().instructions().anyMatch(each -> each.opcode() == Opcode.FENCE || isBarrier(each))) {
            findMessages();
        }
    }

    /** Returns nothing for an access that cannot race. */
    Optional<Set<Trait>> of(Touch touch) {
        return Optional.ofNullable(traits.get(touch.address()));
    }

    private void describe(Instruction instruction) {
        for (Touch touch : kernel.touches(instruction)) {
            if (kernel.mayBe(touch.pointee(), region -> !region.isPrivate() && !(region instanceof Region.Table))) {
                traits.put(touch.address(), EnumSet.noneOf(Trait.class));
            }
            boolean plainStore = instruction.opcode() == Opcode.STORE && !touch.kind().isAtomic();
            add(touch, Trait.WRITES, touch.kind().writes());
            add(touch, Trait.ATOMIC, touch.kind().isAtomic());
            add(touch, Trait.FILLS, instruction.callee().startsWith("llvm.memset"));
            add(touch, Trait.UPDATES, plainStore && dependsOn(instruction.operand(0), touch.pointee(), 3));
            add(
                    touch,
                    Trait.COUNTER,
                    touch.kind() == Access.Kind.ATOMIC_UPDATE && instruction.opcode() != Opcode.CMPXCHG);
        }
    }

    private void add(Touch touch, Trait trait, boolean applies) {
        if (applies) {
            of(touch).ifPresent(known -> known.add(trait));
        }
    }

    private boolean dependsOn(Value value, Pointee place, int steps) {
        Instruction definition = definitions.get(value);
        if (definition == null || steps == 0) {
            return false;
        }
        return definition.isPure()
                ? definition.operands().stream().anyMatch(operand -> dependsOn(operand, place, steps - 1))
                : kernel.touches(definition).stream()
                        .anyMatch(read -> read.pointee().region().equals(place.region())
                                && read.pointee().offset().equals(place.offset()));
    }

    /** Most reads of threadgroup memory lie between two barriers with no write to the same variable. */
    private void dropQuietReads() {
        Map<Instruction, Integer> barriers = new IdentityHashMap<>();
        Instruction first = flow.reversePostOrder().getFirst().instructions().getFirst();
        Map<Touch, BitSet> latestBarriers = solve(false, (instruction, latest) -> {
            if (isBarrier(instruction)) {
                latest.clear();
                latest.set(barriers.computeIfAbsent(instruction, _ -> barriers.size() + 1));
            } else if (instruction.equals(first)) {
                latest.set(0);
            }
        });
        Map<Integer, BitSet> written = new HashMap<>();
        latestBarriers.forEach((touch, latest) -> {
            if (touch.kind().writes()) {
                touch.pointee().candidates().stream()
                        .forEach(region -> written.computeIfAbsent(region, _ -> new BitSet())
                                .or(latest));
            }
        });
        latestBarriers.forEach((touch, latest) -> {
            if (touch.pointee().candidates().stream()
                    .allMatch(region -> kernel.region(region).isShared()
                            && !latest.intersects(written.getOrDefault(region, new BitSet())))) {
                traits.remove(touch.address());
            }
        });
    }

    /** A load that an update can follow only looks ahead, as lock-free code does. */
    private void findTotals() {
        solve(true, (instruction, updated) -> {
                    if (isBarrier(instruction)) {
                        updated.clear();
                    }
                    atomicWrites(instruction)
                            .forEach(touch -> updated.or(touch.pointee().candidates()));
                })
                .forEach((touch, updated) -> add(
                        touch,
                        Trait.COUNTER,
                        touch.kind() == Access.Kind.ATOMIC_READ
                                && !kernel.mayBe(touch.pointee(), region -> !region.isShared())
                                && !updated.intersects(touch.pointee().candidates())));
    }

    private void findMessages() {
        Set<Value> used = kernel.function()
                .instructions()
                .flatMap(each -> each.operands().stream())
                .collect(Collectors.toSet());
        solve(true, (instruction, follows) -> atomicWrites(instruction).forEach(_ -> follows.set(0)))
                .forEach((touch, follows) -> add(touch, Trait.RELEASED, follows.get(0)));
        solve(false, (instruction, precedes) -> {
                    if (!instruction.ordering().isEmpty() && used.contains(instruction.result())) {
                        precedes.set(0);
                    }
                })
                // A total must wait for a barrier, whatever the thread has learnt from its own update.
                .forEach((touch, precedes) ->
                        add(touch, Trait.ACQUIRED, precedes.get(0) && !touch.kind().isAtomic()));
    }

    private Stream<Touch> atomicWrites(Instruction instruction) {
        return kernel.touches(instruction).stream()
                .filter(touch -> touch.kind().isAtomic() && touch.kind().writes());
    }

    private static boolean isBarrier(Instruction instruction) {
        return instruction.callee().equals(Intrinsics.THREADGROUP_BARRIER);
    }

    /** Solves a data-flow problem in which paths join by union, and returns what holds once each access is passed. */
    private Map<Touch, BitSet> solve(boolean backward, BiConsumer<Instruction, BitSet> transfer) {
        List<Block> order = backward ? flow.reversePostOrder().reversed() : flow.reversePostOrder();
        Map<Block, BitSet> leaving = new HashMap<>();
        Map<Touch, BitSet> facts = new HashMap<>();
        for (boolean changed = true; changed; ) {
            changed = false;
            for (Block block : order) {
                BitSet state = new BitSet();
                (backward ? flow.successors(block) : flow.predecessors(block))
                        .forEach(neighbour -> state.or(leaving.getOrDefault(neighbour, new BitSet())));
                for (Instruction each : backward ? block.instructions().reversed() : block.instructions()) {
                    transfer.accept(each, state);
                    kernel.touches(each).forEach(touch -> facts.put(touch, (BitSet) state.clone()));
                }
                changed |= !state.equals(leaving.put(block, state));
            }
        }
        return facts;
    }
}
