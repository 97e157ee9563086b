package io.github.metaljava.portable.ir;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;

/** Turns the variables that are only ever loaded and stored whole into values. One that nothing has set is zero. */
public final class Mem2Reg {
    private final Function function;
    private final ControlFlow flow;
    private final Map<Value, Slot> slots;
    private final Map<Block, Set<Block>> frontiers = new HashMap<>();
    private final Map<Value, Value> replacements = new HashMap<>();
    private final Deque<Runnable> unfinishedPhis = new ArrayDeque<>();

    /**
     * A variable.
     *
     * @param atEnd what it holds at the end of each block that sets it
     * @param joins the blocks in which different values can meet
     * @param phis what it holds at the start of those that were asked about
     * @param nearest the nearest of all those blocks above each stretch of the dominator tree
     */
    private record Slot(
            Type type,
            Map<Block, Value> atEnd,
            Set<Block> joins,
            Map<Block, Value> phis,
            TreeMap<Integer, Block> nearest) {
        Slot(Type type) {
            this(type, new HashMap<>(), new HashSet<>(), new HashMap<>(), new TreeMap<>());
        }
    }

    /** A load that no store in its own block comes before. */
    private record Exposed(Value result, Slot slot, Block block) {}

    private Mem2Reg(Function function, Map<Value, Slot> slots) {
        this.function = function;
        this.flow = function.flow();
        this.slots = slots;
    }

    /** Also drops the blocks that cannot be reached. Promoting a pointer can free its target, hence the loop. */
    public static void apply(Function function) {
        List<Block> blocks = function.blocks();
        if (blocks.size() > 1) {
            function.arrange(blocks.stream().filter(function.flow()::reaches).toList());
        }
        for (Map<Value, Slot> slots = slots(function); !slots.isEmpty(); slots = slots(function)) {
            new Mem2Reg(function, slots).promote();
        }
    }

    private static Map<Value, Slot> slots(Function function) {
        Map<Value, Slot> slots = new HashMap<>();
        for (Instruction each : function.blocks().getFirst().instructions()) {
            if (each.isVariable()
                    && (each.subject() instanceof Type.Primitive || each.subject() instanceof Type.Pointer)) {
                slots.put(each.result(), new Slot(each.subject()));
            }
        }
        function.instructions().forEach(each -> {
            for (int i = 0; i < each.operands().size(); i++) {
                Slot slot = each.operand(i).type() instanceof Type.Pointer ? slots.get(each.operand(i)) : null;
                if (slot != null && !isWhole(each, i, slot.type())) {
                    slots.remove(each.operand(i));
                }
            }
        });
        return slots;
    }

    private static boolean isWhole(Instruction user, int position, Type type) {
        return user.flags().isEmpty()
                && switch (user.opcode()) {
                    case LOAD -> user.type().equals(type);
                    case STORE -> position == 1 && user.operand(0).type().equals(type);
                    default -> false;
                };
    }

    private void promote() {
        List<Exposed> exposed = new ArrayList<>();
        for (Block block : function.blocks()) {
            block.drain().forEach(each -> take(block, each, exposed));
            for (Block predecessor : flow.predecessors(block)) {
                Block on = predecessor;
                while (!on.equals(flow.immediateDominator(block))
                        && frontiers.computeIfAbsent(on, _ -> new HashSet<>()).add(block)) {
                    on = flow.immediateDominator(on);
                }
            }
        }
        exposed.stream()
                .map(Exposed::slot)
                .filter(slot -> slot.nearest().isEmpty())
                .forEach(this::index);
        exposed.forEach(load -> replacements.put(load.result(), atStart(load.slot(), load.block())));
        while (!unfinishedPhis.isEmpty()) {
            unfinishedPhis.remove().run();
        }
        function.substitute(replacements);
    }

    private void take(Block block, Instruction instruction, List<Exposed> exposed) {
        Slot slot = switch (instruction.opcode()) {
            case ALLOCA -> slots.get(instruction.result());
            case LOAD, STORE -> slots.get(instruction.operands().getLast());
            default -> null;
        };
        if (slot == null) {
            block.instructions().add(instruction);
        } else if (instruction.opcode() == Opcode.STORE) {
            slot.atEnd().put(block, instruction.operand(0));
        } else if (instruction.opcode() == Opcode.LOAD) {
            Value known = slot.atEnd().get(block);
            if (known != null) {
                replacements.put(instruction.result(), known);
            } else {
                exposed.add(new Exposed(instruction.result(), slot, block));
            }
        }
    }

    /** Different values can meet only in the iterated dominance frontier of the stores. */
    private void findJoins(Slot slot) {
        Deque<Block> pending = new ArrayDeque<>(slot.atEnd().keySet());
        while (!pending.isEmpty()) {
            for (Block join : frontiers.getOrDefault(pending.pop(), Set.of())) {
                if (slot.joins().add(join)) {
                    pending.push(join);
                }
            }
        }
    }

    /** Lets a load find its store by a look-up, since a walk up the tree would be as long as the function. */
    private void index(Slot slot) {
        findJoins(slot);
        Block entry = flow.reversePostOrder().getFirst();
        slot.atEnd().putIfAbsent(entry, Value.zero(slot.type()));
        slot.nearest().put(0, entry);
        Stream.concat(slot.atEnd().keySet().stream(), slot.joins().stream())
                .sorted(Comparator.comparingInt(flow::treeStart))
                .forEach(block -> {
                    slot.nearest().putIfAbsent(flow.treeEnd(block), nearest(slot, block));
                    slot.nearest().put(flow.treeStart(block), block);
                });
    }

    private Block nearest(Slot slot, Block block) {
        return slot.nearest().floorEntry(flow.treeStart(block)).getValue();
    }

    private Value atStart(Slot slot, Block block) {
        if (slot.joins().contains(block)) {
            return slot.phis().computeIfAbsent(block, _ -> phi(slot, block));
        }
        Block above = flow.immediateDominator(block);
        return above.equals(block) ? Value.zero(slot.type()) : atEnd(slot, above);
    }

    private Value atEnd(Slot slot, Block block) {
        Block nearest = nearest(slot, block);
        Value stored = slot.atEnd().get(nearest);
        return stored != null ? stored : atStart(slot, nearest);
    }

    private Value phi(Slot slot, Block block) {
        Value.Local result = new Value.Local(slot.type(), function.freshName());
        unfinishedPhis.add(() -> {
            List<Value> values = new ArrayList<>();
            List<String> labels = new ArrayList<>();
            for (Block from : flow.predecessors(block)) {
                // A switch may come by several edges, and a phi lists each.
                for (int edge = Collections.frequency(from.successors(), block.label()); edge > 0; edge--) {
                    values.add(atEnd(slot, from));
                    labels.add(from.label());
                }
            }
            block.instructions()
                    .addFirst(Instruction.of(Opcode.PHI, slot.type(), values)
                            .withLabels(labels)
                            .named(result.name()));
        });
        return result;
    }
}
