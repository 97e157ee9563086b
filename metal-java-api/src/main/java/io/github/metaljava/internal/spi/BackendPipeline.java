package io.github.metaljava.internal.spi;

import io.github.metaljava.internal.msl.Binding;
import java.util.List;
import java.util.Optional;

/** A kernel that is ready to run. */
public interface BackendPipeline extends BackendObject {
    /** Returns the kernel's resource parameters, in any order. Those that a function constant disables are absent. */
    List<Binding> bindings();

    int maxThreadsPerGroup();

    /** Returns the size of {@code [[required_threads_per_threadgroup]]}, if the kernel has that attribute. */
    default Optional<DeviceDescription.GroupSize> requiredGroupSize() {
        return Optional.empty();
    }

    /** Returns a note for the message of a limit that this pipeline breaks, if instrumentation has tightened its limits. */
    default Optional<String> instrumentationNote() {
        return Optional.empty();
    }

    int simdWidth();

    /** Returns the size of the threadgroup variables that the kernel declares itself. */
    int staticThreadgroupMemoryBytes();
}
