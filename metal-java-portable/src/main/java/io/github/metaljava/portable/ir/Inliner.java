package io.github.metaljava.portable.ir;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Replaces calls with the code of their callees. Unlike LLVM's inliner it changes nothing else, so that blocks stay in
 * the order of the source, and every access that the source makes is still there.
 *
 * <p>Code without a line takes that of the call. Each variable is named {@code name.number}, or {@code .number} if the
 * source has no name for it.
 */
public final class Inliner {
    private final Function result;
    private final List<Instruction> variables = new ArrayList<>();
    private final Map<Value, Value> returned = new HashMap<>();
    private Block current;

    private Inliner(Function caller) {
        this.result = caller.emptyCopy(caller.name(), caller.returnType(), caller.parameters());
        this.current = result.addBlock(caller.blocks().getFirst().label());
    }

    /**
     * Returns a copy of a function, with all its variables at the start.
     *
     * @param callees results of this method, by name
     */
    public static Function inline(Function caller, Map<String, Function> callees) {
        return new Inliner(caller).copy(caller, callees);
    }

    private Function copy(Function caller, Map<String, Function> callees) {
        Block entry = current;
        Map<String, String> ends = new HashMap<>();
        for (Block block : caller.blocks()) {
            current = block.label().equals(entry.label()) ? entry : result.addBlock(block.label());
            for (Instruction instruction : block.instructions()) {
                Function callee = callees.get(instruction.callee());
                if (callee != null && fits(instruction, callee)) {
                    new Splice(instruction, callee).write();
                } else if (isVariable(instruction)) {
                    String name = instruction.name().contains(".#")
                            ? sourceName(instruction.result())
                            : caller.variableNames().getOrDefault(instruction.name(), "");
                    returned.put(instruction.result(), addVariable(instruction, name));
                } else {
                    current.instructions().add(instruction);
                }
            }
            ends.put(block.label(), current.label());
        }
        for (Block block : caller.blocks()) {
            result.block(block.label())
                    .instructions()
                    .replaceAll(each ->
                            each.opcode() == Opcode.PHI ? each.mapLabels(from -> ends.getOrDefault(from, from)) : each);
        }
        entry.instructions().addAll(0, variables);
        result.substitute(returned);
        return result;
    }

    /** A cast can make a call disagree with its callee. */
    private static boolean fits(Instruction call, Function callee) {
        return call.type().equals(callee.returnType())
                && call.operands().size() == callee.parameters().size() + 1
                && IntStream.range(0, callee.parameters().size())
                        .allMatch(i -> call.argument(i)
                                .type()
                                .equals(callee.parameters().get(i).value().type()));
    }

    private static boolean isVariable(Instruction instruction) {
        return instruction.opcode() == Opcode.ALLOCA && instruction.operands().isEmpty();
    }

    private Value.Local addVariable(Instruction alloca, String name) {
        variables.add(alloca.named(name + "." + result.freshName()).at(null));
        return variables.getLast().result();
    }

    /** Returns what the source calls a variable of an inlined function, even after LLVM has added to its name. */
    public static String sourceName(Value.Local variable) {
        return variable.name().substring(0, Math.max(0, variable.name().indexOf('.')));
    }

    /** One call, as its callee is written in its place. */
    private final class Splice {
        private final Instruction call;
        private final Function callee;
        private final Map<String, Value> given = new HashMap<>();
        private final Map<String, String> names = new HashMap<>();
        private final Map<SourceLine, SourceLine> lines = new HashMap<>();

        Splice(Instruction call, Function callee) {
            this.call = call;
            this.callee = callee;
        }

        void write() {
            for (int i = 0; i < callee.parameters().size(); i++) {
                Function.Parameter parameter = callee.parameters().get(i);
                given.put(parameter.value().name(), pass(call.argument(i), parameter));
            }
            List<Block> blocks = callee.blocks();
            names.put(blocks.getFirst().label(), current.label());
            Map<Block, List<Value>> exits = new LinkedHashMap<>();
            for (Block block : blocks) {
                current = block.equals(blocks.getFirst()) ? current : result.addBlock(rename(block.label()));
                for (Instruction instruction : block.instructions()) {
                    if (isVariable(instruction)) {
                        given.put(instruction.name(), addVariable(instruction, sourceName(instruction.result())));
                    } else if (instruction.opcode() == Opcode.RET) {
                        exits.put(current, instruction.mapOperands(this::own).operands());
                    } else {
                        current.instructions().add(own(instruction));
                    }
                }
            }
            carryOn(exits);
        }

        private Value pass(Value argument, Function.Parameter parameter) {
            Type copied = parameter.copied();
            if (copied == null) {
                return argument;
            }
            Value copy = addVariable(
                    Instruction.of(Opcode.ALLOCA, Type.PTR, List.of())
                            .withSubject(copied)
                            .aligned(16),
                    callee.variableNames().getOrDefault(parameter.value().name(), ""));
            Builder out = new Builder(result, current);
            out.at(call.line());
            out.call(Type.VOID, "llvm.memcpy.p0.p0.i64", copy, argument, Value.i64(copied.size()), Value.of(false));
            return copy;
        }

        private void carryOn(Map<Block, List<Value>> exits) {
            List<Value> values = exits.values().stream().flatMap(List::stream).toList();
            if (exits.size() != 1 || !exits.containsKey(current)) {
                current = result.addBlock();
                exits.keySet().forEach(exit -> new Builder(result, exit).jump(current));
            }
            if (values.size() > 1) {
                List<String> labels = exits.keySet().stream().map(Block::label).toList();
                new Builder(result, current).phi(call.result(), values, labels);
            } else if (call.hasResult()) {
                returned.put(call.result(), values.isEmpty() ? Value.zero(call.type()) : values.getFirst());
            }
        }

        private Instruction own(Instruction instruction) {
            return instruction
                    .mapOperands(this::own)
                    .mapLabels(this::rename)
                    .named(instruction.hasResult() ? rename(instruction.name()) : "")
                    .at(own(instruction.line()));
        }

        private Value own(Value operand) {
            if (operand instanceof Value.Local(Type type, String name)) {
                Value known = given.get(name);
                return known != null ? known : new Value.Local(type, rename(name));
            }
            return operand;
        }

        private @Nullable SourceLine own(@Nullable SourceLine line) {
            SourceLine at = call.line();
            if (line == null || at == null) {
                return line == null ? at : line;
            }
            return lines.computeIfAbsent(line, _ -> line.calledFrom(at));
        }

        private String rename(String name) {
            return names.computeIfAbsent(name, _ -> result.freshName());
        }
    }
}
