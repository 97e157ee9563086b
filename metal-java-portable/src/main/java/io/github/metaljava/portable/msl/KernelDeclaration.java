package io.github.metaljava.portable.msl;

import io.github.metaljava.internal.spi.DeviceDescription.GroupSize;
import io.github.metaljava.portable.ir.SourceLine;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;

/**
 * A kernel as the source declares it.
 *
 * @param name what the host calls it
 * @param symbol its function in the IR
 * @param maxThreads the argument of {@code max_total_threads_per_threadgroup}
 * @param requiredSize the arguments of {@code required_threads_per_threadgroup}
 */
public record KernelDeclaration(
        String name,
        String symbol,
        SourceLine line,
        OptionalLong maxThreads,
        Optional<GroupSize> requiredSize,
        List<Parameter> parameters) {
    public List<Parameter.Resource> resources() {
        return parameters.stream()
                .filter(Parameter.Resource.class::isInstance)
                .map(Parameter.Resource.class::cast)
                .toList();
    }

    public List<Parameter.Handle> handles() {
        return parameters.stream()
                .filter(Parameter.Handle.class::isInstance)
                .map(Parameter.Handle.class::cast)
                .toList();
    }

    /** Returns a diagnostic for each of these parameters that has the slot of an earlier one. */
    public static List<String> clashes(List<Parameter.Resource> resources) {
        Map<String, Parameter.Resource> owners = new HashMap<>();
        resources.forEach(each -> owners.putIfAbsent(each.slot(), each));
        return resources.stream()
                .filter(each -> !each.equals(owners.get(each.slot())))
                .map(each -> each.line()
                        .error("parameter '" + each.name() + "' has the same index as " + owners.get(each.slot())))
                .toList();
    }
}
