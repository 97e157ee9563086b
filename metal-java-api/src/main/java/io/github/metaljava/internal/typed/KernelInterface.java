package io.github.metaljava.internal.typed;

import io.github.metaljava.ComputePipeline;
import io.github.metaljava.FunctionConstant;
import io.github.metaljava.Library;
import io.github.metaljava.MslName;
import io.github.metaljava.ValidationException;
import io.github.metaljava.internal.context.Bridge;
import io.github.metaljava.internal.context.RuleId;
import io.github.metaljava.internal.layout.Names;
import io.github.metaljava.internal.model.Handle;
import io.github.metaljava.internal.record.PipelineHandle;
import java.lang.invoke.MethodHandles;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import java.util.function.Function;

/** Checks an interface against a library, and implements it: all at once, or each method at its first call. */
public final class KernelInterface<T> {
    private final Library library;
    private final Handle libraryHandle;
    private final Class<T> type;
    private final MethodHandles.Lookup lookup;
    private final Function<PipelineHandle, ComputePipeline> wrap;
    private final boolean asInferred;
    private final List<Method> methods;

    /** Overloads share one pipeline; each method then gets a handle of its own on it. */
    private final Map<Specialisation, Once<PipelineHandle>> pipelines = new ConcurrentHashMap<>();

    /** The implementations that bind on demand, by their function constants. They close together. */
    private final Map<Map<String, Object>, T> variants = new ConcurrentHashMap<>();

    /** What closing closes. It guards itself and {@link #closed}. */
    private final List<Handle> owned = new ArrayList<>();

    private boolean closed;

    private record Specialisation(String kernel, Map<?, ?> constants) {}

    /** The last argument says whether the library was compiled as it was when extents were inferred from it. */
    public KernelInterface(
            Library library,
            Class<T> type,
            MethodHandles.Lookup lookup,
            Function<PipelineHandle, ComputePipeline> wrap,
            boolean asInferred) {
        this.library = library;
        this.libraryHandle = (Handle) Bridge.ROOT.unwrap(library);
        this.type = type;
        this.lookup = lookup;
        this.wrap = wrap;
        this.asInferred = asInferred;
        this.methods = Implementations.abstractMethods(type);
    }

    /** Builds every pipeline, and reports every mismatch. The result does not need the library. */
    public T bind(Map<?, ?> constants) {
        checkInterface();
        List<String> mismatches = new ArrayList<>();
        List<Function<Object[], ?>> bodies = new ArrayList<>();
        Map<String, PipelineHandle> built = new HashMap<>();
        try {
            for (Method method : methods) {
                Consumer<String> report = reporter(method, mismatches);
                try {
                    if (isClose(method)) {
                        bodies.add(this::bodyOfClose);
                    } else {
                        PipelineHandle pipeline =
                                built.computeIfAbsent(kernelName(method), kernel -> build(kernel, constants));
                        body(method, pipeline, report).ifPresent(bodies::add);
                    }
                } catch (ValidationException e) {
                    if (e.rule().id().equals(RuleId.USE_AFTER_CLOSE.id())) {
                        throw e;
                    }
                    report.accept(e.getMessage());
                }
            }
            refuse(mismatches);
            return instantiate(bodies);
        } catch (RuntimeException e) {
            close();
            throw e;
        } finally {
            built.values().forEach(pipeline -> pipeline.owner.close());
        }
    }

    /** Builds nothing yet. The result takes over the library. */
    public T bindOnDemand() {
        own(libraryHandle);
        try {
            checkInterface();
            return variant(Map.of());
        } catch (RuntimeException e) {
            close();
            throw e;
        }
    }

    private T variant(Map<String, Object> constants) {
        return variants.computeIfAbsent(
                constants,
                _ -> instantiate(methods.stream()
                        .map(method -> onDemand(method, constants))
                        .toList()));
    }

    private Function<Object[], ?> onDemand(Method method, Map<String, Object> constants) {
        if (isClose(method)) {
            return this::bodyOfClose;
        }
        if (setsConstant(method)) {
            return arguments -> {
                Map<String, Object> more = new HashMap<>(constants);
                more.put(mslName(method), Objects.requireNonNull(arguments[0], "value"));
                return variant(more);
            };
        }
        Once<Function<Object[], ?>> bound = new Once<>(() -> {
            List<String> mismatches = new ArrayList<>();
            PipelineHandle pipeline = pipeline(kernelName(method), constants);
            Optional<Function<Object[], ?>> body = body(method, pipeline, reporter(method, mismatches));
            refuse(mismatches);
            return body.orElseThrow();
        });
        return arguments -> bound.get().apply(arguments);
    }

