package io.github.metaljava.portable.msl;

import io.github.metaljava.portable.ir.Function;
import io.github.metaljava.portable.ir.Instruction;
import io.github.metaljava.portable.ir.Metadata.Node;
import io.github.metaljava.portable.ir.Opcode;
import io.github.metaljava.portable.ir.SourceLine;
import io.github.metaljava.portable.ir.Value;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Supplier;
import java.util.regex.Pattern;

/**
 * Finds pointers and references to a component of a vector. Here a component is a member of a struct, but in MSL it has no
 * address. A const reference is allowed, since Apple's compiler binds it to a copy.
 */
final class ComponentAddresses {
    /** An instruction that gives {@code v.x} or {@code v[i]}. The parsed IR no longer has the names of structs. */
    private static final Pattern COMPONENT = Pattern.compile("\n  %([\\w.]+) = (?:getelementptr [a-z ]*"
            + "%\"struct\\.metal::__vectors::__components|call [^@\n]*@_ZN[VK]*5metal9__vectors\\w+ixEl\\()");

    private final UserFunctions functions;
    private final Set<String> errors = new LinkedHashSet<>();

    private ComponentAddresses(UserFunctions functions) {
        this.functions = functions;
    }

    /** Returns a diagnostic for each in a function. */
    static List<String> find(UserFunctions functions, String text, Supplier<Function> function) {
        Set<String> components = new HashSet<>();
        COMPONENT.matcher(text).results().forEach(found -> components.add(found.group(1)));
        ComponentAddresses addresses = new ComponentAddresses(functions);
        if (!components.isEmpty()) {
            addresses.check(function.get(), components);
        }
        return List.copyOf(addresses.errors);
    }

    private void check(Function function, Set<String> components) {
        for (Instruction user : function.instructions().toList()) {
            SourceLine line = user.line();
            for (int i = 0; i < user.operands().size(); i++) {
                if (user.operand(i) instanceof Value.Local local && components.contains(local.name())) {
                    if (user.opcode() == Opcode.ADDRSPACECAST) {
                        components.add(user.result().name());
                    } else if (line != null && keepsAddress(function, user, i, line)) {
                        errors.add(line.error("a component of a vector has no address, so no pointer or non-const"
                                + " reference can refer to it: copy it to a variable, or pass the whole vector"));
                    }
                }
            }
        }
    }

    private boolean keepsAddress(Function function, Instruction user, int operand, SourceLine line) {
        return switch (user.opcode()) {
            case GETELEMENTPTR -> true;
            case STORE ->
                operand == 0
                        && functions.declaration(function.name()).stream()
                                .flatMap(declaration -> declaration.nodes("retainedNodes").stream())
                                .filter(variable -> variable.number("line") == line.line())
                                .noneMatch(ComponentAddresses::isConstReference);
            case RET ->
                functions
                        .declaration(function.name())
                        .flatMap(declaration -> declaration.node("type"))
                        .flatMap(type -> type.nodes("types").stream().findFirst())
                        .filter(DataType::aliases)
                        .isPresent();
            case CALL ->
                LibraryArguments.writes(user.callee())
                        || functions
                                .callee(user.callee())
                                .flatMap(callee -> callee.parameter(operand - 1))
                                .flatMap(parameter -> parameter.node("type"))
                                .filter(DataType::aliases)
                                .isPresent();
            default -> false;
        };
    }

    private static boolean isConstReference(Node variable) {
        return variable.node("type")
                .filter(type -> DataType.isReference(type) && !DataType.aliases(type))
                .isPresent();
    }
}
