package io.github.metaljava.internal.rules;

import io.github.metaljava.internal.context.DeviceContext;
import io.github.metaljava.internal.context.RuleId;
import io.github.metaljava.internal.context.Sizes;
import io.github.metaljava.internal.context.Validator;
import io.github.metaljava.internal.model.Bindings;
import io.github.metaljava.internal.model.Kernel;
import io.github.metaljava.internal.model.Slot;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The rules on threadgroup memory. */
public final class ThreadgroupRules {
    private static final int ALIGNMENT = 16;

    private ThreadgroupRules() {}

    public static void checkIndex(int index) {
        if (index < 0 || index >= Bindings.TABLE_SIZE) {
            throw RuleId.THREADGROUP_INDEX_OUT_OF_RANGE.broken(
                    "There is no [[threadgroup(%s)]]. Use an index from 0 to %s."
                            .formatted(index, Bindings.TABLE_SIZE - 1));
        }
    }

    /** Rounds up for {@code run} and batches. A size so large that this would overflow is refused whatever it is. */
    public static long roundUp(long bytes) {
        return bytes > Integer.MAX_VALUE ? bytes : Math.ceilDiv(bytes, ALIGNMENT) * ALIGNMENT;
    }

    /**
     * Checks one length, and returns it.
     *
     * @param slot the parameter, where it is known already
     */
    public static int checkLength(DeviceContext context, int index, long bytes, @Nullable Slot slot) {
        int limit = context.description.maxThreadgroupMemoryBytes();
        if (Sizes.notNegative(bytes, "The length of threadgroup memory") > limit) {
            context.validator.refuse(
                    RuleId.THREADGROUP_LENGTH_OVER_LIMIT,
                    "%s was given %s bytes, but %s has %s of threadgroup memory. Pass less, or use a buffer."
                            .formatted(
                                    slot == null
                                            ? "[[threadgroup(" + index + ")]]"
                                            : slot + " of kernel '" + slot.kernel + "'",
                                    bytes,
                                    context.name(),
                                    limit));
        }
        if (bytes % ALIGNMENT != 0) {
            context.validator.refuse(
                    RuleId.THREADGROUP_LENGTH_NOT_MULTIPLE_OF_16,
                    "[[threadgroup(%s)]] was given %s bytes, which is no multiple of 16. Pass %s."
                            .formatted(index, bytes, roundUp(bytes)));
        }
        return (int) Math.min(bytes, Integer.MAX_VALUE);
    }

    /** Checks the lengths against a kernel, and returns whether it uses any of them. */
    static boolean checkAll(Kernel kernel, int[] lengths) {
        Validator validator = kernel.context.validator;
        long total = kernel.staticThreadgroupBytes;
        boolean usesAny = false;
        for (Slot slot : kernel.threadgroups) {
            int length = lengths[slot.index];
            total += length;
            usesAny |= slot.used;
            if (slot.used && length == 0) {
                validator.refuse(
                        RuleId.THREADGROUP_LENGTH_NOT_SET,
                        "Kernel '%s' uses %s, which has no memory. Give it at least %s bytes."
                                .formatted(kernel.name, slot, roundUp(slot.elementBytes)));
            } else if (slot.used && length < slot.elementBytes) {
                validator.refuse(
                        RuleId.THREADGROUP_LENGTH_BELOW_ELEMENT,
                        "Kernel '%s' was given %s bytes for %s, but one element takes %s. Give it at least %s."
                                .formatted(kernel.name, length, slot, slot.elementBytes, roundUp(slot.elementBytes)));
            }
        }
        if (total > kernel.context.description.maxThreadgroupMemoryBytes()) {
            validator.refuse(RuleId.THREADGROUP_TOTAL_OVER_LIMIT, explainTotal(kernel, lengths, total));
        }
        return usesAny;
    }

    private static String explainTotal(Kernel kernel, int[] lengths, long total) {
        StringBuilder message = new StringBuilder("Kernel '%s' needs %s bytes of threadgroup memory, but %s has %s.\n"
                .formatted(
                        kernel.name,
                        total,
                        kernel.context.name(),
                        kernel.context.description.maxThreadgroupMemoryBytes()));
        List<String> fixes = new ArrayList<>();
        if (kernel.staticThreadgroupBytes > 0) {
            message.append("  %5s are declared inside the kernel\n".formatted(kernel.staticThreadgroupBytes));
            fixes.add("shrink the kernel's arrays");
        }
        for (Slot slot : kernel.threadgroups) {
            if (lengths[slot.index] > 0) {
                message.append("  %5s were set for %s\n".formatted(lengths[slot.index], slot));
                fixes.add("pass less for '" + slot.name + "'");
            }
        }
        String fix = String.join(" or ", fixes);
        return message.append(Character.toUpperCase(fix.charAt(0)))
                .append(fix.substring(1))
                .append('.')
                .append(kernel.staticThreadgroupBytes > 0 ? kernel.noteOnLimits() : "")
                .toString();
    }
}
