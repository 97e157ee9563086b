package io.github.metaljava.portable.msl;

import io.github.metaljava.portable.ir.Function;
import io.github.metaljava.portable.ir.Instruction;
import io.github.metaljava.portable.ir.Metadata.Node;
import io.github.metaljava.portable.ir.Opcode;
import io.github.metaljava.portable.ir.SourceLine;
import io.github.metaljava.portable.ir.Type;
import io.github.metaljava.portable.ir.Value;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;

/**
 * Finds pointers and references that change their address space, which MSL forbids and clang allows. The standard
 * library, and the members that the compiler writes, take objects from any space: those conversions are no mistakes.
 */
final class SpaceConversions {
    private final UserFunctions functions;
    private final Set<String> errors = new LinkedHashSet<>();

    private SpaceConversions(UserFunctions functions) {
        this.functions = functions;
    }

    /** Returns a diagnostic for each in a function. */
    static List<String> find(UserFunctions functions, String text, Supplier<Function> function) {
        SpaceConversions conversions = new SpaceConversions(functions);
        if (text.contains("addrspacecast")) {
            conversions.check(function.get());
        }
        return List.copyOf(conversions.errors);
    }

    private void check(Function function) {
        function.expandConstantExpressions();
        Map<Value, Instruction> definitions = function.definitions();
        for (Instruction user : function.instructions().toList()) {
            SourceLine line = user.line();
            for (int i = 0;
                    line != null
                            && user.opcode() != Opcode.GETELEMENTPTR
                            && i < user.operands().size();
                    i++) {
                Instruction cast = definitions.get(base(user.operand(i), definitions));
                if (cast != null && cast.opcode() == Opcode.ADDRSPACECAST) {
                    AddressSpace from = spaceOf(cast.operand(0));
                    AddressSpace to = spaceOf(cast.result());
                    if (to == AddressSpace.THREAD) {
                        misuse(user, i, from).ifPresent(message -> errors.add(line.error(message)));
                    } else if (from != AddressSpace.THREAD || isLocal(cast.operand(0), function, definitions)) {
                        errors.add(line.error(conversion(from, to)));
                    }
                }
            }
        }
    }

    private static Value base(Value pointer, Map<Value, Instruction> definitions) {
        Instruction definition = definitions.get(pointer);
        return definition != null && definition.opcode() == Opcode.GETELEMENTPTR
                ? base(definition.operand(0), definitions)
                : pointer;
    }

    private static AddressSpace spaceOf(Value pointer) {
        return pointer.type() instanceof Type.Pointer type ? AddressSpace.of(type.addressSpace()) : AddressSpace.THREAD;
    }

    /** What the standard library returns may be in any space, so only a variable or a parameter counts. */
    private static boolean isLocal(Value pointer, Function function, Map<Value, Instruction> definitions) {
        Instruction definition = definitions.get(base(pointer, definitions));
        if (definition == null || definition.opcode() != Opcode.LOAD) {
            return definition != null && definition.opcode() == Opcode.ALLOCA;
        }
        return function.instructions()
                .filter(each -> each.opcode() == Opcode.STORE && each.operand(1).equals(definition.operand(0)))
                .map(store -> base(store.operand(0), definitions))
                .anyMatch(stored -> stored instanceof Value.Local
                        && (!definitions.containsKey(stored)
                                || definitions.get(stored).opcode() == Opcode.ALLOCA));
    }

    private Optional<String> misuse(Instruction user, int operand, AddressSpace from) {
        return switch (user.opcode()) {
            case LOAD, STORE, RET -> Optional.of(conversion(from, AddressSpace.THREAD));
            case CALL ->
                functions
                        .callee(user.callee())
                        .flatMap(callee -> callee.parameter(operand - 1)
                                .flatMap(parameter -> misuse(callee.declaration(), parameter, from)));
            default -> Optional.empty();
        };
    }

    private static Optional<String> misuse(Node callee, Node parameter, AddressSpace from) {
        String name = callee.text("name");
        String owner = callee.node("scope").map(scope -> scope.text("name")).orElse("");
        boolean constructor = UserFunctions.isConstructorOrDestructor(callee);
        if (parameter.text("name").equals("this")) {
            return constructor || (owner.isEmpty() && name.startsWith("operator()"))
                    ? Optional.empty()
                    : Optional.of("'" + name + "' is for objects in the thread address space, but this one is in "
                            + from + ": add an overload with '" + from + "' after its parameters");
        }
        // One constructor or assignment may stand for the overloads of several address spaces.
        boolean merged = constructor || name.equals("operator=");
        return parameter
                .node("type")
                .filter(type -> DataType.aliases(type) || (!merged && DataType.isReference(type)))
                .map(_ -> "parameter '" + parameter.text("name") + "' of '" + name
                        + "' is in the thread address space, but the argument is in " + from);
    }

    private static String conversion(AddressSpace from, AddressSpace to) {
        return "a pointer or a reference cannot be converted from the " + from + " address space to " + to;
    }
}
