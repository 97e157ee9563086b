package io.github.metaljava.portable.kernel;

import static io.github.metaljava.portable.kernel.Subroutines.BASE;
import static io.github.metaljava.portable.kernel.Subroutines.NEXT;
import static io.github.metaljava.portable.kernel.Subroutines.RETURN_BASE;
import static io.github.metaljava.portable.kernel.Subroutines.RETURN_NEXT;

import io.github.metaljava.portable.ir.Block;
import io.github.metaljava.portable.ir.Builder;
import io.github.metaljava.portable.ir.Function;
import io.github.metaljava.portable.ir.Inliner;
import io.github.metaljava.portable.ir.Instruction;
import io.github.metaljava.portable.ir.Mem2Reg;
import io.github.metaljava.portable.ir.Opcode;
import io.github.metaljava.portable.ir.Type;
import io.github.metaljava.portable.ir.Value;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;

/**
 * Makes calls without inlining them, and yet leaves one function with no calls: a loop that runs one of the {@link
 * Segments} of some {@link Subroutines} in each round. Their frames lie in a local array, so later stages need to know
 * nothing of this.
 *
 * <pre>
 * header:    find the frame, and switch to the next segment
 * segments:  each ends by setting the next segment, and a call or a return sets the frame too
 * latch:     back to the header
 * </pre>
 */
final class CallStack {
    private static final int MAX_DEPTH = 1024;
    private static final String NAME = "__call_stack";

    /** From the header {@code __metal_simd_operations}. */
    private static final Value SIMD_MIN = Value.i32(3 | 2 << 3);

    private static final Value SIMD_MAX = Value.i32(3 | 3 << 3);

    /** Stands for the segment of a lane that sits out a round. It is above all others, as an unsigned number. */
    private static final Value IDLE = Value.i32(-1);

    private final Subroutines code;
    private final Function function;
    private final Options options;
    private final Builder header;
    private final Builder latch;
    private final Map<Block, Value> numbers = new LinkedHashMap<>();
    private final Map<Block, Block> edges = new HashMap<>();
    private final Map<Instruction, Long> slots = new LinkedHashMap<>();
    private long alignment = 16;

    /**
     * How a stack is made.
     *
     * @param number tells it from the kernel's other stacks
     * @param ordered whether it matters which lanes of a SIMD group run an instruction together
     * @param recursionBytes how large the frames of a recursion may be in all; 0 if no subroutine is recursive
     */
    record Options(int number, boolean ordered, long recursionBytes) {}

    private CallStack(Subroutines code, Options options) {
        this.code = code;
        this.function = code.merged;
        this.options = options;
        this.header = new Builder(function, function.addBlock());
        this.latch = new Builder(function, function.addBlock());
    }

    /** Returns a function that does what the root does. All have been inlined, but for their calls of subroutines. */
    static Function merge(Function root, List<Function> subroutines, Options options) {
        return new CallStack(new Subroutines(root, subroutines), options).write();
    }

    static boolean isStack(Instruction variable) {
        return variable.isVariable() && variable.name().startsWith(NAME);
    }

    /** Lets all the inlined copies of one loop use one stack, since no two of them run at once. */
    static void shareStacks(Function flat) {
        Map<String, Value> firsts = new HashMap<>();
        Map<Value, Value> copies = new HashMap<>();
        flat.blocks().getFirst().instructions().removeIf(each -> {
            Value first = isStack(each) ? firsts.putIfAbsent(Inliner.sourceName(each.result()), each.result()) : null;
            return first != null && copies.put(each.result(), first) == null;
        });
        flat.substitute(copies);
    }

