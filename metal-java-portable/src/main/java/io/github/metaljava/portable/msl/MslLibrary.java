package io.github.metaljava.portable.msl;

import io.github.metaljava.internal.spi.CompileFailure;
import io.github.metaljava.internal.spi.CompileFailure.Culprit;
import io.github.metaljava.internal.spi.CompileRequest.FloatMath;
import io.github.metaljava.internal.spi.FunctionConstant;
import io.github.metaljava.internal.spi.ReflectedType;
import io.github.metaljava.portable.ir.Function;
import io.github.metaljava.portable.ir.IrException;
import io.github.metaljava.portable.ir.IrModule;
import io.github.metaljava.portable.ir.Metadata.Node;
import io.github.metaljava.portable.ir.SourceLine;
import io.github.metaljava.portable.ir.Type;
import io.github.metaljava.portable.ir.Value;
import io.github.metaljava.portable.ir.Variable;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;

/** A compiled translation unit: its IR, its kernels and its function constants. It is immutable. */
public final class MslLibrary {
    private static final int LAST_CONSTANT_INDEX = 65535;

    private final IrModule module;
    private final FloatMath math;
    private final Map<String, KernelDeclaration> kernels = new LinkedHashMap<>();
    private final Map<String, FunctionConstant> constants = new HashMap<>();

    MslLibrary(IrModule module, FloatMath math) throws CompileFailure {
        this.module = module;
        this.math = math;
        Map<String, List<Annotation>> annotated = new LinkedHashMap<>();
        for (Value entry : module.variable("llvm.global.annotations")
                .map(Variable::initializer)
                .map(Annotation::elements)
                .orElse(List.of())) {
            Annotation annotation = Annotation.of(module, Annotation.elements(entry));
            if (annotation.target() instanceof Value.Global global) {
                annotated.computeIfAbsent(global.name(), _ -> new ArrayList<>()).add(annotation);
            }
        }
        List<String> errors = new ArrayList<>();
        annotated.forEach((symbol, annotations) -> read(symbol, annotations, errors));
        if (!errors.isEmpty()) {
            throw new CompileFailure(
                    Culprit.SOURCE, String.join("\n", errors.stream().distinct().toList()));
        }
    }

    /** Takes one kernel from another compiler, whose IR follows this front end's conventions. */
    public MslLibrary(
            IrModule module, FloatMath math, KernelDeclaration kernel, Map<String, FunctionConstant> bySymbol) {
        this.module = module;
        this.math = math;
        kernels.put(kernel.name(), kernel);
        constants.putAll(bySymbol);
    }

    private void read(String symbol, List<Annotation> annotations, List<String> errors) {
        if (Annotation.find(annotations, "kernel").isPresent()) {
            module.function(symbol).ifPresent(function -> readKernel(function, annotations, errors));
        } else if (module.variable(symbol).isPresent()) {
            Annotation annotation = annotations.getFirst();
            if (annotation.name().equals("function_constant")) {
                readConstant(symbol, annotation, errors);
            } else {
                errors.add(annotation
                        .line()
                        .error("[[" + annotation.name() + "]] on a variable is not supported on this device"));
            }
        }
    }

    private void readKernel(Function function, List<Annotation> annotations, List<String> errors) {
        Node debugInfo = debugInfo(function.name());
        SourceLine line = debugInfo.line().orElse(annotations.getFirst().line());
        String name = Annotation.find(annotations, "host_name")
                .flatMap(annotation -> annotation.arguments().stream().findFirst())
                .flatMap(module::string)
                .orElseGet(() -> qualifiedName(debugInfo));
        if (!function.returnType().equals(Type.VOID)) {
            errors.add(line.error("kernel '" + name + "' must return void"));
            return;
        }
        OptionalLong maxThreads = Annotation.find(annotations, "max_total_threads_per_threadgroup")
                .map(annotation -> OptionalLong.of(annotation.number().orElse(0)))
                .orElse(OptionalLong.empty());
        if (maxThreads.orElse(1) < 1) {
            errors.add(line.error("max_total_threads_per_threadgroup needs a positive integer"));
        }
        List<Parameter> parameters = new ParameterReader(module, errors).read(function, debugInfo, line);
        KernelDeclaration kernel = new KernelDeclaration(name, function.name(), line, maxThreads, parameters);
        // Parameters that function constants enable may share an index, as long as only one is enabled.
        errors.addAll(KernelDeclaration.clashes(kernel.resources().stream()
                .filter(resource -> resource.condition() == null)
                .toList()));
        errors.addAll(HandleIndices.clashes(kernel.handles().stream()
                .filter(handle -> handle.condition() == null)
                .toList()));
        if (kernels.putIfAbsent(name, kernel) != null) {
            errors.add(line.error("there is already a kernel named '" + name + "'"));
        }
    }

    private void readConstant(String symbol, Annotation annotation, List<String> errors) {
        Node variable = debugInfo(symbol);
        String name = qualifiedName(variable);
        long index = annotation.number().orElse(-1);
        String problem;
        if (index < 0 || index > LAST_CONSTANT_INDEX) {
            problem = "needs an index between 0 and " + LAST_CONSTANT_INDEX;
        } else if (constants.values().stream().anyMatch(other -> other.index() == index)) {
            problem = "has index " + index + ", which another one has already";
        } else if (AddressSpace.of(module.variable(symbol).orElseThrow().addressSpace()) != AddressSpace.CONSTANT) {
            problem = "must be in the constant address space";
        } else if (DataType.in(variable, "type").reflected() instanceof ReflectedType.Numeric type
                && type.columns() == 1) {
            constants.put(symbol, new FunctionConstant(name, (int) index, type, true));
            return;
        } else {
            problem = "must be a scalar or a vector";
        }
        errors.add(annotation.line().error("function constant '" + name + "' " + problem));
    }

    private Node debugInfo(String symbol) {
        return module.debugInfo(symbol).orElseThrow(() -> new IrException("no debug information for " + symbol));
    }

    private static String qualifiedName(Node declaration) {
        return declaration
                        .node("scope")
                        .filter(scope -> scope.kind().equals("DINamespace")
                                && !scope.text("name").isEmpty())
                        .map(namespace -> qualifiedName(namespace) + "::")
                        .orElse("")
                + declaration.text("name");
    }

    public IrModule module() {
        return module;
    }

    public FloatMath math() {
        return math;
    }

    public List<String> kernelNames() {
        return List.copyOf(kernels.keySet());
    }

    public KernelDeclaration kernel(String name) throws CompileFailure {
        KernelDeclaration kernel = kernels.get(name);
        if (kernel == null) {
            throw new CompileFailure(Culprit.SOURCE, "The library has no kernel named '" + name + "'.");
        }
        return kernel;
    }

    /** Returns the function constant that a global variable is. Whether it is required depends on the kernel. */
    public Optional<FunctionConstant> functionConstant(String symbol) {
        return Optional.ofNullable(constants.get(symbol));
    }

    /** Returns what the source calls a function or a variable. */
    public String sourceName(String symbol) {
        return module.debugInfo(symbol)
                .map(node -> node.text("name"))
                .filter(name -> !name.isEmpty())
                .orElse(symbol);
    }
}
