package io.github.metaljava.portable.msl;

import io.github.metaljava.portable.ir.Function;
import io.github.metaljava.portable.ir.IrModule;
import io.github.metaljava.portable.ir.Metadata.Node;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.Supplier;

/** The functions that the user wrote, as clang's IR has them before any optimisation. */
final class UserFunctions {
    final IrModule module;

    private final String ir;
    private final String libraryFolder;
    private final Map<String, Function> parsed = new HashMap<>();
    private final Map<String, Optional<Callee>> callees = new HashMap<>();

    /** A function's debug information, and its parameters in the source and in the IR. */
    record Callee(Node declaration, List<Node> parameters, List<Function.Parameter> lowered) {
        /** Returns the parameter that takes an argument, unless that is passed or returned through memory. */
        Optional<Node> parameter(int argument) {
            // A result that is returned through memory comes first.
            int position = argument - (lowered.size() - parameters.size());
            return position < 0
                            || position > argument
                            || argument >= lowered.size()
                            || !lowered.get(argument).attributes().isEmpty()
                    ? Optional.empty()
                    : Optional.of(parameters.get(position));
        }
    }

    UserFunctions(String ir, String libraryFolder) {
        this.module = new IrModule(ir);
        this.ir = ir;
        this.libraryFolder = libraryFolder;
    }

    /** Gives an action each that has one of these names, with its text. It is parsed once, if the action asks for it. */
    void forEach(Set<String> names, BiConsumer<Supplier<Function>, String> action) {
        for (int start = ir.indexOf("\ndefine "); start >= 0; start = ir.indexOf("\ndefine ", start + 1)) {
            int name = ir.indexOf('@', start) + 1;
            String symbol = ir.substring(name, ir.indexOf('(', name));
            if (names.contains("@" + symbol) && declaration(symbol).isPresent()) {
                action.accept(() -> function(symbol), ir.substring(name, ir.indexOf("\n}\n", start)));
            }
        }
    }

    private Function function(String symbol) {
        return parsed.computeIfAbsent(symbol, _ -> module.function(symbol).orElseThrow());
    }

    /** Returns nothing for a function that the user did not write. */
    Optional<Node> declaration(String symbol) {
        return module.debugInfo(symbol)
                .filter(node -> !node.text("flags").contains("Artificial"))
                .filter(node -> node.line()
                        .filter(line -> !line.file().contains(libraryFolder))
                        .isPresent());
    }

    static boolean isConstructorOrDestructor(Node function) {
        String name = function.text("name").replaceFirst("<.*", "");
        String owner = function.node("scope").map(scope -> scope.text("name")).orElse("");
        return name.startsWith("~") || (owner + "<").startsWith(name + "<");
    }

    Optional<Callee> callee(String symbol) {
        return callees.computeIfAbsent(
                symbol,
                _ -> declaration(symbol)
                        .map(declaration -> new Callee(
                                declaration,
                                ParameterReader.variables(declaration),
                                function(symbol).parameters())));
    }
}
