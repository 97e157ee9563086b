package io.github.metaljava.portable.ir;

import static java.util.stream.Collectors.toUnmodifiableMap;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** Reads one instruction. */
final class InstructionParser {
    private static final Map<String, Opcode> OPCODES =
            Arrays.stream(Opcode.values()).collect(toUnmodifiableMap(Opcode::toString, opcode -> opcode));
    private static final Set<String> CALL_FLAGS = Set.of("contract", "reassoc", "arcp", "nsz", "afn");
    private static final Set<String> ORDERINGS =
            Set.of("unordered", "monotonic", "acquire", "release", "acq_rel", "seq_cst");

    /** Intrinsics that do nothing but make promises to the optimiser. */
    private static final List<String> HINTS =
            List.of("@llvm.lifetime.", "@llvm.invariant.", "@llvm.assume", "@llvm.experimental.noalias.");

    private final IrModule module;
    private final Cursor cursor;
    private final OperandParser operands;

    InstructionParser(IrModule module, String text) {
        this.module = module;
        this.cursor = new Cursor(text);
        this.operands = new OperandParser(module, cursor);
    }

    static Type comparisonType(Type operand) {
        return operand instanceof Type.Vector vector ? new Type.Vector(vector.length(), Type.I1) : Type.I1;
    }

    /** Returns the instruction, or nothing if it is only a hint. */
    Optional<Instruction> parse() {
        String name = "";
        if (cursor.peek(1).equals("=")) {
            name = cursor.next().substring(1);
            cursor.next();
        }
        if (cursor.peek().endsWith("tail")) {
            cursor.next();
        }
        Opcode opcode = OPCODES.get(cursor.peek());
        if (opcode == null) {
            throw cursor.unexpected("an instruction");
        }
        cursor.next();
        Optional<Instruction> parsed = opcode == Opcode.CALL ? call() : Optional.of(other(opcode));
        if (parsed.isEmpty()) {
            return parsed;
        }
        return Optional.of(parsed.get()
                .named(name)
                .aligned(alignment(parsed.get()))
                .at(module.metadata().lineOf(cursor.after("!dbg"))));
    }

    /** A copy or a fill takes the weaker alignment of its pointers. Without one, a GPU would move single bytes. */
    private long alignment(Instruction instruction) {
        if (instruction.callee().startsWith("llvm.mem")) {
            List<String> stated = cursor.afterEach("align");
            int pointers = instruction.callee().startsWith("llvm.memset") ? 1 : 2;
            return stated.size() == pointers
                    ? stated.stream().mapToLong(Long::parseLong).min().orElse(0)
                    : 0;
        }
        String stated = cursor.after("align");
        return stated.isEmpty() ? 0 : Long.parseLong(stated);
    }

    private Optional<Instruction> call() {
        List<String> flags = new ArrayList<>();
        while (!operands.atType()) {
            if (CALL_FLAGS.contains(cursor.peek())) {
                flags.add(cursor.peek());
            }
            operands.skipAttribute();
        }
        Type type = operands.type();
        cursor.skipParentheses();
        if (HINTS.stream().anyMatch(cursor.peek()::startsWith)) {
            return Optional.empty();
        }
        Value callee = operands.value(Type.PTR);
        cursor.expect("(");
        List<Value> all = Stream.concat(Stream.of(callee), operands.valuesUntil(")").stream())
                .toList();
        return Optional.of(Instruction.of(Opcode.CALL, type, all).withFlags(flags));
    }

    private Instruction other(Opcode opcode) {
        if (opcode.form() == Opcode.Form.TERMINATOR) {
            return terminator(opcode);
        }
        if (opcode == Opcode.FENCE) {
            return Instruction.of(opcode, Type.VOID, List.of()).withOrdering(ordering());
        }
        List<String> flags = new ArrayList<>();
        while (!operands.atType()) {
            flags.add(cursor.next());
        }
        return body(opcode).withFlags(flags);
    }

