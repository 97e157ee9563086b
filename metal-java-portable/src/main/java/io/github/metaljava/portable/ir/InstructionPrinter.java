package io.github.metaljava.portable.ir;

import static java.util.stream.Collectors.joining;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/** Writes the instructions of one function. It renames every local, so transforms need not keep numbers in order. */
final class InstructionPrinter {
    private final Map<String, String> names = new HashMap<>();

    /** Keeps the part of a name that came from the source, for messages about variables. */
    String label(String name) {
        return names.computeIfAbsent(name, _ -> {
            int dot = name.indexOf('.');
            boolean fromSource = Character.isLetter(name.charAt(0)) || name.charAt(0) == '_';
            return (fromSource ? name.substring(0, dot < 0 ? name.length() : dot) : "") + ".v" + names.size();
        });
    }

    String typed(Value value) {
        return value.type() + " " + bare(value);
    }

    String bare(Value value) {
        return switch (value) {
            case Value.Local local -> "%" + label(local.name());
            case Value.Global global -> "@" + global.name();
            case Value.Literal literal -> literal.text();
            case Value.Aggregate(Type type, List<Value> elements) ->
                switch (type) {
                    case Type.Array _ -> "[" + list(elements) + "]";
                    case Type.Struct struct when struct.packed() -> "<{" + list(elements) + "}>";
                    case Type.Struct _ -> "{" + list(elements) + "}";
                    default -> "<" + list(elements) + ">";
                };
            case Value.Expression(Instruction inner) ->
                inner.opcode() + " ("
                        + (inner.opcode().form() == Opcode.Form.BINARY ? list(inner.operands()) : body(inner)) + ")";
        };
    }

    private String list(List<Value> values) {
        return values.stream().map(this::typed).collect(joining(", "));
    }

    String print(Instruction instruction) {
        StringBuilder text = new StringBuilder();
        if (instruction.hasResult()) {
            text.append(bare(instruction.result())).append(" = ");
        }
        text.append(instruction.opcode());
        instruction.flags().forEach(flag -> text.append(' ').append(flag));
        text.append(' ').append(body(instruction));
        if (!instruction.ordering().isEmpty()) {
            text.append(' ').append(instruction.ordering());
        }
        if (instruction.alignment() > 0 && instruction.opcode() != Opcode.CALL) {
            text.append(", align ").append(instruction.alignment());
        }
        return text.toString();
    }

    private String body(Instruction instruction) {
        List<Value> operands = instruction.operands();
        return switch (instruction.opcode()) {
            case LOAD -> instruction.type() + ", " + list(operands);
            case ALLOCA, GETELEMENTPTR -> instruction.subject() + (operands.isEmpty() ? "" : ", " + list(operands));
            case EXTRACTVALUE -> withIndices(operands, 1);
            case INSERTVALUE -> withIndices(operands, 2);
            case CALL -> instruction.type() + " " + bare(operands.getFirst()) + "(" + arguments(instruction) + ")";
            case PHI ->
                IntStream.range(0, operands.size())
                        .mapToObj(i -> "[" + bare(operands.get(i)) + ", %"
                                + label(instruction.labels().get(i)) + "]")
                        .collect(joining(", ", instruction.type() + " ", ""));
            case RET -> operands.isEmpty() ? "void" : list(operands);
            case BR ->
                operands.isEmpty()
                        ? target(instruction, 0)
                        : list(operands) + ", " + target(instruction, 0) + ", " + target(instruction, 1);
            case SWITCH ->
                IntStream.range(0, operands.size())
                                .mapToObj(i ->
                                        typed(operands.get(i)) + ", " + target(instruction, i) + (i == 0 ? " [" : ""))
                                .collect(joining(" "))
                        + " ]";
            default ->
                switch (instruction.opcode().form()) {
                    case BINARY, COMPARISON -> typed(operands.get(0)) + ", " + bare(operands.get(1));
                    case CAST -> list(operands) + " to " + instruction.type();
                    default -> list(operands);
                };
        };
    }

    private String arguments(Instruction call) {
        String aligned = call.alignment() > 0 ? " align " + call.alignment() + " " : " ";
        return call.operands().stream()
                .skip(1)
                .map(each -> each.type() + (each.type() instanceof Type.Pointer ? aligned : " ") + bare(each))
                .collect(joining(", "));
    }

    private String target(Instruction terminator, int index) {
        return "label %" + label(terminator.labels().get(index));
    }

    private String withIndices(List<Value> operands, int firstIndex) {
        return list(operands.subList(0, firstIndex))
                + operands.stream()
                        .skip(firstIndex)
                        .map(index -> ", " + bare(index))
                        .collect(joining());
    }
}
