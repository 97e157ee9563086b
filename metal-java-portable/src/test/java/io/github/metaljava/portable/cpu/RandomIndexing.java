package io.github.metaljava.portable.cpu;

import java.util.List;
import java.util.Random;
import java.util.function.Consumer;
import java.util.function.IntBinaryOperator;
import java.util.function.IntPredicate;
import java.util.function.IntUnaryOperator;
import java.util.function.ToIntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * A random kernel whose addresses, branches and loops follow from the thread's position and from four parameters, as MSL
 * and as Java that runs one thread. The threads share nothing but their input.
 */
final class RandomIndexing {
    static final int INPUTS = 200;
    static final int OUTPUTS = 3;

    private final Random random;
    private final Statement body;

    /** One thread. It has an output in each of three arrays, which are as long as the grid. */
    static final class Thread {
        final int[] outputs = new int[OUTPUTS];

        /** The first index that was out of bounds, or -1. */
        long missed = -1;

        private final int[] parameters;
        private final int size;

        /** Its position in the grid and in the group, and then the counters of loops. */
        private final int[] places = new int[5];

        private int value;

        private Thread(int[] parameters, int position, int size) {
            this.parameters = parameters;
            this.size = size;
            places[0] = position;
            places[1] = position % size;
            value = position;
        }

        private void read(int index) {
            if (missed < 0 && Integer.compareUnsigned(index, INPUTS) >= 0) {
                missed = Integer.toUnsignedLong(index);
            }
            value = value * 3 + input(index);
        }
    }

    private record Statement(String text, Consumer<Thread> step) {}

    private record Expression(String text, ToIntFunction<Thread> formula) {
        Expression then(String form, IntUnaryOperator operation) {
            return new Expression(form.formatted(text), thread -> operation.applyAsInt(formula.applyAsInt(thread)));
        }

        Expression with(Expression other, String form, IntBinaryOperator operation) {
            return new Expression(
                    form.formatted(text, other.text),
                    thread -> operation.applyAsInt(formula.applyAsInt(thread), other.formula.applyAsInt(thread)));
        }
    }

    RandomIndexing(long seed, boolean withBarrier) {
        random = new Random(seed * 7919);
        Statement barrier = new Statement(withBarrier ? "threadgroup_barrier(mem_flags::mem_none);" : "", _ -> {});
        body = sequence(List.of(read(0), block(0, 0, 2), barrier, unguardedRead(), loop(0, 0), write(0)));
    }

    static int input(int index) {
        return index * 0x9E3779B1 >>> 7;
    }

    /** Returns an offset, a divisor, a limit and an end for loops. A limit beyond the input lets reads go astray. */
    static int[] parameters(Random random) {
        int[] offsets = {random.nextInt(-40, 40), 32 * random.nextInt(4), Integer.MAX_VALUE - random.nextInt(99)};
        int limit = random.nextInt(4) == 0 ? INPUTS + random.nextInt(40) : random.nextInt(INPUTS / 2, INPUTS + 1);
        return new int[] {offsets[random.nextInt(3)], random.nextInt(1, 130), limit, random.nextInt(400)};
    }

    /** Some sizes take the reads that all threads make just to the end of the input, or just past it. */
    static int groupSize(Random random, int[] parameters) {
        return switch (random.nextInt(4)) {
            case 0 -> INPUTS - 8 - parameters[1] * 3 / 4 + random.nextInt(2);
            case 1 -> random.nextInt(20, 129);
            default -> 32 * random.nextInt(1, 5);
        };
    }

    String source() {
        return """
                kernel void k(device uint* out, const device uint* in, constant uint4& p, uint i0 [[thread_position_in_grid]],
                              uint i1 [[thread_position_in_threadgroup]], uint grid [[threads_per_grid]],
                              uint size [[dispatch_threads_per_threadgroup]]) {
                    uint v = i0;
                    %s
                }""".formatted(body.text());
    }

    Thread run(int[] parameters, int position, int groupSize) {
        Thread thread = new Thread(parameters, position, groupSize);
        body.step().accept(thread);
        return thread;
    }

    private Statement block(int depth, int loops, int length) {
        return sequence(
                Stream.generate(() -> statement(depth, loops)).limit(length).toList());
    }

    private static Statement sequence(List<Statement> parts) {
        return new Statement(
                parts.stream().map(Statement::text).collect(Collectors.joining("\n")),
                thread -> parts.forEach(part -> part.step().accept(thread)));
    }

    private Statement statement(int depth, int loops) {
        return switch (random.nextInt(depth < 2 ? 8 : 5)) {
            case 0, 1, 2 -> read(loops);
            case 3, 4 -> write(1 + random.nextInt(OUTPUTS - 1));
            case 5, 6 -> choice(depth, loops);
            default -> loop(depth, loops);
        };
    }

    private static Expression parameter(int number) {
        return new Expression("p[" + number + "]", thread -> thread.parameters[number]);
    }

