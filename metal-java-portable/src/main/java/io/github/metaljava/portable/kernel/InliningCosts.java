package io.github.metaljava.portable.kernel;

import io.github.metaljava.portable.ir.CallGraph;
import io.github.metaljava.portable.ir.Function;
import io.github.metaljava.portable.ir.Instruction;
import io.github.metaljava.portable.ir.Opcode;
import io.github.metaljava.portable.ir.PostOrder;
import io.github.metaljava.portable.ir.Type;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Pattern;

/**
 * Estimates how long inlined code would take to compile, and chooses the functions that are better kept as subroutines
 * of a {@link CallStack}. Those run more slowly, so the budgets are above what production kernels need.
 */
final class InliningCosts {
    /** The cost up to which everything is inlined. A soft-float addition costs about 300. */
    private static final double BUDGET = 16_000;

    /** The factor by which subroutines must shrink the code. MLX's and candle's largest kernels would shrink by 3.6. */
    private static final double LEAST_FACTOR = 4;

    /** Raises both of those where lanes must be kept in order, and so would have to vote at every block. */
    private static final double ORDER_PENALTY = 3;

    /** What one subroutine must save. */
    private static final double LEAST_SAVING = 2000;

    /** A branch or an access to a buffer, beside 1 for other instructions, most of which the optimiser drops at once. */
    private static final double HEAVY = 32;

    /** Its functions pass on formats and SIMD operations, which must stay constants. */
    private static final Pattern STANDARD_LIBRARY = Pattern.compile("_ZNK?5metal|__metal");

    private final CallGraph graph;
    private final Traits traits;
    private final double budget;
    private final Map<String, Cost> costs = new HashMap<>();
    private final Set<String> settled = new HashSet<>();

    /**
     * What a function costs.
     *
     * @param own without its callees
     * @param inlined with all of them
     * @param capped the same, if those that need no order keep to their budget
     */
    private record Cost(double own, double inlined, double capped, List<String> callees) {}

    InliningCosts(CallGraph graph, Traits traits, Target target) {
        this.graph = graph;
        this.traits = traits;
        // On a GPU the speed of a kernel counts for more than the time to compile it.
        this.budget = target.isGpu() ? 4 * BUDGET : BUDGET;
    }

    /** Takes functions that call each other, after all others that they call. */
    void add(List<Function> component) {
        List<String> names = component.stream().map(Function::name).toList();
        List<String> callees = names.stream()
                .flatMap(name -> graph.callees(name).stream())
                .filter(costs::containsKey)
                .toList();
        double own = component.stream()
                .flatMap(Function::instructions)
                .mapToDouble(InliningCosts::of)
                .sum();
        double inlined =
                own + callees.stream().mapToDouble(each -> of(each).inlined()).sum();
        double capped = traits.needsOrder(names.getFirst())
                ? own + callees.stream().mapToDouble(each -> of(each).capped()).sum()
                : Math.min(inlined, budget);
        // A recursion has a stack of its own, and is not taken apart.
        Cost cost = graph.isRecursive(names)
                ? new Cost(capped, capped, capped, List.of())
                : new Cost(own, inlined, capped, callees);
        names.forEach(name -> costs.put(name, cost));
    }

    private static double of(Instruction instruction) {
        boolean heavy = (instruction.opcode().form() == Opcode.Form.TERMINATOR
                        && instruction.labels().size() > 1)
                || MemoryLocation.of(instruction).stream()
                        .anyMatch(each -> !each.pointer().type().equals(Type.PTR));
        return heavy ? HEAVY : 1;
    }

    private Cost of(String name) {
        return Objects.requireNonNull(costs.get(name));
    }

    /** Returns the functions under one that should not be inlined into it, which for nearly all is none. */
    List<String> subroutinesOf(String root) {
        boolean ordered = traits.needsOrder(root);
        double penalty = ordered ? ORDER_PENALTY : 1;
        double cost = ordered ? of(root).capped() : of(root).inlined();
        if (cost <= penalty * budget || settled.contains(root) || traits.callsThroughPointer(root)) {
            return List.of();
        }
        List<String> reached = new PostOrder<String>(name -> of(name).callees()).from(root);
        Map<String, Integer> sites = new HashMap<>();
        reached.forEach(name -> of(name).callees().forEach(callee -> sites.merge(callee, 1, Integer::sum)));
        Map<String, Double> ofCall = new HashMap<>();
        List<String> subroutines = new ArrayList<>();
        double total = 0;
        for (String name : reached) {
            double body = of(name).own()
                    + of(name).callees().stream()
                            .mapToDouble(each -> ofCall.getOrDefault(each, 0.0))
                            .sum();
            boolean kept = (sites.getOrDefault(name, 1) - 1) * (body - HEAVY) > LEAST_SAVING
                    && !STANDARD_LIBRARY.matcher(name).find();
            ofCall.put(name, kept ? HEAVY : body);
            if (kept) {
                subroutines.add(name);
            }
            total += kept || name.equals(root) ? body : 0;
        }
        if (penalty * LEAST_FACTOR * total > cost) {
            reached.stream().filter(name -> traits.needsOrder(name) == ordered).forEach(settled::add);
            return List.of();
        }
        return subroutines;
    }
}
