package io.github.metaljava.portable.kernel;

import java.util.List;
import java.util.Map;

/**
 * What a device wants done differently as its kernels are flattened.
 *
 * @param options further arguments for the optimiser
 * @param replaced functions of the standard library that stay calls, because the device has code of its own for them,
 *     with the attributes of their declarations
 */
public record Target(List<String> options, Map<String, String> replaced) {
    /** Takes the standard library as it is. */
    public static final Target GENERIC = new Target(List.of(), Map.of());

    /** A device whose lanes run side by side replaces this, and is then given it in place of the waits of lockstep. */
    public static final String IN_STEP = "__metal_in_step";

    boolean isGpu() {
        return !equals(GENERIC);
    }

    /** Returns how large a recursion's stack may be. A GPU sets it aside for every thread that it can hold. */
    long stackBytes() {
        return isGpu() ? 16 << 10 : 256 << 10;
    }

    /** Returns whether kernels keep their assertions and their logging, which only the CPU device has code for. */
    boolean keepsMessages() {
        return !isGpu();
    }
}