    private Expression index(int loops, int depth) {
        if (depth == 0) {
            int place = loops > 0 && random.nextInt(4) > 0 ? 1 + loops : random.nextInt(2);
            return new Expression("i" + place, thread -> thread.places[place]);
        }
        Expression inner = index(loops, depth - 1);
        return switch (random.nextInt(18)) {
            case 0, 1, 2 -> inner.with(parameter(0), "(%s + %s)", Integer::sum);
            case 3 -> inner.then("(%s - 3)", i -> i - 3);
            case 4 -> inner.with(parameter(3), "(%2$s - %1$s)", (i, p) -> p - i);
            case 5 -> inner.with(parameter(1), "(%s / %s)", Integer::divideUnsigned);
            case 6 -> inner.with(parameter(1), "(%s %% %s)", Integer::remainderUnsigned);
            case 7 -> inner.then("uint(int(%s) / 48)", i -> i / 48);
            case 8 -> inner.then("uint(int(%s) %% 48)", i -> i % 48);
            case 9 -> inner.then("(%s >> 5)", i -> i >>> 5);
            case 10 -> inner.then("(%s & 191)", i -> i & 191);
            case 11 -> inner.then("(%s & 224)", i -> i & 224);
            case 12 -> inner.with(parameter(3), "min(%s, %s)", (i, p) -> Integer.compareUnsigned(i, p) < 0 ? i : p);
            case 13 -> inner.with(parameter(0), "uint(max(int(%s), int(%s)))", Math::max);
            case 14 -> inner.then("uint(ushort(%s + 65500))", i -> i + 65500 & 0xFFFF);
            case 15 -> inner.then("uint(short(%s + 32700) + 32768)", i -> (short) (i + 32700) + 32768);
            case 16 -> inner.then("(%s * 64 / 64)", i -> i * 64 >>> 6);
            default -> inner;
        };
    }

    private Statement read(int loops) {
        Expression index = index(loops, random.nextInt(3));
        return new Statement("if (%1$s < p[2]) v = v * 3 + in[%1$s];".formatted(index.text()), thread -> {
            int at = index.formula().applyAsInt(thread);
            if (Integer.compareUnsigned(at, thread.parameters[2]) < 0) {
                thread.read(at);
            }
        });
    }

    /** Every thread makes these reads, so one test can stand for their checks. */
    private Statement unguardedRead() {
        int step = random.nextInt(1, 3);
        return new Statement(
                "_Pragma(\"nounroll\") for (uint k = 0; k < 9; k += %d) v = v * 3 + in[i1 + k + p[1] * 3 / 4];"
                        .formatted(step),
                thread -> IntStream.iterate(0, k -> k < 9, k -> k + step)
                        .forEach(k -> thread.read(thread.places[1] + k + thread.parameters[1] * 3 / 4)));
    }

    private static Statement write(int output) {
        return new Statement(
                "out[%d * grid + i0] += v;".formatted(output), thread -> thread.outputs[output] += thread.value);
    }

    private Expression condition(int loops) {
        if (random.nextInt(6) == 0) {
            return new Expression("v % 61 != 0", thread -> Integer.remainderUnsigned(thread.value, 61) != 0 ? 1 : 0);
        }
        int kind = random.nextInt(6);
        String operator = List.of("<", "<=", ">", ">=", "==", "!=").get(kind);
        IntPredicate holds = List.<IntPredicate>of(
                        c -> c < 0, c -> c <= 0, c -> c > 0, c -> c >= 0, c -> c == 0, c -> c != 0)
                .get(kind);
        boolean signed = random.nextBoolean();
        IntBinaryOperator order = signed ? Integer::compare : Integer::compareUnsigned;
        Expression index = index(loops, random.nextInt(2));
        Expression bound = parameter(random.nextInt(2));
        boolean indexFirst = random.nextBoolean();
        return (indexFirst ? index : bound)
                .with(
                        indexFirst ? bound : index,
                        signed ? "int(%s) " + operator + " int(%s)" : "%s " + operator + " %s",
                        (left, right) -> holds.test(order.applyAsInt(left, right)) ? 1 : 0);
    }

    private Statement choice(int depth, int loops) {
        Expression condition = condition(loops);
        Statement first = block(depth + 1, loops, 1 + random.nextInt(2));
        Statement second = block(depth + 1, loops, random.nextInt(2));
        return new Statement(
                "if (%s) {\n%s\n} else {\n%s\n}".formatted(condition.text(), first.text(), second.text()),
                thread -> (condition.formula().applyAsInt(thread) != 0 ? first : second)
                        .step()
                        .accept(thread));
    }

    private Statement loop(int depth, int loops) {
        int place = 2 + loops;
        Statement inner = sequence(List.of(choice(depth + 1, loops + 1), read(loops + 1)));
        return new Statement(
                "for (uint i# = i1; i# < p[3]; i# += size) {\n".replace("#", "" + place) + inner.text() + "\n}",
                thread -> {
                    for (int i = thread.places[1]; i < thread.parameters[3]; i += thread.size) {
                        thread.places[place] = i;
                        inner.step().accept(thread);
                    }
                });
    }
}
