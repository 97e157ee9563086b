package io.github.metaljava.internal.typed;

import io.github.metaljava.MslName;
import io.github.metaljava.internal.context.Spelling;
import io.github.metaljava.internal.layout.Names;
import io.github.metaljava.internal.model.Kernel;
import io.github.metaljava.internal.model.Slot;
import java.lang.reflect.Parameter;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Predicate;

/** Pairs the parameters of a method, after its grid, with those of a kernel: by name, or else by position. */
record ParameterMatch(Kernel kernel, List<Parameter> parameters, Consumer<String> report) {
    /** Returns the parameter for each slot that has one, or nothing if their number fits no way. */
    Optional<Map<Slot, Parameter>> find() {
        boolean fewer = parameters.size() < kernel.slots.length;
        if (parameters.stream().anyMatch(parameter -> parameter.isAnnotationPresent(MslName.class))
                || (fewer && !parameters.isEmpty() && parameters.stream().allMatch(this::hasNameOfSlot))) {
            return Optional.of(byName());
        }
        List<Slot> slots = slots(slot -> slot.used || !fewer);
        if (parameters.size() == slots.size()) {
            return Optional.of(byPosition(slots));
        }
        int used = slots(slot -> slot.used).size();
        report.accept("It has %s parameters after the Grid, but kernel '%s' takes %s%s.%s"
                .formatted(
                        parameters.size(),
                        kernel.name,
                        kernel.slots.length,
                        used == kernel.slots.length ? "" : ", or the " + used + " that it uses",
                        kernel.listParameters()));
        return Optional.empty();
    }

    /** Names are there only if the interface was compiled with {@code -parameters}. */
    private Map<Slot, Parameter> byPosition(List<Slot> slots) {
        List<String> names = slots.stream().map(slot -> slot.name).toList();
        Map<Slot, Parameter> pairs = new LinkedHashMap<>();
        for (int i = 0; i < slots.size(); i++) {
            Parameter parameter = parameters.get(i);
            int elsewhere = parameter.isNamePresent() ? Names.misplaced(parameter.getName(), i, names) : -1;
            if (elsewhere >= 0) {
                report.accept("'%s' is argument %s here, but argument %s of the kernel."
                        .formatted(parameter.getName(), i + 1, elsewhere + 1));
            }
            pairs.put(slots.get(i), parameter);
        }
        return pairs;
    }

    private Map<Slot, Parameter> byName() {
        Map<Slot, Parameter> pairs = new LinkedHashMap<>();
        for (Parameter parameter : parameters) {
            MslName given = parameter.getAnnotation(MslName.class);
            String name = given != null ? given.value() : parameter.getName();
            Slot slot = slotOf(parameter).orElse(null);
            if (slot != null) {
                if (pairs.put(slot, parameter) != null) {
                    report.accept("Two of its parameters are for %s.".formatted(slot));
                }
            } else if (given == null && !parameter.isNamePresent()) {
                report.accept("Parameter %s after the Grid needs an @MslName, since another has one."
                        .formatted(parameters.indexOf(parameter) + 1));
            } else if (given == null || !given.conditional()) {
                report.accept("Kernel '%s' has no parameter '%s'. %s"
                        .formatted(kernel.name, name, Spelling.suggest(name, kernel.parameterNames())));
            }
        }
        slots(slot -> slot.used && !pairs.containsKey(slot))
                .forEach(slot -> report.accept("It has no parameter for %s, which the kernel uses.".formatted(slot)));
        return pairs;
    }

    private boolean hasNameOfSlot(Parameter parameter) {
        return slotOf(parameter).isPresent();
    }

    private Optional<Slot> slotOf(Parameter parameter) {
        MslName given = parameter.getAnnotation(MslName.class);
        if (given != null) {
            return only(slot -> given.value().equals(slot.name) || given.value().equals(place(slot)));
        }
        String name = parameter.getName();
        return parameter.isNamePresent()
                ? only(slot -> name.equals(slot.name)).or(() -> only(slot -> Names.match(name, slot.name)))
                : Optional.empty();
    }

    private static String place(Slot slot) {
        return slot.kind.name().toLowerCase(Locale.ROOT) + "(" + slot.index + ")";
    }

    private Optional<Slot> only(Predicate<Slot> test) {
        List<Slot> found = slots(test);
        return found.size() == 1 ? Optional.of(found.getFirst()) : Optional.empty();
    }

    private List<Slot> slots(Predicate<Slot> test) {
        return Arrays.stream(kernel.slots).filter(test).toList();
    }
}
