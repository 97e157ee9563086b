package io.github.metaljava.internal.typed;

import io.github.metaljava.Batch;
import io.github.metaljava.BufferType;
import io.github.metaljava.DeviceBuffer;
import io.github.metaljava.Extent;
import io.github.metaljava.Grid;
import io.github.metaljava.MslName;
import io.github.metaljava.MslType;
import io.github.metaljava.ThreadPosition;
import io.github.metaljava.ValidationException;
import io.github.metaljava.internal.context.Bridge;
import io.github.metaljava.internal.layout.ArgumentWriter;
import io.github.metaljava.internal.layout.Layout;
import io.github.metaljava.internal.layout.LayoutException;
import io.github.metaljava.internal.layout.Parts;
import io.github.metaljava.internal.model.ArgumentSource;
import io.github.metaljava.internal.model.ElementTypes;
import io.github.metaljava.internal.model.Kernel;
import io.github.metaljava.internal.model.Slot;
import io.github.metaljava.internal.record.PipelineHandle;
import io.github.metaljava.internal.rules.BindingRules;
import io.github.metaljava.internal.rules.ElementRules;
import io.github.metaljava.internal.rules.ExtentRule;
import io.github.metaljava.internal.rules.LayoutErrors;
import io.github.metaljava.internal.rules.PositionRules;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.lang.reflect.Method;
import java.lang.reflect.Parameter;
import java.lang.reflect.ParameterizedType;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Compares one method of an interface with its kernel, and reports every mismatch that the types show. */
final class MethodCheck {
    private static final Map<Class<?>, Layout> SCALAR_BUFFERS = Map.of(
            DeviceBuffer.OfFloat.class, ElementTypes.FLOAT,
            DeviceBuffer.OfHalf.class, ElementTypes.HALF,
            DeviceBuffer.OfBFloat.class, ElementTypes.BFLOAT,
            DeviceBuffer.OfShort.class, ElementTypes.SHORT,
            DeviceBuffer.OfInt.class, ElementTypes.INT,
            DeviceBuffer.OfLong.class, ElementTypes.LONG,
            DeviceBuffer.OfBoolean.class, ElementTypes.BOOLEAN);

    private final Method method;
    private final PipelineHandle pipeline;
    private final Kernel kernel;
    private final MethodHandles.Lookup lookup;
    private final boolean asInferred;
    private final Consumer<String> report;

    /** For the values whose class the signature settles. */
    private final Map<Slot, ArgumentWriter> writers = new HashMap<>();

    MethodCheck(
            Method method,
            PipelineHandle pipeline,
            MethodHandles.Lookup lookup,
            boolean asInferred,
            Consumer<String> report) {
        this.method = method;
        this.pipeline = pipeline;
        this.kernel = pipeline.kernel;
        this.lookup = lookup;
        this.asInferred = asInferred;
        this.report = report;
    }

    private static boolean takesBatch(Method method) {
        return method.getParameterCount() > 0 && method.getParameterTypes()[0] == Batch.class;
    }

    /** Returns the body, whose pipeline has the method's extents. It is fit to call only if nothing was reported. */
    Optional<KernelCall> bind() {
        if (method.getReturnType() != void.class) {
            report.accept("It must return void. Results come back in buffers.");
        }
        List<Parameter> all = List.of(method.getParameters());
        int grid = takesBatch(method) ? 1 : 0;
        if (all.size() <= grid || all.get(grid).getType() != Grid.class) {
            report.accept("It must take a Grid first, or a Batch and then a Grid.");
            return Optional.empty();
        }
        return new ParameterMatch(kernel, all.subList(grid + 1, all.size()), report)
                .find()
                .map(this::bind);
    }

