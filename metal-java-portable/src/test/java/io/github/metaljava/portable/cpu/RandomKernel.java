package io.github.metaljava.portable.cpu;

import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.function.IntPredicate;
import java.util.function.IntUnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * A random kernel, as MSL and as Java that runs a threadgroup in lockstep under a mask of active threads. Each thread
 * has three numbers, which it writes out at the end unless it has returned.
 */
final class RandomKernel {
    static final int NUMBERS = 3;
    static final int PARAMETER = 5;

    private final Random random;
    private final Waits waits;
    private final Statement body;

    /** Where SIMD operations may stand. */
    enum Waits {
        /** Where all threads go. */
        TOGETHER,
        /** Also where only some go, unless that is in a loop. Near the end some threads return. */
        IN_BRANCHES,
        /** Anywhere, and so may a return. */
        ANYWHERE
    }

    /** Takes the active threads, and returns those that reach its end. */
    private interface Step {
        long run(Group group, long active);
    }

    private record Statement(String text, Step step) {}

    private interface Formula {
        int of(Group group, int thread);
    }

    private record Expression(String text, Formula formula) {}

    /** Where a statement stands: how deep, in how many loops, and whether all threads get there together. */
    private record Context(int depth, int loops, boolean together, boolean mayLeaveLoop, boolean mayWait) {}

    private static final class Group {
        int size;
        int width;
        int[][] numbers;
        final int[] rounds = new int[8];
        final int[] shared = new int[64];
        long broken;
        long continued;

        IntStream threads(long mask) {
            return IntStream.range(0, size).filter(t -> (mask >>> t & 1) != 0);
        }

        long where(long mask, IntPredicate test) {
            return threads(mask).filter(test).mapToLong(t -> 1L << t).sum();
        }

        long assign(int number, long mask, IntUnaryOperator value) {
            int[] next = numbers[number].clone();
            threads(mask).forEach(t -> next[t] = value.applyAsInt(t));
            numbers[number] = next;
            return mask;
        }

        IntStream lanes(long mask, int thread) {
            return threads(mask).filter(t -> t / 32 == thread / 32);
        }
    }

    RandomKernel(long seed, Waits waits) {
        this.random = new Random(seed);
        this.waits = waits;
        Context top = new Context(0, 0, true, false, true);
        List<Statement> parts = new ArrayList<>(List.of(block(top, 3), exchange(), block(top, 3)));
        if (waits == Waits.IN_BRANCHES) {
            parts.addAll(List.of(departure(top), exchange(), choice(new Context(1, 0, false, false, true))));
        }
        this.body = sequence(parts);
    }

    String source() {
        return """
                uint pooled(uint v) { if (v %% 3 == 0) return v + 1; return simd_sum(v); }
                kernel void k(device uint* out, constant uint& n, uint t [[thread_index_in_threadgroup]],
                              uint2 own [[thread_position_in_threadgroup]], uint2 size [[threads_per_threadgroup]],
                              uint2 at [[thread_position_in_grid]], uint2 grid [[threads_per_grid]]) {
                    threadgroup uint shared[64];
                    uint v0 = t, v1 = own.x * 7 + own.y, v2 = n, count = size.x * size.y;
                    shared[t] = 0;
                    %s
                    out += 3 * (at.y * grid.x + at.x);
                    out[0] = v0, out[1] = v1, out[2] = v2;
                }""".formatted(body.text());
    }

    /** Returns each number of each thread, in a group of at most 64. */
    int[][] results(int width, int height) {
        Group group = new Group();
        group.size = width * height;
        group.width = width;
        group.numbers = new int[NUMBERS][group.size];
        long all = group.where(-1, _ -> true);
        group.assign(0, all, t -> t);
        group.assign(1, all, t -> t % width * 7 + t / width);
        group.assign(2, all, _ -> PARAMETER);
        long returned = all & ~body.step().run(group, all);
        IntStream.range(0, NUMBERS).forEach(number -> group.assign(number, returned, _ -> 0));
        return group.numbers;
    }

