package io.github.metaljava;

import io.github.metaljava.internal.context.RuleId;
import io.github.metaljava.internal.spi.CompileRequest.Checks;

/**
 * What the CPU device looks for while a kernel runs. The system property {@code metal.checks} sets the default to
 * {@code none}, {@code bounds}, {@code standard} or {@code thorough}.
 *
 * <p>A GPU ignores the level of a single library. But {@code -Dmetal.checks=thorough} also switches on Metal's shader
 * validation for the whole process, if that has made no Metal device yet. An access outside a buffer then gives a
 * {@link DeviceFaultException} on an Apple GPU too.
 *
 * @see CompileOptions#withChecks
 * @metal MTLComputePipelineState shaderValidation
 */
public final class KernelChecks {
    /** Nothing. A kernel that strays outside its memory can then damage or crash the JVM. */
    public static final KernelChecks NONE = new KernelChecks(Checks.NONE);

    /**
     * Accesses out of bounds, writes to read-only memory, and barriers that only part of a group reaches. Choose this for
     * a kernel that races on purpose.
     */
    public static final KernelChecks BOUNDS = new KernelChecks(Checks.BOUNDS);

    /**
     * Also races, undefined values and misaligned accesses, in the first and last threadgroups of a pipeline's first
     * dispatches. This is the default.
     */
    public static final KernelChecks STANDARD = new KernelChecks(Checks.STANDARD);

    /** All of those in every thread, and a 32-bit index that wraps around in a buffer above 4 GiB. This is slower. */
    public static final KernelChecks THOROUGH = new KernelChecks(Checks.THOROUGH);

    final Checks forBackend;

    private KernelChecks(Checks forBackend) {
        this.forBackend = forBackend;
    }

    /** {@return the level that the system property asks for} */
    static Checks configured(Checks otherwise) {
        try {
            return Checks.configured(otherwise);
        } catch (IllegalArgumentException e) {
            throw RuleId.COMPILE_OPTION_INVALID.broken(String.valueOf(e.getMessage()));
        }
    }

    @Override
    public String toString() {
        return forBackend.name();
    }
}
