package io.github.metaljava.portable.kernel;

import io.github.metaljava.internal.msl.FunctionConstant;
import io.github.metaljava.internal.spi.CompileFailure;
import io.github.metaljava.internal.spi.CompileFailure.Culprit;
import io.github.metaljava.portable.ir.Function;
import io.github.metaljava.portable.ir.Instruction;
import io.github.metaljava.portable.ir.IrModule;
import io.github.metaljava.portable.ir.SourceLine;
import io.github.metaljava.portable.ir.Value;
import io.github.metaljava.portable.ir.Variable;
import io.github.metaljava.portable.msl.AddressSpace;
import io.github.metaljava.portable.msl.KernelDeclaration;
import io.github.metaljava.portable.msl.MslLibrary;
import io.github.metaljava.portable.msl.Parameter;
import java.util.ArrayDeque;
import java.util.Collection;
import java.util.Deque;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** A private copy of everything in a library that one kernel refers to. */
public final class KernelClosure {
    private final MslLibrary library;
    private final Map<String, String> initializers;
    private final Map<String, Function> functions = new LinkedHashMap<>();
    private final Map<String, Variable> variables = new LinkedHashMap<>();
    private final Set<String> askedWhetherDefined = new HashSet<>();
    private final Deque<Reference> found = new ArrayDeque<>();

    private record Reference(String symbol, SourceLine user) {}

    public KernelClosure(MslLibrary library, KernelDeclaration kernel) throws CompileFailure {
        this.library = library;
        this.initializers = Initializers.of(library.module());
        add(kernel.symbol(), kernel.line());
        for (Parameter.Resource resource : kernel.resources()) {
            if (resource.condition() != null) {
                add(resource.condition(), resource.line());
            }
        }
        for (Parameter.Handle handle : kernel.handles()) {
            if (handle.condition() != null) {
                add(handle.condition(), handle.line());
            }
        }
    }

    /** Visits a symbol and all that it leads to, depth first. Calls may nest too deep for this to recurse. */
    private void add(String symbol, SourceLine user) throws CompileFailure {
        Deque<Reference> pending = new ArrayDeque<>(List.of(new Reference(symbol, user)));
        while (!pending.isEmpty()) {
            Reference next = pending.pop();
            visit(next.symbol(), next.user());
            while (!found.isEmpty()) {
                pending.push(found.removeLast());
            }
        }
    }

    private void visit(String symbol, SourceLine user) throws CompileFailure {
        if (functions.containsKey(symbol) || variables.containsKey(symbol) || Intrinsics.isProvided(symbol)) {
            return;
        }
        Optional<Function> function = library.function(symbol, user);
        if (function.isPresent()) {
            visitFunction(function.get(), user);
            return;
        }
        Optional<Variable> variable = library.module().variable(symbol);
        Value initializer = variable.map(Variable::initializer).orElse(null);
        if (initializer == null) {
            throw refusal(user, "'" + library.sourceName(symbol) + "' is declared but not defined");
        }
        visitVariable(variable.orElseThrow(), initializer, user);
    }

    private void visitFunction(Function function, SourceLine user) {
        functions.put(function.name(), function);
        function.blocks()
                .forEach(block ->
                        block.instructions().removeIf(each -> each.callee().startsWith("llvm.var.annotation")));
        for (Instruction instruction : function.instructions().toList()) {
            if (instruction.callee().equals(Intrinsics.IS_DEFINED)) {
                instruction.argument(0).forEachGlobal(global -> askedWhetherDefined.add(global.name()));
            }
            for (Value operand : instruction.operands()) {
                findAll(operand, instruction.line() != null ? instruction.line() : user);
            }
        }
    }

    private void visitVariable(Variable variable, Value initializer, SourceLine user) throws CompileFailure {
        AddressSpace space = AddressSpace.of(variable.addressSpace());
        if (!variable.constant() && (space == AddressSpace.THREAD || space == AddressSpace.DEVICE)) {
            throw refusal(
                    user,
                    "'" + library.sourceName(variable.name())
                            + "' is static or at program scope, so it must be in the constant address space");
        }
        variables.put(variable.name(), variable);
        findAll(initializer, user);
        String function = initializers.get(variable.name());
        if (function != null && library.functionConstant(variable.name()).isEmpty()) {
            found.add(new Reference(function, user));
        }
    }

    private void findAll(Value value, SourceLine user) {
        value.forEachGlobal(global -> found.add(new Reference(global.name(), user)));
    }

    static CompileFailure refusal(SourceLine line, String message) {
        return new CompileFailure(Culprit.SOURCE, line.error(message));
    }

    /** Returns the function constants that the kernel refers to, by symbol. */
    public Map<String, FunctionConstant> functionConstants() {
        Map<String, FunctionConstant> constants = new LinkedHashMap<>();
        for (String symbol : variables.keySet()) {
            library.functionConstant(symbol)
                    .map(each -> new FunctionConstant(
                            each.name(), each.index(), each.type(), !askedWhetherDefined.contains(symbol)))
                    .ifPresent(constant -> constants.put(symbol, constant));
        }
        return constants;
    }

    IrModule module() {
        return library.module();
    }

    Collection<Function> functions() {
        return functions.values();
    }

    Collection<Variable> variables() {
        return variables.values();
    }

    /** Returns the functions that compute the kernel's derived constants, in order. */
    List<String> initializers() {
        return initializers.values().stream()
                .filter(functions::containsKey)
                .distinct()
                .toList();
    }
}