    private Statement block(Context context, int length) {
        return sequence(Stream.generate(() -> statement(context)).limit(length).toList());
    }

    private static Statement sequence(List<Statement> parts) {
        return new Statement(parts.stream().map(Statement::text).collect(Collectors.joining("\n")), (group, active) -> {
            long left = active;
            for (Statement part : parts) {
                left = part.step().run(group, left);
            }
            return left;
        });
    }

    private Statement statement(Context context) {
        return switch (random.nextInt(context.depth() < 3 ? 10 : 6)) {
            case 0, 1, 2 -> context.mayWait() ? operation() : assignment(context);
            case 3 -> context.together() ? exchange() : assignment(context);
            case 4 -> context.mayLeaveLoop() || waits == Waits.ANYWHERE ? departure(context) : assignment(context);
            case 6, 7 -> choice(context);
            case 8, 9 -> loop(context);
            default -> assignment(context);
        };
    }

    private Expression uniform(Context context) {
        int loop = random.nextInt(context.loops() + 1) - 1;
        int added = random.nextInt(6);
        return loop < 0 || !context.together()
                ? new Expression("(n + " + added + ")", (_, _) -> PARAMETER + added)
                : new Expression("(i" + loop + " + " + added + ")", (group, _) -> group.rounds[loop] + added);
    }

    private Expression varying() {
        int number = random.nextInt(NUMBERS + 1);
        int shift = random.nextInt(3);
        return number == NUMBERS
                ? new Expression("(own.x >> " + shift + ")", (group, t) -> t % group.width >> shift)
                : new Expression(
                        "((v" + number + " ^ t) >> " + shift + ")",
                        (group, t) -> (group.numbers[number][t] ^ t) >>> shift);
    }

    private Statement assignment(Context context) {
        int target = random.nextInt(NUMBERS);
        int source = random.nextInt(NUMBERS);
        Expression added = random.nextBoolean() ? varying() : uniform(context);
        return new Statement(
                "v%d += v%d * 6 + %s;".formatted(target, source, added.text()),
                (group, active) -> group.assign(
                        target,
                        active,
                        t -> group.numbers[target][t]
                                + group.numbers[source][t] * 6
                                + added.formula().of(group, t)));
    }

    private Statement operation() {
        int target = random.nextInt(NUMBERS);
        int source = random.nextInt(NUMBERS);
        int kind = random.nextInt(waits == Waits.TOGETHER ? 4 : 5);
        String call = List.of(
                        "simd_sum(v%d)",
                        "simd_prefix_exclusive_sum(v%d)",
                        "uint(simd_vote::vote_t(simd_ballot(v%d & 1)))",
                        "simd_broadcast_first(v%d)",
                        "pooled(v%d)")
                .get(kind);
        return new Statement("v" + target + " += " + call.formatted(source) + ";", (group, active) -> {
            int[] v = group.numbers[source];
            IntPredicate pools = u -> Integer.remainderUnsigned(v[u], 3) != 0;
            return group.assign(
                    target,
                    active,
                    t -> group.numbers[target][t]
                            + switch (kind) {
                                case 0 -> group.lanes(active, t).map(u -> v[u]).sum();
                                case 1 ->
                                    group.lanes(active, t)
                                            .filter(u -> u < t)
                                            .map(u -> v[u])
                                            .sum();
                                case 2 ->
                                    group.lanes(active, t)
                                            .map(u -> (v[u] & 1) << u % 32)
                                            .sum();
                                case 3 -> v[group.lanes(active, t).min().orElseThrow()];
                                default ->
                                    pools.test(t)
                                            ? group.lanes(active, t)
                                                    .filter(pools)
                                                    .map(u -> v[u])
                                                    .sum()
                                            : v[t] + 1;
                            });
        });
    }

