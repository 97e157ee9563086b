package io.github.metaljava;

import io.github.metaljava.internal.commands.FlatCommandList;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * The buffer table of one compute encoder. A binding is <em>cleared</em> for a parameter's {@linkplain Demands demand}
 * once it has passed the rules for it, and the work has kept it and noted the access. A dispatch whose bindings are all
 * cleared only has to record those that have changed.
 */
final class BufferTable {
    private static final Slot[] NO_SLOTS = {};

    private final BufferBinding[] bindings = new BufferBinding[DeviceLimits.TABLE_SIZE];

    /** False for a concurrent encoder, which has to hear of every access, repeated or not. */
    private final boolean remembers;

    /** The kernel that is selected, the parameters that it uses, and their bindings in the same order. */
    private @Nullable Kernel kernel;

    private Slot[] slots = NO_SLOTS;
    private final BufferBinding[] used = new BufferBinding[DeviceLimits.TABLE_SIZE];

    /** Whether the latest check found all cleared. */
    private boolean allCleared;

    /** Whether those have been sent since, and nothing has been bound, so that there is nothing to do. */
    private boolean settled;

    BufferTable(Pass.Kind kind) {
        Arrays.setAll(bindings, index -> new BufferBinding(this, index));
        remembers = kind != Pass.Kind.CONCURRENT_COMPUTE;
    }

    BufferBinding at(int index) {
        return bindings[index];
    }

    void unsettle() {
        settled = false;
    }

    /** Checks the bindings that a kernel uses, and returns whether all were cleared for it already. */
    boolean check(Kernel next) {
        if (next != kernel) {
            select(next);
        } else if (settled) {
            return true;
        }
        long lacking = 0;
        for (int i = slots.length - 1; i >= 0; i--) {
            lacking |= used[i].lacking();
        }
        allCleared = lacking == 0;
        if (!allCleared) {
            checkUncleared(next.context.validator);
        }
        return allCleared;
    }

    private void select(Kernel next) {
        BindingRules.checkBindable(next);
        settled = false;
        kernel = next;
        slots = next.usedBuffers;
        for (int i = 0; i < slots.length; i++) {
            used[i] = bindings[slots[i].index];
            used[i].demand = remembers ? next.demands[i] : Demands.ALWAYS_CHECKED;
        }
    }

    private void checkUncleared(Validator validator) {
        for (int i = 0; i < slots.length; i++) {
            if (used[i].lacking() != 0) {
                BindingRules.check(validator, slots[i], used[i]);
            }
        }
    }

    /** Has the work keep what was checked. It is refused if another thread has closed a buffer since. */
    void keep(Work work) {
        for (int i = 0; i < slots.length; i++) {
            if (used[i].lacking() != 0) {
                used[i].keep(work);
            }
        }
    }

    /** Clears what was checked and kept. */
    void clear(Work work, AccessLog log, FlatCommandList sink) {
        for (int i = 0; i < slots.length; i++) {
            if (used[i].lacking() != 0) {
                used[i].clear(slots[i], work, log, sink);
            }
        }
    }

    /** Records the cleared bindings that the backend does not have yet. */
    void send(FlatCommandList sink) {
        if (!settled) {
            for (int i = 0; i < slots.length; i++) {
                used[i].send(sink);
            }
            settled = allCleared;
        }
    }
}
