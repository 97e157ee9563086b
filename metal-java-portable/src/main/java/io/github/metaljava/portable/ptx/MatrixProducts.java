package io.github.metaljava.portable.ptx;

import io.github.metaljava.portable.ir.Block;
import io.github.metaljava.portable.ir.Builder;
import io.github.metaljava.portable.ir.Function;
import io.github.metaljava.portable.ir.Instruction;
import io.github.metaljava.portable.ir.Opcode;
import io.github.metaljava.portable.ir.Type;
import io.github.metaljava.portable.ir.Value;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Puts products of 8 by 8 matrices on the tensor cores, which take two at once if they have the same right factor. */
final class MatrixProducts {
    private static final Type FLOAT = new Type.Primitive("float", 32);
    private static final Type PAIR = new Type.Vector(2, Type.I32);
    private static final Set<Opcode.Form> MOVABLE = EnumSet.of(Opcode.Form.LIST, Opcode.Form.CAST, Opcode.Form.BINARY);

    private MatrixProducts() {}

    static boolean isProduct(Instruction instruction) {
        return Replacements.PRODUCTS.containsKey(instruction.callee());
    }

    static void lower(Function function) {
        for (Block block : function.blocks()) {
            List<Instruction> rest = new ArrayList<>(block.drain());
            Map<Instruction, Instruction> partners = new HashMap<>();
            for (int i = 0; i < rest.size(); i++) {
                if (isProduct(rest.get(i)) && !partners.containsKey(rest.get(i)) && pair(rest, i, partners)) {
                    i--;
                }
            }
            Builder out = new Builder(function, block);
            Map<Value, Value> transposed = new HashMap<>();
            for (Instruction instruction : rest) {
                if (isProduct(instruction)) {
                    Value right = transposed.computeIfAbsent(
                            instruction.argument(1), factor -> out.call(Type.I32, "gpu_transpose", factor));
                    multiply(out, right, instruction, partners.get(instruction));
                } else {
                    out.keep(instruction);
                }
            }
        }
    }

    /** Makes a later product the partner of this one, if it can wait for that. What uses its result then waits too. */
    private static boolean pair(List<Instruction> code, int position, Map<Instruction, Instruction> partners) {
        Instruction first = code.get(position);
        Set<Value> delayed = new HashSet<>(Set.of(first.result()));
        List<Instruction> moved = new ArrayList<>();
        for (int i = position + 1; i < code.size(); i++) {
            Instruction next = code.get(i);
            Instruction partner = partners.getOrDefault(next, next);
            if (Stream.concat(next.operands().stream(), partner.operands().stream())
                    .anyMatch(delayed::contains)) {
                if (!MOVABLE.contains(next.opcode().form())) {
                    return false;
                }
                delayed.add(next.result());
                moved.add(next);
            } else if (next.callee().equals(first.callee())
                    && next.argument(1).equals(first.argument(1))
                    && !partners.containsKey(next)) {
                partners.put(next, first);
                code.addAll(i + 1, moved);
                code.subList(position, i).removeIf(each -> each.hasResult() && delayed.contains(each.result()));
                return true;
            }
        }
        return false;
    }

    private static void multiply(Builder out, Value right, Instruction upper, @Nullable Instruction lower) {
        // Without a partner the lower half is computed for nothing, from whatever the registers hold.
        Value unset = new Value.Literal(FLOAT, "undef");
        Value sums = out.call(
                new Type.Vector(4, FLOAT),
                Replacements.PRODUCTS.getOrDefault(upper.callee(), ""),
                right,
                upper.argument(0),
                upper.argument(2),
                upper.argument(3),
                lower == null ? Value.i32(0) : lower.argument(0),
                lower == null ? unset : lower.argument(2),
                lower == null ? unset : lower.argument(3));
        out.keep(half(sums, 0, upper));
        if (lower != null) {
            out.keep(half(sums, 2, lower));
        }
    }

    private static Instruction half(Value sums, int first, Instruction product) {
        Value places = new Value.Aggregate(PAIR, List.of(Value.i32(first), Value.i32(first + 1L)));
        return Instruction.of(Opcode.SHUFFLEVECTOR, product.type(), List.of(sums, sums, places))
                .named(product.name());
    }
}
