package io.github.metaljava.portable.msl;

import io.github.metaljava.portable.ir.Block;
import io.github.metaljava.portable.ir.Builder;
import io.github.metaljava.portable.ir.Function;
import io.github.metaljava.portable.ir.Instruction;
import io.github.metaljava.portable.ir.IrModule;
import io.github.metaljava.portable.ir.Type;
import io.github.metaljava.portable.ir.Value;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/**
 * Thread positions and bindings that are declared at program scope. Each becomes a parameter of the kernels that use it,
 * which pass its address on to the functions that they call.
 */
final class ProgramScopeInputs {
    private final IrModule module;
    private final Map<String, Parameter> inputs;
    private final Map<String, Set<String>> references = new ConcurrentHashMap<>();

    /** Takes the inputs by the symbols of their variables, in a fixed order. */
    ProgramScopeInputs(IrModule module, Map<String, Parameter> inputs) {
        this.module = module;
        this.inputs = inputs;
    }

    /** Returns the parameters that a kernel gets after its own. */
    List<Parameter> parametersOf(String kernel) {
        return usedBy(kernel).stream().map(this::parameter).distinct().toList();
    }

    /** Variables that share a binding share its parameter. */
    private Parameter parameter(String symbol) {
        Parameter own = inputs.get(symbol);
        return inputs.values().stream()
                .filter(each -> own != null && slot(each).equals(slot(own)))
                .findFirst()
                .orElseThrow();
    }

    private static List<?> slot(Parameter parameter) {
        return switch (parameter) {
            case Parameter.Position position -> List.of(position);
            case Parameter.Handle handle -> List.of(handle.type(), handle.index());
            case Parameter.Resource resource -> List.of(resource.space(), resource.index(), resource.element());
        };
    }

    private List<String> usedBy(String function) {
        if (inputs.isEmpty()) {
            return List.of();
        }
        Set<String> reached = new HashSet<>();
        for (Deque<String> pending = new ArrayDeque<>(List.of(function)); !pending.isEmpty(); ) {
            references.computeIfAbsent(pending.pop(), this::globalsIn).stream()
                    .filter(reached::add)
                    .forEach(pending::push);
        }
        return inputs.keySet().stream().filter(reached::contains).toList();
    }

    private Set<String> globalsIn(String function) {
        Set<String> symbols = new HashSet<>();
        module.function(function).stream()
                .flatMap(Function::instructions)
                .flatMap(each -> each.operands().stream())
                .forEach(operand -> operand.forEachGlobal(global -> symbols.add(global.name())));
        return symbols;
    }

    /** Returns the function with the parameters that it needs, and with those in place of the variables. */
    Function pass(Function function, boolean isKernel) {
        List<String> used = usedBy(function.name());
        if (used.isEmpty()) {
            return function;
        }
        function.expandConstantExpressions();
        List<Function.Parameter> parameters = new ArrayList<>(function.parameters());
        Map<Object, Value> addresses = new HashMap<>();
        Map<Value, Value> replacements = new HashMap<>();
        Builder out = new Builder(
                function, function.emptyCopy("", Type.VOID, List.of()).addBlock());
        for (String symbol : used) {
            Type type = module.variable(symbol).orElseThrow().type();
            Value address = addresses.computeIfAbsent(isKernel ? parameter(symbol) : symbol, _ -> {
                // A struct is passed by its address anyway.
                boolean byValue = isKernel && !(type instanceof Type.Struct);
                Value.Local given = new Value.Local(byValue ? type : Type.PTR, function.freshName());
                parameters.add(new Function.Parameter(given, ""));
                return byValue ? stored(out, given) : given;
            });
            replacements.put(new Value.Global(Type.PTR, symbol), address);
        }
        Function extended = function.emptyCopy(function.name(), function.returnType(), parameters);
        for (Block block : function.blocks()) {
            List<Instruction> copy = extended.addBlock(block.label()).instructions();
            copy.addAll(out.block().drain());
            block.instructions().forEach(each -> copy.add(withInputs(each)));
        }
        extended.substitute(replacements);
        return extended;
    }

    private static Value stored(Builder out, Value value) {
        Value slot = out.alloca(value.type(), Long.BYTES);
        out.store(value, slot);
        return slot;
    }

    private Instruction withInputs(Instruction instruction) {
        if (instruction.callee().isEmpty()) {
            return instruction;
        }
        List<Value> operands = new ArrayList<>(instruction.operands());
        usedBy(instruction.callee()).forEach(symbol -> operands.add(new Value.Global(Type.PTR, symbol)));
        return instruction.withOperands(operands);
    }
}
