package io.github.metaljava.portable.ir;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Turns the variables that are only ever loaded and stored whole into values. One that nothing has set is zero. */
public final class Mem2Reg {
    private final Function function;
    private final ControlFlow flow;
    private final Map<Value, Slot> slots;
    private final Map<Block, Set<Block>> frontiers = new HashMap<>();
    private final Map<Value, Value> replacements = new HashMap<>();
    private final Deque<Runnable> unfinishedPhis = new ArrayDeque<>();

    /** A variable, with what it holds at the end of each block that sets it, and at the start of those asked about. */
    private record Slot(Type type, Map<Block, Value> atEnd, Map<Block, Value> atStart, Set<Block> joins) {}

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
                slots.put(each.result(), new Slot(each.subject(), new HashMap<>(), new HashMap<>(), new HashSet<>()));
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
                for (Block on = predecessor;
                        !on.equals(flow.immediateDominator(block));
                        on = flow.immediateDominator(on)) {
                    frontiers.computeIfAbsent(on, _ -> new HashSet<>()).add(block);
                }
            }
        }
        exposed.stream()
                .map(Exposed::slot)
                .filter(slot -> slot.joins().isEmpty())
                .forEach(this::findJoins);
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

    private Value atStart(Slot slot, Block block) {
        Value value = slot.atStart().get(block);
        for (Block on = block; value == null; on = flow.immediateDominator(on)) {
            Block above = flow.immediateDominator(on);
            if (slot.joins().contains(on)) {
                value = phi(slot, on);
            } else if (above.equals(on)) {
                value = Value.zero(slot.type());
            } else {
                value = slot.atEnd().getOrDefault(above, slot.atStart().get(above));
            }
        }
        slot.atStart().put(block, value);
        return value;
    }

    private Value phi(Slot slot, Block block) {
        Value.Local result = new Value.Local(slot.type(), function.freshName());
        slot.atStart().put(block, result);
        unfinishedPhis.add(() -> {
            List<Value> values = new ArrayList<>();
            List<String> labels = new ArrayList<>();
            for (Block from : flow.predecessors(block)) {
                Value stored = slot.atEnd().get(from);
                // A switch may come by several edges, and a phi lists each.
                for (int edge = Collections.frequency(from.successors(), block.label()); edge > 0; edge--) {
                    values.add(stored != null ? stored : atStart(slot, from));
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
