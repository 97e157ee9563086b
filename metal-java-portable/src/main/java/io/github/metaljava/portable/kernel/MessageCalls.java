package io.github.metaljava.portable.kernel;

import io.github.metaljava.internal.spi.CompileFailure;
import io.github.metaljava.portable.ir.Block;
import io.github.metaljava.portable.ir.Builder;
import io.github.metaljava.portable.ir.Function;
import io.github.metaljava.portable.ir.Instruction;
import io.github.metaljava.portable.ir.IrModule;
import io.github.metaljava.portable.ir.SourceLine;
import io.github.metaljava.portable.ir.Type;
import io.github.metaljava.portable.ir.UnderlyingObjects;
import io.github.metaljava.portable.ir.Value;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Takes the texts out of the calls that {@code metal_assert} and {@code metal_logging} make, or drops those calls. */
public final class MessageCalls {
    /** Starts a message. It takes the number of an {@link Access}, and a {@code log_type}. */
    public static final String BEGIN = "__metal_os_log_begin";

    /** Adds a number to the message. */
    public static final String WORD = "__metal_os_log_word";

    private static final String LOG = "__metal_os_log";
    private static final String ASSERTS = "__metal_asserts";
    private static final String FAILED = "__metal_assertion_failed";
    private static final String OVERFLOWED = "__metal_stack_overflow";

    static final Set<String> NAMES = Set.of(BEGIN, WORD, LOG, ASSERTS, FAILED, OVERFLOWED);

    private final IrModule module;
    private final List<Access> accesses;
    private final SourceLine kernelLine;

    /** Adds each {@link Message} to a list of accesses. */
    MessageCalls(IrModule module, List<Access> accesses, SourceLine kernelLine) {
        this.module = module;
        this.accesses = accesses;
        this.kernelLine = kernelLine;
    }

    /** Ends a block with the fault of a recursive call that goes beyond this depth. A GPU only traps. */
    static void overflow(Builder out, long depth) {
        out.call(Type.VOID, OVERFLOWED, Value.i64(depth));
        out.trap();
    }

    /** Leaves a function that logs nothing and evaluates no assertion. */
    static Function drop(Function function) {
        answer(function, Value.of(false));
        function.blocks().forEach(block -> block.instructions().removeIf(each -> NAMES.contains(each.callee())));
        return function;
    }

    private static void answer(Function function, Value asserts) {
        Map<Value, Value> answers = new HashMap<>();
        function.instructions()
                .filter(each -> each.callee().equals(ASSERTS))
                .forEach(question -> answers.put(question.result(), asserts));
        if (!answers.isEmpty()) {
            function.blocks()
                    .forEach(block ->
                            block.instructions().removeIf(each -> each.callee().equals(ASSERTS)));
            function.substitute(answers);
        }
    }

    /** Numbers the messages of an inlined function. A failed assertion or an overflow becomes a {@link Mark}. */
    Function keep(Function function) throws CompileFailure {
        if (function.instructions().noneMatch(each -> NAMES.contains(each.callee()))) {
            return function;
        }
        answer(function, Value.of(true));
        UnderlyingObjects roots = new UnderlyingObjects(function);
        for (Block block : function.blocks()) {
            Builder out = new Builder(function, block);
            for (Instruction each : block.drain()) {
                out.at(each.line());
                switch (each.callee()) {
                    case FAILED -> {
                        Message message = new Message(text(roots, each, 0), "", List.of());
                        Mark.OVERRUN.call(
                                out, number(Access.Kind.ASSERTION, each, message), Value.i64(0), Value.i64(0));
                    }
                    case OVERFLOWED -> {
                        String text = "overflowed its stack: the recursion went deeper than its limit of "
                                + each.argument(0).asInteger().orElseThrow() + " calls.";
                        int access = number(Access.Kind.STACK_OVERFLOW, each, new Message(text, "", List.of()));
                        Mark.OVERRUN.call(out, access, Value.i64(0), Value.i64(0));
                    }
                    case LOG -> {
                        Message message = new Message(
                                text(roots, each, 1), origin(roots.of(each.argument(0))), types(text(roots, each, 2)));
                        out.call(Type.VOID, BEGIN, Value.i32(number(Access.Kind.LOG, each, message)), each.argument(3));
                    }
                    default -> out.keep(each);
                }
            }
        }
        return function;
    }

    private int number(Access.Kind kind, Instruction call, Message message) {
        accesses.add(new Access(kind, call.line(), message));
        return accesses.size() - 1;
    }

    private String text(UnderlyingObjects roots, Instruction call, int argument) throws CompileFailure {
        Value variable = roots.of(call.argument(argument))
                .filter(Value.Global.class::isInstance)
                .orElseThrow(() -> KernelClosure.refusal(
                        Objects.requireNonNullElse(call.line(), kernelLine),
                        "the format of os_log must be a string literal"));
        return text(variable);
    }

    /** Clang writes an empty string as zeros, and C ends one at its first zero. */
    private String text(Value variable) {
        return module.string(variable).orElse("").split("\0", 2)[0];
    }

    /** An {@code os_log} that is chosen as the kernel runs has no known origin. */
    private String origin(Optional<Value> logger) {
        return logger.flatMap(module::pointee).stream()
                .flatMap(value -> value instanceof Value.Aggregate fields ? fields.elements().stream() : Stream.empty())
                .map(this::text)
                .filter(name -> !name.isEmpty())
                .collect(Collectors.joining(":"));
    }

    private static List<Message.Argument> types(String signature) {
        int count = signature.length() / 3;
        return IntStream.range(0, count)
                .mapToObj(i -> new Message.Argument(
                        signature.charAt(i), signature.charAt(count + i) - '0', signature.charAt(2 * count + i) - '0'))
                .toList();
    }
}