    /**
     * Turns each variable of a frame into its address. Until now it was an {@code alloca} with that address as its
     * operand, so that its accesses were marked as those of any variable are.
     */
    static void placeVariables(Function flat) {
        for (Block block : flat.blocks()) {
            block.instructions()
                    .replaceAll(each -> each.opcode() == Opcode.ALLOCA
                                    && !each.isVariable()
                                    && each.operand(0).type().equals(Type.PTR)
                            ? Instruction.of(Opcode.BITCAST, Type.PTR, each.operands())
                                    .named(each.name())
                            : each);
        }
    }

    private Function write() {
        List<Block> blocks = code.bodies.stream().flatMap(List::stream).toList();
        Set<Block> heads = new HashSet<>(options.ordered() ? blocks : List.of());
        code.calls.keySet().forEach(calling -> heads.add(continuation(calling)));
        Segments segments =
                new Segments(function, code.bodies.stream().map(List::getFirst).toList(), heads);
        segments.demote(blocks);
        blocks.stream().filter(segments::isHead).forEach(head -> numbers.put(head, Value.i32(numbers.size())));

        Set<Value> lasting = segments.lastingVariables();
        List<Long> sizes =
                code.bodies.stream().map(body -> layOutFrame(body, lasting)).toList();
        long largest = Type.alignUp(Collections.max(sizes), alignment);
        long depth = Math.clamp(options.recursionBytes() / largest, 1, MAX_DEPTH);
        long total = 0;
        Value.Local base = new Value.Local(Type.I32, function.freshName());
        for (int i = 0; i < sizes.size(); i++) {
            long size = isRecursive() ? largest : Type.alignUp(sizes.get(i), alignment);
            total += size;
            for (Block block : code.bodies.get(i)) {
                Instruction call = code.calls.get(block);
                if (call != null) {
                    call(block, call, base, size, depth);
                } else {
                    leave(block, i > 0);
                }
            }
        }
        dispatch(base, isRecursive() ? depth * largest : total, largest);

        Set<Block> order = new LinkedHashSet<>(List.of(code.prologue.block(), header.block()));
        order.addAll(blocks);
        order.addAll(function.blocks());
        order.remove(latch.block());
        order.add(latch.block());
        function.arrange(List.copyOf(order));
        Mem2Reg.apply(function);
        return function;
    }

    private boolean isRecursive() {
        return options.recursionBytes() > 0;
    }

    private Block continuation(Block calling) {
        return function.block(calling.successors().getFirst());
    }

    /**
     * Takes the variables out of a function, and returns the size of its frame. Without recursion none would have to be
     * there, but each that the optimiser made a value would then need a phi with an operand for every segment. Arrays are
     * kept apart in that case, so that a pointer into one is still held to its bounds.
     */
    private long layOutFrame(List<Block> body, Set<Value> lasting) {
        long size = 0;
        List<Instruction> variables = new ArrayList<>();
        for (Block block : body) {
            block.instructions().stream().filter(Instruction::isVariable).forEach(variables::add);
            block.instructions().removeIf(Instruction::isVariable);
        }
        for (Instruction variable : variables) {
            boolean apart = isStack(variable) || (!isRecursive() && variable.subject() instanceof Type.Array);
            if (apart || !lasting.contains(variable.result())) {
                code.prologue.keep(variable);
            } else {
                long needed = Math.max(variable.alignment(), variable.subject().alignment());
                alignment = Math.max(alignment, needed);
                long offset = Type.alignUp(size, needed);
                slots.put(variable, offset);
                size = offset + variable.subject().size();
            }
        }
        // A callee's frame always starts further on than its caller's.
        return Math.max(1, size);
    }

    private void call(Block calling, Instruction call, Value base, long frameBytes, long depth) {
        Builder out = new Builder(function, calling);
        out.at(call.line());
        Block continuation = continuation(calling);
        calling.instructions().removeLast();
        out.store(number(continuation), code.variable(RETURN_NEXT));
        out.store(base, code.variable(RETURN_BASE));
        out.store(out.binary(Opcode.ADD, base, Value.i32(frameBytes)), code.variable(BASE));
        Block callee = edgeTo(code.entryOf(call));
        if (isRecursive()) {
            Builder overflow = new Builder(function, function.addBlock());
            overflow.at(call.line());
            MessageCalls.overflow(overflow, depth);
            out.branch(out.compare("ult", base, Value.i32(depth * frameBytes)), callee, overflow.block());
        } else {
            out.jump(callee);
        }
    }

