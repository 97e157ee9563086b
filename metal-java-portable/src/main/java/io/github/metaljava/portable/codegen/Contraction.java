package io.github.metaljava.portable.codegen;

import io.github.metaljava.portable.ir.Block;
import io.github.metaljava.portable.ir.Builder;
import io.github.metaljava.portable.ir.Function;
import io.github.metaljava.portable.ir.Instruction;
import io.github.metaljava.portable.ir.Opcode;
import io.github.metaljava.portable.ir.Type;
import io.github.metaljava.portable.ir.Value;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * Decides which multiplications are fused with an addition. If LLVM decided, a kernel's sanitized code and its fast code
 * could round differently, and a dispatch would give another result when it was repeated.
 */
final class Contraction {
    private static final String FLAG = "contract";
    private static final Type FLOAT = new Type.Primitive("float", 32);

    private Contraction() {}

    static void apply(Function function) {
        Map<Value, Instruction> products = new HashMap<>();
        function.instructions()
                .filter(each -> each.opcode() == Opcode.FMUL && each.flags().contains(FLAG))
                .filter(each ->
                        (each.type() instanceof Type.Vector vector ? vector.element() : each.type()).equals(FLOAT))
                .forEach(product -> products.put(product.result(), product));
        // A product that is also used as it is would be two different numbers, as in a * b - a * b.
        Set<Value> seen = new HashSet<>();
        function.instructions()
                .flatMap(each -> each.operands().stream())
                .filter(operand -> products.containsKey(operand) && !seen.add(operand))
                .forEach(products::remove);
        Set<Value> fused = new HashSet<>();
        for (Block block : function.blocks()) {
            Builder out = new Builder(function, block);
            for (Instruction each : block.drain()) {
                boolean fuses = (each.opcode() == Opcode.FADD || each.opcode() == Opcode.FSUB)
                        && each.flags().contains(FLAG);
                Optional<Instruction> product = fuses
                        ? each.operands().stream()
                                .flatMap(operand -> Optional.ofNullable(products.get(operand)).stream())
                                .findFirst()
                        : Optional.empty();
                product.ifPresent(found -> fused.add(found.result()));
                out.keep(product.map(found -> fuse(out, found, each))
                        .orElseGet(() -> each.withFlags(each.flags().stream()
                                .filter(flag -> !flag.equals(FLAG))
                                .toList())));
            }
        }
        function.blocks().forEach(block -> block.instructions().removeIf(each -> fused.contains(each.result())));
    }

    private static Instruction fuse(Builder out, Instruction product, Instruction sum) {
        boolean productFirst = sum.operand(0).equals(product.result());
        List<Value> operands = new ArrayList<>(product.operands());
        operands.add(sum.operand(productFirst ? 1 : 0));
        if (sum.opcode() == Opcode.FSUB) {
            int negated = productFirst ? 2 : 0;
            operands.set(negated, out.add(Instruction.of(Opcode.FNEG, sum.type(), List.of(operands.get(negated)))));
        }
        operands.addFirst(new Value.Global(Type.PTR, "llvm.fmuladd." + Type.suffix(sum.type())));
        return Instruction.of(Opcode.CALL, sum.type(), operands)
                .named(sum.name())
                .at(sum.line());
    }
}
