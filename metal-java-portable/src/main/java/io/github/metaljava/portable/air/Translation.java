package io.github.metaljava.portable.air;

import io.github.metaljava.internal.msl.FunctionConstant;
import io.github.metaljava.internal.spi.CompileFailure;
import io.github.metaljava.portable.air.AirLibrary.MslCompiler;
import io.github.metaljava.portable.ir.Builder;
import io.github.metaljava.portable.ir.Function;
import io.github.metaljava.portable.ir.IrModule;
import io.github.metaljava.portable.ir.ModulePrinter;
import io.github.metaljava.portable.ir.Type;
import io.github.metaljava.portable.ir.Value;
import io.github.metaljava.portable.ir.Variable;
import io.github.metaljava.portable.msl.AddressSpace;
import io.github.metaljava.portable.msl.KernelDeclaration;
import io.github.metaljava.portable.msl.MslLibrary;
import io.github.metaljava.portable.msl.Parameter;
import io.github.metaljava.portable.msl.ThreadAttribute;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;

/** Makes a translation unit of one kernel's module. */
final class Translation {
    private static final String KERNEL = "air.kernel";
    private static final String CONSTRUCTORS = "llvm.global_ctors";

    /** A kernel gets a constructor if both name one variable. This is that variable, however deep the others lie. */
    private static final Variable INITIALIZED =
            new Variable("air.initialized", AddressSpace.CONSTANT.number(), false, Type.I8, Value.zero(Type.I8), 1);

    /** The value of {@code mem_flags::mem_threadgroup}. */
    private static final int THREADGROUP_MEMORY = 2;

    private final AirModule module;
    private final Reflection reflection;
    private final List<Reflection.Constant> constants;
    private final Symbols symbols;
    private final Shims shims = new Shims();
    private final Calls calls = new Calls(shims);
    private final Importer importer;
    private final ModulePrinter printer = new ModulePrinter("spir64");

    private Translation(String name, AirModule module) {
        this.module = module;
        this.reflection = new Reflection(module, name);
        this.constants = reflection.constants();
        this.symbols = new Symbols(
                module, constants.stream().map(Reflection.Constant::symbol).collect(Collectors.toSet()));
        this.importer = new Importer(module.ir(), symbols, calls);
    }

    static MslLibrary of(String name, AirModule module, MslCompiler compiler) throws CompileFailure, IOException {
        return new Translation(name, module).translate(name, compiler);
    }

    private MslLibrary translate(String name, MslCompiler compiler) throws CompileFailure, IOException {
        KernelDeclaration kernel = new KernelDeclaration(
                name,
                KERNEL,
                reflection.line(),
                reflection.maxThreads(),
                Optional.empty(),
                reflection.parameters(symbols::variable));
        Map<String, FunctionConstant> bySymbol = new HashMap<>();
        constants.forEach(each -> bySymbol.put(symbols.variable(each.symbol()), each.declared()));
        importer.add(reflection.function().name());
        List<String> constructors = constructors();
        List<Variable> variables = symbols.translateVariables();

        printKernel(kernel, variables);
        printInitializer(constructors);
        importer.functions().forEach(function -> printer.add(function, "internal", ""));
        variables.forEach(variable -> printer.add(withInitialValue(variable), "internal"));
        shims.printTo(printer, compiler, reflection.math());
        return new MslLibrary(new IrModule(printer.finish(_ -> "")), reflection.math(), kernel, bySymbol);
    }

    private static Variable withInitialValue(Variable variable) {
        return Symbols.isUndefined(variable.initializer())
                ? new Variable(
                        variable.name(),
                        variable.addressSpace(),
                        variable.constant(),
                        variable.type(),
                        Value.zero(variable.type()),
                        variable.alignment())
                : variable;
    }

    /** Imports the functions that compute the program-scope constants from the function constants. */
    private List<String> constructors() {
        List<String> names = new ArrayList<>();
        module.ir()
                .variable(CONSTRUCTORS)
                .map(Variable::initializer)
                .ifPresent(table -> table.forEachGlobal(function -> names.add(function.name())));
        return names.stream().map(this::constructor).toList();
    }

    private String constructor(String name) {
        if (module.ir()
                .function(name)
                .filter(each -> each.parameters().isEmpty() && each.returnType().equals(Type.VOID))
                .isEmpty()) {
            throw Refusal.damaged("its constructor '" + name + "' has no body, or the wrong type");
        }
        importer.add(name);
        return symbols.function(name);
    }

