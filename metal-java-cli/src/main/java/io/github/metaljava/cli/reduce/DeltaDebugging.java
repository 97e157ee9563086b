package io.github.metaljava.cli.reduce;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;

/** Applies as many changes as it can: in large groups first, then in ever smaller ones. */
final class DeltaDebugging {
    private DeltaDebugging() {}

    /** Makes a group of changes, and keeps them if the failure stays. */
    interface Attempt<T> {
        boolean keeps(List<T> changes) throws IOException;
    }

    /** Goes from last to first, since code depends on what comes before it. */
    static <T> void apply(List<T> changes, Attempt<T> attempt) throws IOException {
        List<T> left = new ArrayList<>(changes);
        for (int size = left.size(); size > 0; size = Math.min(size == 1 ? 0 : Math.ceilDiv(size, 2), left.size())) {
            for (int end = left.size(); end > 0; end -= size) {
                List<T> group = left.subList(Math.max(0, end - size), end);
                if (attempt.keeps(group)) {
                    group.clear();
                }
            }
        }
    }
}
