package io.github.metaljava.portable.sanitizer;

import io.github.metaljava.internal.msl.Binding;
import io.github.metaljava.portable.codegen.Abi;
import io.github.metaljava.portable.codegen.LoweredKernel;
import io.github.metaljava.portable.codegen.LoweredKernel.Touch;
import io.github.metaljava.portable.codegen.Region;
import io.github.metaljava.portable.ir.Block;
import io.github.metaljava.portable.ir.Builder;
import io.github.metaljava.portable.ir.Function;
import io.github.metaljava.portable.ir.Instruction;
import io.github.metaljava.portable.ir.Opcode;
import io.github.metaljava.portable.ir.SourceLine;
import io.github.metaljava.portable.ir.Type;
import io.github.metaljava.portable.ir.Value;
import io.github.metaljava.portable.kernel.Access;
import io.github.metaljava.portable.msl.Parameter;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Finds an index that wraps around at 32 bits and stays in bounds. It computes each offset into a buffer again with 64
 * bits. If that leads to another place in the buffer, which takes more than 4 GiB, the kernel must have meant that place.
 */
final class IndexWraps {
    /** LLVM's integers have no sign, so an operand this close below 2^32 is taken for a negative step. */
    private static final long STEP = 1 << 24;

    private final LoweredKernel kernel;
    private final Function function;
    private final Set<Value> wanted = new HashSet<>();
    private final Map<Value, Value> exact = new HashMap<>();
    private final List<Runnable> unfinishedPhis = new ArrayList<>();

    IndexWraps(LoweredKernel kernel) {
        this.kernel = kernel;
        this.function = kernel.function();
    }

    void instrument() {
        Map<Value, Instruction> definitions = function.definitions();
        Deque<Value> pending = function.instructions()
                .flatMap(each -> kernel.touches(each).stream())
                .filter(touch -> buffer(touch).isPresent())
                .map(touch -> touch.pointee().offset())
                .collect(Collectors.toCollection(ArrayDeque::new));
        while (!pending.isEmpty()) {
            Instruction definition = definitions.get(pending.pop());
            if (definition != null && isIndexArithmetic(definition) && wanted.add(definition.result())) {
                pending.addAll(definition.operands());
            }
        }
        for (Block block : kernel.flow().reversePostOrder()) {
            Builder out = new Builder(function, block);
            for (Instruction each : block.drain()) {
                kernel.touches(each).forEach(touch -> check(out, touch, each.line()));
                out.keep(each);
                if (wanted.contains(each.result())) {
                    exact.put(each.result(), repeat(out, each));
                }
            }
        }
        unfinishedPhis.forEach(Runnable::run);
    }

    private Optional<Parameter.Resource> buffer(Touch touch) {
        BitSet candidates = touch.pointee().candidates();
        return candidates.cardinality() == 1
                        && kernel.region(candidates.nextSetBit(0)) instanceof Region.Bound(Parameter.Resource resource)
                        && resource.kind() == Binding.Kind.BUFFER
                ? Optional.of(resource)
                : Optional.empty();
    }

    private static boolean isIndexArithmetic(Instruction each) {
        return isWord(each.type())
                && switch (each.opcode()) {
                    case ADD, SUB, MUL, PHI, SELECT -> true;
                    case SHL -> each.operand(1).asInteger().isPresent();
                    case AND -> each.operand(1).asInteger().orElse(0) == 0xFFFF_FFFFL;
                    case ZEXT, SEXT, TRUNC -> isWord(each.operand(0).type());
                    default -> false;
                };
    }

    private static boolean isWord(Type type) {
        return type.equals(Type.I32) || type.equals(Type.I64);
    }

    private Value repeat(Builder out, Instruction each) {
        return switch (each.opcode()) {
            case PHI -> phi(out, each);
            case SELECT -> out.select(each.operand(0), wide(out, each.operand(1)), wide(out, each.operand(2)));
            case ADD, SUB, MUL, SHL ->
                out.binary(each.opcode(), wide(out, each.operand(0)), wide(out, each.operand(1)));
            // An index that was not computed has not wrapped.
            default ->
                exact.getOrDefault(each.operand(0), each.opcode() == Opcode.TRUNC ? each.operand(0) : each.result());
        };
    }

    private Value phi(Builder out, Instruction phi) {
        Value.Local result = new Value.Local(Type.I64, function.freshName());
        unfinishedPhis.add(() -> {
            Map<String, Value> incoming = new HashMap<>();
            for (int i = 0; i < phi.labels().size(); i++) {
                Value operand = phi.operand(i);
                String from = phi.labels().get(i);
                function.block(from)
                        .beforeEnd(function, end -> incoming.computeIfAbsent(from, _ -> wide(end, operand)));
            }
            List<Instruction> rest = out.block().drain();
            out.phi(result, phi.labels().stream().map(incoming::get).toList(), phi.labels());
            rest.forEach(out::keep);
        });
        return result;
    }

    private Value wide(Builder out, Value value) {
        if (exact.containsKey(value) || value.type().equals(Type.I64)) {
            return exact.getOrDefault(value, value);
        }
        Value raised = out.cast(Opcode.ZEXT, out.binary(Opcode.ADD, value, Value.i32(STEP)), Type.I64);
        return out.binary(Opcode.SUB, raised, Value.i64(STEP));
    }

    private void check(Builder out, Touch touch, @Nullable SourceLine line) {
        Value offset = touch.pointee().offset();
        Value meant = exact.get(offset);
        if (meant != null && buffer(touch).isPresent()) {
            Value length = kernel.fromDispatch("length", Abi.slot(buffer(touch).get()));
            Value excess = out.binary(Opcode.SUB, meant, offset);
            Value passes = out.binary(
                    Opcode.OR, out.compare("uge", meant, length), out.compare("slt", excess, Value.i64(1L << 32)));
            int access = kernel.number(new Access(Access.Kind.WRAP, line));
            kernel.require(out, passes, access, touch.pointee().region(), offset, meant);
        }
    }
}