    /** Sends the jumps to heads, and the returns of a subroutine, round the loop. */
    private void leave(Block block, boolean inSubroutine) {
        Instruction terminator = block.instructions().removeLast();
        Builder out = new Builder(function, block);
        if (terminator.opcode() == Opcode.RET && inSubroutine) {
            out.jump(latch.block());
        } else {
            out.keep(terminator.mapLabels(label -> {
                Block target = function.block(label);
                return numbers.containsKey(target) ? edgeTo(target).label() : label;
            }));
        }
    }

    private Value number(Block head) {
        return Objects.requireNonNull(numbers.get(head));
    }

    private Block edgeTo(Block head) {
        return edges.computeIfAbsent(head, _ -> {
            Builder edge = new Builder(function, function.addBlock());
            edge.store(number(head), code.variable(NEXT));
            edge.jump(latch.block());
            return edge.block();
        });
    }

    private void dispatch(Value.Local base, long lastBase, long largestFrame) {
        Instruction stack = Instruction.of(Opcode.ALLOCA, Type.PTR, List.of())
                .withSubject(new Type.Array(lastBase + largestFrame, Type.I8))
                .aligned(alignment)
                .named(NAME + options.number() + "." + function.freshName());
        code.prologue.keep(stack);
        code.prologue.store(Value.i32(0), code.variable(NEXT));
        code.prologue.store(Value.i32(0), code.variable(BASE));

        header.call(Type.VOID, SyncPoints.LOOP_START);
        header.load(base, code.variable(BASE));
        Value next = code.read(header, NEXT);
        Value frame = header.offset(stack.result(), header.cast(Opcode.ZEXT, base, Type.I64));
        slots.forEach((variable, offset) -> header.keep(variable.withOperands(List.of(header.offset(frame, offset)))));

        Builder lost = new Builder(function, function.addBlock());
        lost.trap();
        List<Value> cases = new ArrayList<>(List.of(options.ordered() ? vote(base, next) : next));
        List<String> targets = new ArrayList<>(List.of(lost.block().label()));
        numbers.forEach((head, number) -> {
            cases.add(number);
            targets.add(head.label());
        });
        if (options.ordered()) {
            cases.add(IDLE);
            targets.add(latch.block().label());
        }
        header.add(Instruction.of(Opcode.SWITCH, Type.VOID, cases).withLabels(targets));
        // A stray write may have changed a saved base, so this keeps the frame inside the stack. It also keeps the
        // latch
        // from being empty, which LLVM would answer with a nest of loops that takes cubic time.
        Value bounded = latch.call(Type.I32, "llvm.umin.i32", code.read(latch, BASE), Value.i32(lastBase));
        latch.store(latch.and(bounded, Value.i32(-alignment)), code.variable(BASE));
        latch.call(Type.VOID, SyncPoints.LOOP_END);
        latch.jump(header.block());
        code.prologue.jump(header.block());
    }

    /**
     * Lets only the lanes run that are deepest in calls, and of those the earliest in the source, as a GPU's call stack
     * would. Every block is a segment then, so that lanes wait for each other wherever their paths join.
     */
    private Value vote(Value base, Value next) {
        Value deepest =
                header.compare("eq", base, header.call(Type.I32, Intrinsics.SIMD, SIMD_MAX, base, Value.i32(0)));
        Value own = header.select(deepest, next, IDLE);
        Value earliest = header.call(Type.I32, Intrinsics.SIMD, SIMD_MIN, own, Value.i32(0));
        return header.select(header.compare("eq", own, earliest), own, IDLE);
    }
}