    private Statement exchange() {
        int target = random.nextInt(NUMBERS);
        int source = random.nextInt(NUMBERS);
        String barrier = "threadgroup_barrier(mem_flags::mem_threadgroup);";
        return new Statement(
                "shared[t] = v%d; %s v%d += shared[count - 1 - t]; %s".formatted(source, barrier, target, barrier),
                (group, active) -> {
                    group.threads(active).forEach(t -> group.shared[t] = group.numbers[source][t]);
                    return group.assign(
                            target, active, t -> group.numbers[target][t] + group.shared[group.size - 1 - t]);
                });
    }

    /** Some threads do one more thing and then leave the round, the loop or the kernel. */
    private Statement departure(Context context) {
        String keyword = context.mayLeaveLoop() ? List.of("break", "continue").get(random.nextInt(2)) : "return";
        Expression chooser = varying();
        int rarity = context.mayLeaveLoop() ? 3 : 7;
        Statement last = context.mayWait() && waits != Waits.TOGETHER ? operation() : assignment(context);
        return new Statement(
                "if (%s %% %d == 1) { %s %s; }".formatted(chooser.text(), rarity, last.text(), keyword),
                (group, active) -> {
                    long leaving = group.where(
                            active,
                            t -> Integer.remainderUnsigned(chooser.formula().of(group, t), rarity) == 1);
                    last.step().run(group, leaving);
                    group.broken |= keyword.equals("break") ? leaving : 0;
                    group.continued |= keyword.equals("continue") ? leaving : 0;
                    return active & ~leaving;
                });
    }

    private Statement choice(Context context) {
        boolean together = random.nextInt(3) == 0;
        Expression chooser = together ? uniform(context) : varying();
        Context inner = new Context(
                context.depth() + 1,
                context.loops(),
                context.together() && together,
                context.mayLeaveLoop(),
                context.mayWait() && (together || waits != Waits.TOGETHER));
        Statement first = block(inner, 1 + random.nextInt(2));
        // Arms that are alike tempt the optimiser to merge them.
        Statement second = random.nextInt(4) == 0 ? first : block(inner, random.nextInt(3));
        return new Statement(
                "if (%s & 1) {\n%s\n} else {\n%s\n}".formatted(chooser.text(), first.text(), second.text()),
                (group, active) -> {
                    long odd = group.where(active, t -> (chooser.formula().of(group, t) & 1) == 1);
                    return first.step().run(group, odd) | second.step().run(group, active & ~odd);
                });
    }

    private Statement loop(Context context) {
        boolean together = random.nextBoolean();
        int level = context.loops();
        Expression bound =
                !together ? varying() : random.nextBoolean() ? uniform(context) : new Expression("2", (_, _) -> 2);
        Statement inner = block(
                new Context(
                        context.depth() + 1,
                        level + 1,
                        context.together() && together,
                        !together,
                        waits == Waits.ANYWHERE || (context.together() && together)),
                1 + random.nextInt(3));
        String text = random.nextBoolean()
                ? "for (uint i# = 0, end# = %s & 3; i# < end#; i#++) {\n%s\n}"
                : "{ uint i# = -1, end# = %s & 3; while (++i# < end#) {\n%s\n} }";
        return new Statement(text.replace("#", "" + level).formatted(bound.text(), inner.text()), (group, active) -> {
            int[] ends = IntStream.range(0, group.size)
                    .map(t -> bound.formula().of(group, t) & 3)
                    .toArray();
            long outerBroken = group.broken;
            long outerContinued = group.continued;
            long done = 0;
            long running = active;
            for (group.rounds[level] = 0; running != 0; group.rounds[level]++) {
                done |= group.where(running, t -> group.rounds[level] >= ends[t]);
                group.broken = 0;
                group.continued = 0;
                running = inner.step().run(group, running & ~done) | group.continued;
                done |= group.broken;
            }
            group.broken = outerBroken;
            group.continued = outerContinued;
            return done;
        });
    }
}