    private KernelCall bind(Map<Slot, Parameter> parameters) {
        List<ExtentRule> extents = new ArrayList<>();
        parameters.forEach((slot, parameter) -> {
            try {
                checkType(parameter, slot);
            } catch (LayoutException e) {
                report.accept(LayoutErrors.refusal(slot.cannotTake(), e).getMessage());
            } catch (ValidationException e) {
                report.accept(e.getMessage());
            }
            for (Extent extent : parameter.getAnnotationsByType(Extent.class)) {
                if (asInferred || extent.inferredFrom().isEmpty()) {
                    extent(extent, slot).ifPresent(extents::add);
                }
            }
        });
        if (asInferred) {
            PositionRules.declare(kernel, method.getAnnotationsByType(ThreadPosition.class));
        }
        Set<Slot> readByExtents = new LinkedHashSet<>();
        extents.forEach(extent -> readByExtents.addAll(extent.sources()));
        for (Slot source : readByExtents) {
            Parameter parameter = parameters.get(source);
            if (parameter == null) {
                report.accept("An extent depends on %s, so that cannot be left out.".formatted(source));
            } else if (DeviceBuffer.class.isAssignableFrom(parameter.getType())) {
                report.accept("An extent depends on %s, so that must be a value, not a buffer.".formatted(source));
            }
        }
        return new KernelCall(
                pipeline.withExtents(extents),
                takesBatch(method),
                Arrays.stream(kernel.slots)
                        .map(slot -> sourceOf(slot, parameters.get(slot), readByExtents.contains(slot)))
                        .toArray(ArgumentSource[]::new));
    }

    private ArgumentSource sourceOf(Slot slot, @Nullable Parameter parameter, boolean readByExtent) {
        if (parameter == null) {
            return new ArgumentSource(slot, -1, true, null);
        }
        boolean takesNull = parameter.isAnnotationPresent(MslName.class) && !slot.used && !readByExtent;
        return new ArgumentSource(
                slot, List.of(method.getParameters()).indexOf(parameter), takesNull, writers.get(slot));
    }

    private void checkType(Parameter parameter, Slot slot) {
        Class<?> type = parameter.getType();
        if (type == Object.class) {
            return;
        }
        if (!Binder.takes(slot, type)) {
            report.accept("%s cannot be a %s.".formatted(slot, type.getSimpleName()));
        } else if (DeviceBuffer.class.isAssignableFrom(type)) {
            checkBuffer(parameter, slot);
        } else if (slot.isBuffer()) {
            checkValue(parameter, slot);
        }
    }

    private void checkBuffer(Parameter parameter, Slot slot) {
        Layout element = SCALAR_BUFFERS.get(parameter.getType());
        Class<?> record = typeArgument(parameter);
        // A vector's Java type does not say whether its buffer is packed, or of half, so that waits for the call.
        if (record != null && record.isRecord() && !mayBeVector(record, slot)) {
            element = Bridge.ROOT.layoutOf(BufferType.of(record.asSubclass(Record.class), lookup));
        }
        if (element != null) {
            ElementRules.check(kernel.context.validator, slot, element);
        }
    }

    private static boolean mayBeVector(Class<?> record, Slot slot) {
        return record.isAnnotationPresent(MslType.class)
                || (slot.layout.innermost() instanceof Layout.Numeric wanted
                        && Parts.of(wanted).size() == record.getRecordComponents().length);
    }

    private void checkValue(Parameter parameter, Slot slot) {
        Class<?> type = parameter.getType();
        BindingRules.checkTakesValue(kernel.context.validator, slot);
        Class<?> item = typeArgument(parameter);
        if (!List.class.isAssignableFrom(type)) {
            ArgumentWriter writer =
                    slot.writers.of(MethodType.methodType(type).wrap().returnType(), lookup);
            if (type.isRecord() || type.isPrimitive()) {
                writers.put(slot, writer);
            }
        } else if (item != null) {
            slot.writers.ofElement(item, lookup);
        }
    }

    private static @Nullable Class<?> typeArgument(Parameter parameter) {
        return parameter.getParameterizedType() instanceof ParameterizedType generic
                        && generic.getActualTypeArguments()[0] instanceof Class<?> argument
                ? argument
                : null;
    }

    private Optional<ExtentRule> extent(Extent extent, Slot slot) {
        try {
            return Optional.of(
                    new ExtentRule(kernel, slot.name, extent.value(), extent.lastBytes(), extent.inferredFrom()));
        } catch (ValidationException e) {
            // Another compiler's reflection may name a struct's members differently, which is no mistake of the user's.
            if (extent.inferredFrom().isEmpty()) {
                report.accept(e.getMessage());
            }
            return Optional.empty();
        }
    }
}
