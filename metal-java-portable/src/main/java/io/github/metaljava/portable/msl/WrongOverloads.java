package io.github.metaljava.portable.msl;

import io.github.metaljava.portable.ir.Function;
import io.github.metaljava.portable.ir.Instruction;
import io.github.metaljava.portable.ir.IrModule;
import io.github.metaljava.portable.ir.Metadata.Node;
import io.github.metaljava.portable.ir.Opcode;
import io.github.metaljava.portable.ir.SourceLine;
import io.github.metaljava.portable.ir.Type;
import io.github.metaljava.portable.ir.Value;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Finds the calls for which MSL would have chosen one of the {@link Rivals}. Constructors, and the members that the
 * compiler writes, see every object as if it were in {@code thread}, so this follows each pointer from where it really is.
 */
final class WrongOverloads {
    private static final Pattern SYMBOL =
            Pattern.compile("(?m)^(define |  .*call )[^@\\n]*@([^(\\n]+)\\((ptr[^,%\\n]* sret)?");

    private final IrModule module;
    private final String libraryFolder;
    private final Map<String, Choice> choices = new HashMap<>();

    /** The functions from which one with a rival can be reached. */
    private final Set<String> leading = new LinkedHashSet<>();

    private final Set<String> returnsThroughMemory = new HashSet<>();
    private final Map<Call, Outcome> outcomes = new HashMap<>();
    private final Set<String> errors = new LinkedHashSet<>();

    private record Call(String symbol, List<AddressSpace> arguments) {}

    /** Where a function's result points, and what went wrong in it that its caller has to answer for. */
    private record Outcome(AddressSpace result, @Nullable String mistake) {
        static final Outcome NOTHING = new Outcome(AddressSpace.THREAD, null);
    }

    private WrongOverloads(IrModule module, String libraryFolder) {
        this.module = module;
        this.libraryFolder = libraryFolder;
    }

    /** Returns a diagnostic for each, at the line that makes or copies the object. */
    static List<String> find(String ir, String libraryFolder) {
        if (!ir.contains(Choice.MARK)) {
            return List.of();
        }
        WrongOverloads search = new WrongOverloads(new IrModule(ir), libraryFolder);
        for (Annotation annotation : Annotation.ofGlobals(search.module)) {
            if (annotation.name().startsWith(Choice.MARK) && annotation.target() instanceof Value.Global function) {
                search.choices.put(function.name(), Choice.parse(annotation.name()));
            }
        }
        search.readCalls(ir);
        for (String symbol : search.leading) {
            if (search.module.debugInfo(symbol).filter(search::isRoot).isPresent()) {
                search.follow(new Call(symbol, List.of()));
            }
        }
        return List.copyOf(search.errors);
    }

    private void readCalls(String ir) {
        Map<String, Set<String>> callers = new HashMap<>();
        String caller = "";
        for (Matcher found = SYMBOL.matcher(ir); found.find(); ) {
            if (found.group(1).startsWith("define")) {
                caller = found.group(2);
                if (found.group(3) != null) {
                    returnsThroughMemory.add(caller);
                }
            } else {
                callers.computeIfAbsent(found.group(2), _ -> new LinkedHashSet<>())
                        .add(caller);
            }
        }
        Deque<String> open = new ArrayDeque<>(choices.keySet());
        while (!open.isEmpty()) {
            String symbol = open.remove();
            if (leading.add(symbol)) {
                open.addAll(callers.getOrDefault(symbol, Set.of()));
            }
        }
    }

    /** Returns whether the user wrote the function, and it is one whose parameters say where they point. */
    private boolean isRoot(Node function) {
        String name = function.text("name");
        String owner = function.node("scope").map(scope -> scope.text("name")).orElse("");
        return !function.text("flags").contains("Artificial")
                && !name.startsWith("~")
                && !(owner + "<").startsWith(name.replaceFirst("<.*", "") + "<")
                && function.line()
                        .filter(line -> !line.file().contains(libraryFolder))
                        .isPresent();
    }

    private Outcome follow(Call call) {
        Outcome known = outcomes.putIfAbsent(call, Outcome.NOTHING);
        if (known != null) {
            return known;
        }
        Outcome outcome = module.function(call.symbol())
                .map(function -> trace(function, call.arguments()))
                .orElse(Outcome.NOTHING);
        outcomes.put(call, outcome);
        return outcome;
    }

