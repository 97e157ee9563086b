package io.github.metaljava.portable.ir;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Set;

/** A depth-first search of any graph. It does not recurse, so a path may be as long as the input makes it. */
public final class PostOrder<T> {
    private final java.util.function.Function<T, List<T>> successors;
    private final Set<T> seen = new HashSet<>();

    private record Visit<T>(T node, Iterator<T> rest) {}

    public PostOrder(java.util.function.Function<T, List<T>> successors) {
        this.successors = successors;
    }

    /** Returns the nodes that one leads to, and then that one, without those that an earlier call has returned. */
    public List<T> from(T start) {
        List<T> finished = new ArrayList<>();
        Deque<Visit<T>> path = new ArrayDeque<>();
        enter(start, path);
        while (!path.isEmpty()) {
            Iterator<T> rest = path.getFirst().rest();
            if (rest.hasNext()) {
                enter(rest.next(), path);
            } else {
                finished.add(path.pop().node());
            }
        }
        return finished;
    }

    private void enter(T node, Deque<Visit<T>> path) {
        if (seen.add(node)) {
            path.push(new Visit<>(node, successors.apply(node).iterator()));
        }
    }
}
