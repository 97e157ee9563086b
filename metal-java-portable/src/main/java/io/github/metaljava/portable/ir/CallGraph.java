package io.github.metaljava.portable.ir;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** The direct calls among some functions, as they stood when this was made. */
public final class CallGraph {
    private final List<String> names;
    private final Map<String, List<String>> callees = new HashMap<>();
    private final Map<String, List<String>> callers = new HashMap<>();

    public CallGraph(Map<String, Function> functions) {
        this.names = List.copyOf(functions.keySet());
        functions.forEach((name, function) -> {
            callees.put(name, function.callees().filter(functions::containsKey).toList());
            callees(name)
                    .forEach(callee -> callers.computeIfAbsent(callee, _ -> new ArrayList<>())
                            .add(name));
        });
    }

    /** Returns the callee of each call in a function. */
    public List<String> callees(String name) {
        return callees.getOrDefault(name, List.of());
    }

    /** Returns the strongly connected components by Kosaraju's algorithm, each after those that it calls. */
    public List<List<String>> components() {
        PostOrder<String> upwards = new PostOrder<>(name -> callers.getOrDefault(name, List.of()));
        List<String> order = new ArrayList<>();
        names.forEach(name -> order.addAll(upwards.from(name)));
        return order.reversed().stream()
                .map(new PostOrder<>(this::callees)::from)
                .filter(component -> !component.isEmpty())
                .toList();
    }

    public boolean isRecursive(List<String> component) {
        return component.size() > 1 || callees(component.getFirst()).contains(component.getFirst());
    }
}
