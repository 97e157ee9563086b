package io.github.metaljava.portable.extent;

import io.github.metaljava.portable.ir.Block;
import io.github.metaljava.portable.ir.Function;
import io.github.metaljava.portable.ir.Instruction;
import io.github.metaljava.portable.ir.SourceLine;
import io.github.metaljava.portable.ir.UnderlyingObjects;
import io.github.metaljava.portable.ir.Value;
import io.github.metaljava.portable.kernel.Mark;
import io.github.metaljava.portable.msl.KernelDeclaration;
import io.github.metaljava.portable.msl.Parameter;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** Collects how far each access of a kernel reaches, and keeps for each parameter those that reach furthest. */
final class Accesses {
    /** These bound the time for one parameter, and what a dispatch spends on it. */
    private static final int MAX_CANDIDATES = 48;

    private static final int MAX_EXTENTS = 6;
    private static final int MAX_CHARACTERS = 1200;

    private final Function function;
    private final KernelDeclaration kernel;
    private final Evaluator values;
    private final Map<Parameter.Resource, Map<Candidate, Reach>> candidates = new HashMap<>();
    private final Map<Value, String> reasons = new HashMap<>();

    /** Accesses that differ only in a constant. */
    private record Candidate(Cases.Case offset, boolean downwards) {}

    private record Reach(long constant, SourceLine line) {}

    Accesses(Function function, KernelDeclaration kernel, Set<String> valueParameters) {
        this.function = function;
        this.kernel = kernel;
        function.expandConstantExpressions();
        this.values = new Evaluator(function, kernel, valueParameters);
        UnderlyingObjects roots = new UnderlyingObjects(function);
        for (Block block : function.flow().reversePostOrder()) {
            for (Instruction mark : block.instructions()) {
                if (Mark.ACCESS.is(mark)) {
                    String reason = collect(block, mark);
                    roots.of(mark.argument(1)).ifPresent(root -> reasons.putIfAbsent(root, reason));
                }
            }
        }
    }

    /** Returns why the access may give no extent. */
    private String collect(Block block, Instruction mark) {
        SourceLine line = mark.line() != null && mark.line().line() > 0 ? mark.line() : kernel.line();
        String causes =
                " depends on a buffer's contents, a function constant, a float, or arithmetic that extents lack.";
        Effort.nextStep();
        long size = mark.argument(2).asInteger().orElse(0);
        try {
            Cases address = size > 0 ? values.of(mark.argument(1)) : Cases.UNKNOWN;
            if (address.all().isEmpty()) {
                return "The index at " + line + causes;
            }
            Cases certain = values.paths().at(block, address);
            certain.all().forEach(each -> add(each, size, line));
            return certain.all().isEmpty()
                    ? "Whether it is accessed at " + line + causes
                    : "No more than its first element is certain to be accessed.";
        } catch (ArithmeticException _) {
            return "The index at " + line + " is too intricate.";
        }
    }

    private void add(Cases.Case address, long size, SourceLine line) {
        List<Atom> bases = address.atoms().filter(Atom.Base.class::isInstance).toList();
        if (bases.size() != 1 || !(bases.getFirst() instanceof Atom.Base base)) {
            return;
        }
        Polynomial offset = address.value().minus(Polynomial.of(base));
        if (offset.has(base) || address.facts().stream().anyMatch(fact -> fact.has(Atom.Symbol.WRAP))) {
            return;
        }
        Polynomial wraps = offset.coefficient(Atom.Symbol.WRAP);
        Polynomial unwrapped = offset.with(Atom.Symbol.WRAP, Polynomial.ZERO);
        Set<Polynomial> facts = new LinkedHashSet<>(address.facts());
        if (wraps.equals(Polynomial.ZERO)) {
            add(base, offset.plus(size), facts, address, false, line);
            facts = new LinkedHashSet<>(facts);
            facts.add(offset.times(-1).plus(-1));
        }
        if (unwrapped.subtracts() && wraps.isConstant() && wraps.constant() >= 0) {
            add(base, unwrapped.times(-1), facts, address, true, line);
        }
    }

    private void add(
            Atom.Base base,
            Polynomial reach,
            Set<Polynomial> facts,
            Cases.Case address,
            boolean downwards,
            SourceLine line) {
        Candidate key =
                new Candidate(new Cases.Case(reach.plus(-reach.constant()), facts, address.assumed()), downwards);
        candidates
                .computeIfAbsent(base.resource(), _ -> new LinkedHashMap<>())
                .merge(
                        key,
                        new Reach(reach.constant(), line),
                        (first, next) -> next.constant > first.constant ? next : first);
    }

    Extents extentsOf(Parameter.Resource resource) {
        List<Bound> bounds = new ArrayList<>();
        candidates.getOrDefault(resource, Map.of()).entrySet().stream()
                .limit(MAX_CANDIDATES)
                .forEach(each -> settle(each.getKey(), each.getValue(), bounds));
        List<Inferred> found = bounds.stream()
                .flatMap(bound -> inElements(bound, resource).stream())
                .filter(each -> each.expression().length() <= MAX_CHARACTERS)
                .distinct()
                .sorted(Comparator.comparingInt(each -> each.expression().length()))
                .limit(MAX_EXTENTS)
                .toList();
        Value pointer =
                function.parameters().get(kernel.resources().indexOf(resource)).value();
        return found.isEmpty()
                ? Extents.none(reasons.getOrDefault(pointer, "No access is known to go through it."))
                : new Extents(found, "");
    }

    private static void settle(Candidate candidate, Reach reach, List<Bound> bounds) {
        Cases.Case offset = candidate.offset();
        Effort.nextStep();
        try {
            Furthest.of(new Cases.Case(offset.value().plus(reach.constant()), offset.facts(), offset.assumed()))
                    .map(end -> candidate.downwards()
                            ? new Cases.Case(Polynomial.of(Atom.Symbol.WRAP), end.facts(), end.assumed())
                            : end)
                    .map(end -> new Bound(end, reach.line()))
                    .filter(bound -> bounds.stream().noneMatch(other -> other.implies(bound)))
                    .forEachOrdered(bound -> {
                        bounds.removeIf(bound::implies);
                        bounds.add(bound);
                    });
        } catch (ArithmeticException _) {
            // The other accesses may still give an extent.
        }
    }

    private static Optional<Inferred> inElements(Bound bound, Parameter.Resource resource) {
        Effort.nextStep();
        try {
            return bound.inElements(Math.max(1, resource.element().size()));
        } catch (ArithmeticException _) {
            return Optional.empty();
        }
    }
}
