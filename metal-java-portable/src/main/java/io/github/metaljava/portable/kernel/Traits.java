package io.github.metaljava.portable.kernel;

import io.github.metaljava.portable.ir.Function;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** What each function does, itself or through its callees, that bears on how it may be inlined. */
final class Traits {
    private final boolean keepsLockstep;
    private final Set<String> indirect = new HashSet<>(Set.of(""));
    private final Set<String> usingLanes = new HashSet<>(Set.of("", Intrinsics.SIMD));
    private final Set<String> ordered = new HashSet<>(usingLanes);

    Traits(boolean keepsLockstep) {
        this.keepsLockstep = keepsLockstep;
    }

    /** Takes functions that call each other, after all others that they call. */
    void add(List<Function> component) {
        List<String> names = component.stream().map(Function::name).toList();
        List<String> callees = component.stream().flatMap(Function::callees).toList();
        for (Set<String> trait : List.of(indirect, usingLanes, ordered)) {
            if (callees.stream().anyMatch(trait::contains)) {
                trait.addAll(names);
            }
        }
        if (keepsLockstep
                && component.stream()
                        .flatMap(Function::instructions)
                        .anyMatch(each -> Lockstep.isVolatile(each)
                                || each.operands().stream().anyMatch(Lockstep::isShared))) {
            ordered.addAll(names);
        }
    }

    boolean callsThroughPointer(String name) {
        return indirect.contains(name);
    }

    boolean mayUseLanes(String name) {
        return usingLanes.contains(name);
    }

    /** Returns whether its result can depend on which lanes run it together: by a SIMD operation, or by lockstep. */
    boolean needsOrder(String name) {
        return ordered.contains(name);
    }
}