    private Instruction body(Opcode opcode) {
        return switch (opcode.form()) {
            case BINARY, COMPARISON -> {
                Value left = operands.typedValue();
                cursor.expect(",");
                Type type = opcode.form() == Opcode.Form.BINARY ? left.type() : comparisonType(left.type());
                yield Instruction.of(opcode, type, List.of(left, operands.value(left.type())));
            }
            case CAST -> {
                Value operand = operands.typedValue();
                cursor.expect("to");
                yield Instruction.of(opcode, operands.type(), List.of(operand));
            }
            case LIST -> {
                List<Value> list = list();
                yield Instruction.of(opcode, resultOf(opcode, list), list);
            }
            case MEMORY -> {
                Type loaded = opcode == Opcode.LOAD ? typeAndComma() : Type.VOID;
                List<Value> list = list();
                Type type = opcode == Opcode.LOAD ? loaded : resultOf(opcode, list);
                yield Instruction.of(opcode, type, list).withOrdering(ordering());
            }
            case OTHER, TERMINATOR -> opcode == Opcode.PHI ? phi() : addressing(opcode);
        };
    }

    private Instruction addressing(Opcode opcode) {
        Type subject = typeAndComma();
        List<Value> list = operands.atType() ? list() : List.of();
        Type type = opcode == Opcode.ALLOCA ? Type.PTR : list.getFirst().type();
        return Instruction.of(opcode, type, list).withSubject(subject);
    }

    private Type typeAndComma() {
        Type type = operands.type();
        cursor.accept(",");
        return type;
    }

    /** Reads typed values, and the bare indices of {@code extractvalue} and {@code insertvalue}. */
    private List<Value> list() {
        List<Value> values = new ArrayList<>();
        do {
            if (operands.atType()) {
                values.add(operands.typedValue());
            } else if (Character.isDigit(cursor.peek().charAt(0))) {
                values.add(Value.i32(cursor.nextNumber()));
            } else {
                break;
            }
        } while (cursor.accept(","));
        return List.copyOf(values);
    }

    private String ordering() {
        if (cursor.accept("syncscope")) {
            cursor.skipParentheses();
        }
        List<String> words = new ArrayList<>();
        while (ORDERINGS.contains(cursor.peek())) {
            words.add(cursor.next());
        }
        return String.join(" ", words);
    }

    private static Type resultOf(Opcode opcode, List<Value> list) {
        Type first = list.getFirst().type();
        return switch (opcode) {
            case STORE -> Type.VOID;
            case SELECT, ATOMICRMW -> list.get(1).type();
            case CMPXCHG -> new Type.Struct(List.of(list.get(1).type(), Type.I1), false);
            case EXTRACTELEMENT -> Type.member(first, 0);
            case SHUFFLEVECTOR -> new Type.Vector(((Type.Vector) list.get(2).type()).length(), Type.member(first, 0));
            case EXTRACTVALUE -> {
                Type type = first;
                for (Value index : list.subList(1, list.size())) {
                    type = Type.member(type, (int) index.asInteger().orElseThrow());
                }
                yield type;
            }
            default -> first;
        };
    }

    private Instruction phi() {
        Type type = operands.type();
        List<Value> values = new ArrayList<>();
        List<String> labels = new ArrayList<>();
        while (cursor.accept("[")) {
            values.add(operands.value(type));
            cursor.expect(",");
            labels.add(cursor.next().substring(1));
            cursor.expect("]");
            cursor.accept(",");
        }
        return Instruction.of(Opcode.PHI, type, values).withLabels(labels);
    }

    private Instruction terminator(Opcode opcode) {
        List<Value> values = new ArrayList<>();
        List<String> labels = new ArrayList<>();
        while (!cursor.atEnd() && !cursor.peek().startsWith("!")) {
            if (cursor.accept("label")) {
                labels.add(cursor.next().substring(1));
            } else if (cursor.peek().equals("void")
                    || (opcode == Opcode.SWITCH && !cursor.peek().startsWith("i"))) {
                cursor.next();
            } else if (!cursor.accept(",")) {
                values.add(operands.typedValue());
            }
        }
        return Instruction.of(opcode, Type.VOID, values).withLabels(labels);
    }
}