    /** Variants share a pipeline if they agree on the constants that its kernel uses. */
    private PipelineHandle pipeline(String kernel, Map<String, Object> constants) {
        Map<String, Object> used = new HashMap<>();
        List<String> missing = new ArrayList<>();
        for (FunctionConstant constant : library.functionConstants(kernel)) {
            Object value = constants.get(constant.name());
            if (value != null) {
                used.put(constant.name(), value);
            } else if (constant.isRequired()) {
                methods.stream()
                        .filter(method ->
                                setsConstant(method) && mslName(method).equals(constant.name()))
                        .forEach(method -> missing.add("'%s' from %s".formatted(constant.name(), method.getName())));
            }
        }
        if (!missing.isEmpty()) {
            libraryHandle.device.context.validator.refuse(
                    RuleId.FUNCTION_CONSTANT_MISSING,
                    "Kernel '%s' needs a value for the function constant %s. Call the kernel on what %s."
                            .formatted(
                                    kernel,
                                    String.join(" and for ", missing),
                                    missing.size() == 1 ? "that method returns" : "those methods return"));
        }
        return pipelines
                .computeIfAbsent(new Specialisation(kernel, used), _ -> new Once<>(() -> own(build(kernel, used))))
                .get();
    }

    private PipelineHandle build(String kernel, Map<?, ?> constants) {
        return (PipelineHandle) Bridge.ROOT.unwrap(library.pipeline(kernel, constants));
    }

    /** Returns nothing if it has reported a mismatch. */
    private Optional<Function<Object[], ?>> body(Method method, PipelineHandle pipeline, Consumer<String> report) {
        if (method.getParameterCount() == 0 && method.getReturnType() == ComputePipeline.class) {
            ComputePipeline result = wrap.apply(own(pipeline.withExtents(List.of())));
            return Optional.of(_ -> result);
        }
        return new MethodCheck(method, pipeline, lookup, asInferred, report)
                .bind()
                .map(call -> {
                    own(call.pipeline);
                    return call;
                });
    }

    private static boolean isClose(Method method) {
        return method.getName().equals("close")
                && method.getParameterCount() == 0
                && method.getReturnType() == void.class;
    }

    private boolean setsConstant(Method method) {
        return method.getReturnType() == type && method.getParameterCount() == 1;
    }

    private static String mslName(Method method) {
        MslName given = method.getAnnotation(MslName.class);
        return given != null ? given.value() : method.getName();
    }

    private String kernelName(Method method) {
        if (method.isAnnotationPresent(MslName.class)) {
            return mslName(method);
        }
        List<String> alike = library.kernelNames().stream()
                .filter(kernel -> Names.match(kernel, method.getName()))
                .toList();
        return alike.size() == 1 ? alike.getFirst() : method.getName();
    }

    private void checkInterface() {
        if (!type.isInterface() || type.isSealed() || type.isAnnotation()) {
            throw RuleId.KERNEL_INTERFACE_MISMATCH.broken(
                    "%s cannot be bound to kernels. Pass an interface that is not sealed.".formatted(type.getName()));
        }
    }

    private static Consumer<String> reporter(Method method, List<String> mismatches) {
        return mismatch -> mismatches.add("\n- %s: %s".formatted(method.getName(), mismatch.replace("\n", "\n  ")));
    }

    private void refuse(List<String> mismatches) {
        if (!mismatches.isEmpty()) {
            throw RuleId.KERNEL_INTERFACE_MISMATCH.broken("%s does not match the kernels of %s:%s\nFix %s."
                    .formatted(
                            type.getSimpleName(),
                            library,
                            String.join("", mismatches),
                            mismatches.size() == 1 ? "that" : "those " + mismatches.size()));
        }
    }

    private T instantiate(List<? extends Function<?, ?>> bodies) {
        try {
            return Implementations.instantiate(type, lookup, bodies);
        } catch (IllegalAccessException e) {
            throw RuleId.KERNEL_INTERFACE_MISMATCH.broken(
                    "%s is hidden inside %s. Call bind(%1$s.class, MethodHandles.lookup()) from that module."
                            .formatted(type.getSimpleName(), type.getModule()));
        }
    }

    /** A pipeline may be finished after another thread has closed the interface. */
    private <H extends Handle> H own(H handle) {
        synchronized (owned) {
            if (closed) {
                handle.owner.close();
            } else {
                owned.add(handle);
            }
        }
        return handle;
    }

    private Object bodyOfClose(Object[] arguments) {
        close();
        return arguments;
    }

    private void close() {
        synchronized (owned) {
            closed = true;
            owned.forEach(handle -> handle.owner.close());
        }
    }
}
