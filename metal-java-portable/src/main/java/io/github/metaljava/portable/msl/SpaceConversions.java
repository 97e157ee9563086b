package io.github.metaljava.portable.msl;

import io.github.metaljava.portable.ir.Function;
import io.github.metaljava.portable.ir.Instruction;
import io.github.metaljava.portable.ir.IrModule;
import io.github.metaljava.portable.ir.Metadata.Node;
import io.github.metaljava.portable.ir.Opcode;
import io.github.metaljava.portable.ir.SourceLine;
import io.github.metaljava.portable.ir.Type;
import io.github.metaljava.portable.ir.Value;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * Finds pointers and references that change their address space, which MSL forbids and clang allows. The standard
 * library, and the members that the compiler writes, take objects from any space: those conversions are no mistakes.
 */
final class SpaceConversions {
    private final IrModule module;
    private final String libraryFolder;
    private final Set<String> errors = new LinkedHashSet<>();
    private final Map<String, Optional<Callee>> callees = new HashMap<>();

    private record Callee(Node declaration, List<Node> parameters, List<Function.Parameter> lowered) {}

    private SpaceConversions(IrModule module, String libraryFolder) {
        this.module = module;
        this.libraryFolder = libraryFolder;
    }

    /** Returns a diagnostic for each. Only functions that have a conversion are parsed. */
    static List<String> find(String ir, String libraryFolder) {
        SpaceConversions conversions = new SpaceConversions(new IrModule(ir), libraryFolder);
        for (int start = ir.indexOf("\ndefine "), cast = 0; start >= 0; start = ir.indexOf("\ndefine ", start + 1)) {
            cast = cast < start ? ir.indexOf("addrspacecast", start) : cast;
            if (cast < 0) {
                break;
            }
            int name = ir.indexOf('@', start) + 1;
            String symbol = ir.substring(name, ir.indexOf('(', name));
            if (cast < ir.indexOf("\n}\n", start)
                    && conversions.declaration(symbol).isPresent()) {
                conversions.module.function(symbol).ifPresent(conversions::check);
            }
        }
        return List.copyOf(conversions.errors);
    }

    /** Returns nothing for a function that the user did not write. */
    private Optional<Node> declaration(String symbol) {
        return module.debugInfo(symbol)
                .filter(node -> !node.text("flags").contains("Artificial"))
                .filter(node -> node.line()
                        .filter(line -> !line.file().contains(libraryFolder))
                        .isPresent());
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
                callees.computeIfAbsent(user.callee(), this::callee)
                        .flatMap(callee -> misuse(callee, operand - 1, from));
            default -> Optional.empty();
        };
    }

    private Optional<Callee> callee(String symbol) {
        return declaration(symbol)
                .flatMap(declaration -> module.function(symbol)
                        .map(function -> new Callee(
                                declaration, ParameterReader.variables(declaration), function.parameters())));
    }

    private static Optional<String> misuse(Callee callee, int argument, AddressSpace from) {
        // A result that is returned through memory comes first.
        int position = argument - (callee.lowered().size() - callee.parameters().size());
        if (position < 0
                || position > argument
                || argument >= callee.lowered().size()
                || !callee.lowered().get(argument).attributes().isEmpty()) {
            return Optional.empty();
        }
        Node parameter = callee.parameters().get(position);
        String name = callee.declaration().text("name");
        if (parameter.text("name").equals("this")) {
            String owner = callee.declaration()
                    .node("scope")
                    .map(scope -> scope.text("name"))
                    .orElse("");
            boolean exempt = name.startsWith("~")
                    || (owner + "<").startsWith(name.replaceFirst("<.*", "") + "<")
                    || (owner.isEmpty() && name.startsWith("operator()"));
            return exempt
                    ? Optional.empty()
                    : Optional.of("'" + name + "' is for objects in the thread address space, but this one is in "
                            + from + ": add an overload with '" + from + "' after its parameters");
        }
        // Whether Apple's compiler binds a const reference to a copy is not known.
        return parameter
                .node("type")
                .flatMap(DataType::unqualified)
                .filter(type -> type.text("tag").equals("DW_TAG_pointer_type")
                        || (type.text("tag").equals("DW_TAG_reference_type")
                                && !type.node("baseType").map(DataType::isConst).orElse(false)))
                .map(_ -> "parameter '" + parameter.text("name") + "' of '" + name
                        + "' is in the thread address space, but the argument is in " + from);
    }

    private static String conversion(AddressSpace from, AddressSpace to) {
        return "a pointer or a reference cannot be converted from the " + from + " address space to " + to;
    }
}