    private Outcome trace(Function function, List<AddressSpace> arguments) {
        boolean answers = arguments.stream().allMatch(AddressSpace.THREAD::equals)
                && module.debugInfo(function.name()).filter(this::isRoot).isPresent();
        function.expandConstantExpressions();
        Map<Value, AddressSpace> real = new HashMap<>();
        for (int i = 0; i < Math.min(arguments.size(), function.parameters().size()); i++) {
            note(real, function.parameters().get(i).value(), arguments.get(i));
        }
        // What a local variable holds, if it is a pointer. A loop can bring a store to a load before it.
        Map<Value, AddressSpace> held = new HashMap<>();
        List<Instruction> instructions = function.instructions().toList();
        for (int before = -1; before < real.size() + held.size(); ) {
            before = real.size() + held.size();
            instructions.forEach(each -> propagate(each, real, held));
        }
        AddressSpace result = AddressSpace.THREAD;
        String unanswered = null;
        for (Instruction instruction : instructions) {
            if (instruction.opcode() == Opcode.RET && !instruction.operands().isEmpty()) {
                result = spaceOf(instruction.operand(0), real);
            } else if (leading.contains(instruction.callee())) {
                Call call = callOf(instruction, real);
                String mistake = mistake(call, instruction).orElse(follow(call).mistake());
                SourceLine line = instruction.line();
                if (mistake != null && answers && line != null) {
                    errors.add(line.error(mistake));
                } else if (unanswered == null) {
                    unanswered = mistake;
                }
            }
        }
        return new Outcome(result, unanswered);
    }

    private void propagate(Instruction instruction, Map<Value, AddressSpace> real, Map<Value, AddressSpace> held) {
        if (instruction.opcode() == Opcode.STORE) {
            note(held, instruction.operand(1), real.getOrDefault(instruction.operand(0), AddressSpace.THREAD));
        } else if (instruction.hasResult() && instruction.result().type() instanceof Type.Pointer) {
            Value.Local result = instruction.result();
            switch (instruction.opcode()) {
                case ALLOCA -> note(real, result, standsFor(result.name()));
                case LOAD -> note(real, result, held.getOrDefault(instruction.operand(0), AddressSpace.THREAD));
                case CALL -> {
                    Call call = callOf(instruction, real);
                    if (!call.arguments().stream().allMatch(AddressSpace.THREAD::equals)) {
                        note(real, result, follow(call).result());
                    }
                }
                default -> instruction.operands().forEach(each -> note(real, result, spaceOf(each, real)));
            }
        }
    }

    /** Objects for the other spaces are made in local variables with these names. */
    private static AddressSpace standsFor(String variable) {
        if (variable.startsWith(ThreadgroupVariables.MODEL)) {
            return AddressSpace.THREADGROUP;
        }
        return variable.equals(Initialisers.UNDERSTUDY) ? AddressSpace.CONSTANT : AddressSpace.THREAD;
    }

    private static void note(Map<Value, AddressSpace> spaces, Value pointer, AddressSpace space) {
        if (space != AddressSpace.THREAD) {
            spaces.putIfAbsent(pointer, space);
        }
    }

    private static AddressSpace spaceOf(Value value, Map<Value, AddressSpace> real) {
        return value.type() instanceof Type.Pointer pointer && pointer.addressSpace() != 0
                ? AddressSpace.of(pointer.addressSpace())
                : real.getOrDefault(value, AddressSpace.THREAD);
    }

    /** An argument whose type has its address space needs no help, and a result is made in {@code thread}. */
    private Call callOf(Instruction call, Map<Value, AddressSpace> real) {
        List<AddressSpace> arguments = new ArrayList<>();
        for (Value argument : call.operands().subList(1, call.operands().size())) {
            arguments.add(isGeneric(argument) ? spaceOf(argument, real) : AddressSpace.THREAD);
        }
        if (!arguments.isEmpty() && returnsThroughMemory.contains(call.callee())) {
            arguments.set(0, AddressSpace.THREAD);
        }
        return new Call(call.callee(), arguments);
    }

    private static boolean isGeneric(Value value) {
        return value.type() instanceof Type.Pointer pointer && pointer.addressSpace() == 0;
    }

    private Optional<String> mistake(Call call, Instruction instruction) {
        Choice choice = choices.get(call.symbol());
        Optional<Node> declaration = module.debugInfo(call.symbol());
        if (choice == null || declaration.isEmpty()) {
            return Optional.empty();
        }
        boolean member = ParameterReader.variables(declaration.get()).stream()
                .anyMatch(each -> each.text("name").matches("this|" + MemberFunctions.SELF));
        int shift = (returnsThroughMemory.contains(call.symbol()) ? 1 : 0) - (member ? 0 : 1);
        List<String> actual = new ArrayList<>(choice.own());
        for (int i = member ? 0 : 1;
                i < actual.size() && i + shift < call.arguments().size();
                i++) {
            if (isGeneric(instruction.argument(i + shift))) {
                actual.set(i, call.arguments().get(i + shift).toString());
            }
        }
        return choice.overruledBy(actual)
                .map(space -> "this needs the overload of '" + declaration.get().text("name") + "' for the " + space
                        + " address space, but from here this device reaches only the one at "
                        + declaration.get().line().map(SourceLine::toString).orElse("another line")
                        + ", which does something else: give both the same body, or set each member by name");
    }
}