    /** Writes the function that takes its parameters as a kernel from source does, and calls the one from AIR. */
    private void printKernel(KernelDeclaration kernel, List<Variable> variables) {
        Function original = reflection.function();
        List<Function.Parameter> parameters = new ArrayList<>();
        for (Parameter parameter : kernel.parameters()) {
            Type type = original.parameters().get(parameters.size()).value().type();
            boolean byAddress = parameter instanceof Parameter.Handle || type instanceof Type.Vector;
            parameters.add(
                    new Function.Parameter(new Value.Local(byAddress ? Type.PTR : type, "p" + parameters.size()), ""));
        }
        Function function = new Function(KERNEL, Type.VOID, parameters);
        Builder out = new Builder(function, function.addBlock());
        out.load(Type.I8, INITIALIZED.address());
        // A kernel has the function constants that it refers to, and those that it asks about are optional.
        for (Reflection.Constant constant : constants) {
            Value address = symbols.address(constant.symbol());
            out.load(Type.I8, address);
            if (!constant.declared().required()) {
                out.call(Type.I1, Calls.IS_DEFINED, address);
            }
        }
        List<Value> arguments = new ArrayList<>();
        for (Function.Parameter parameter : parameters) {
            Type type = original.parameters().get(arguments.size()).value().type();
            // An array of textures or samplers is passed by its address in AIR too.
            arguments.add(
                    type.equals(parameter.value().type()) ? parameter.value() : out.load(type, parameter.value()));
        }
        Builder body = initializeThreadgroup(function, out, variables);
        body.call(Type.VOID, symbols.function(original.name()), arguments.toArray(Value[]::new));
        body.ret();
        printer.add(function, "internal", "");
    }

    /** Apple's compiler accepts an initial value for a threadgroup variable, and emits no code to store it. */
    private Builder initializeThreadgroup(Function function, Builder entry, List<Variable> variables) {
        List<Variable> initialized = variables.stream()
                .filter(each -> AddressSpace.of(each.addressSpace()) == AddressSpace.THREADGROUP)
                .filter(each -> !Symbols.isUndefined(each.initializer()))
                .toList();
        if (initialized.isEmpty()) {
            return entry;
        }
        Builder first = new Builder(function, function.addBlock());
        Builder all = new Builder(function, function.addBlock());
        Value index = entry.call(Type.I32, ThreadAttribute.THREAD_INDEX_IN_THREADGROUP.intrinsic(), Value.i32(0));
        entry.branch(entry.compare("eq", index, Value.i32(0)), first.block(), all.block());
        for (Variable variable : initialized) {
            Variable value = new Variable(
                    "initial." + variable.name(),
                    AddressSpace.CONSTANT.number(),
                    true,
                    variable.type(),
                    variable.initializer(),
                    variable.alignment());
            printer.add(value, "internal");
            Calls.transfer(
                    first,
                    "memcpy",
                    List.of(
                            variable.address(),
                            value.address(),
                            Value.i64(variable.type().size())));
        }
        first.jump(all.block());
        calls.intrinsic(all, "air.wg.barrier", Type.VOID, List.of(Value.i32(THREADGROUP_MEMORY), Value.i32(1)));
        return all;
    }

    private void printInitializer(List<String> constructors) {
        printer.add(INITIALIZED, "internal");
        if (constructors.isEmpty()) {
            return;
        }
        Function function = new Function("air.initializer", Type.VOID, List.of());
        Builder out = new Builder(function, function.addBlock());
        out.load(Type.I8, INITIALIZED.address());
        constructors.forEach(constructor -> out.call(Type.VOID, constructor));
        out.ret();
        printer.add(function, "internal", "");
        Type row = new Type.Struct(List.of(Type.I32, Type.PTR, Type.PTR), false);
        Type table = new Type.Array(1, row);
        Value entry = new Value.Aggregate(
                row, List.of(Value.i32(0), new Value.Global(Type.PTR, function.name()), Value.zero(Type.PTR)));
        printer.add(
                new Variable(CONSTRUCTORS, 0, false, table, new Value.Aggregate(table, List.of(entry)), Long.BYTES),
                "appending");
    }
}
