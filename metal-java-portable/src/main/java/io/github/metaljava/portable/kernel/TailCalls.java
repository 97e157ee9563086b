package io.github.metaljava.portable.kernel;

import io.github.metaljava.portable.ir.Block;
import io.github.metaljava.portable.ir.Builder;
import io.github.metaljava.portable.ir.Function;
import io.github.metaljava.portable.ir.Inliner;
import io.github.metaljava.portable.ir.Instruction;
import io.github.metaljava.portable.ir.Mem2Reg;
import io.github.metaljava.portable.ir.Opcode;
import io.github.metaljava.portable.ir.Type;
import io.github.metaljava.portable.ir.UnderlyingObjects;
import io.github.metaljava.portable.ir.Value;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;

/** Turns the calls with which a function ends by calling itself into a loop, which needs no {@link CallStack}. */
final class TailCalls {
    /** The calls are counted, so that an endless recursion is a fault and not a hang. */
    private static final int MAX_DEPTH = 1 << 24;

    private TailCalls() {}

    /** Takes a function into which all but its recursive callees have been inlined. */
    static Function eliminate(Function function) {
        List<Block> sites = function.blocks().stream()
                .filter(block -> endsInTailCall(function, block))
                .toList();
        return sites.isEmpty() || !mayReuseVariables(function) ? function : loop(function, sites);
    }

    private static boolean endsInTailCall(Function function, Block block) {
        List<Instruction> instructions = block.instructions();
        Instruction call = instructions.get(Math.max(0, instructions.size() - 2));
        if (!call.callee().equals(function.name()) || !Inliner.fits(call, function)) {
            return false;
        }
        Set<Value> results = new HashSet<>(Set.of(call.result()));
        Set<Block> passed = new HashSet<>();
        Block on = block;
        while (on.successors().size() == 1 && passed.add(on)) {
            Block next = function.block(on.successors().getFirst());
            if (next.phis().size() + 1 < next.instructions().size()) {
                return false;
            }
            for (Instruction phi : next.phis()) {
                if (results.contains(phi.operand(phi.labels().indexOf(on.label())))) {
                    results.add(phi.result());
                }
            }
            on = next;
        }
        Instruction last = on.instructions().getLast();
        return last.opcode() == Opcode.RET && results.containsAll(last.operands());
    }

    /** The next round takes over the variables of this one, so nothing may still point to them. */
    private static boolean mayReuseVariables(Function function) {
        UnderlyingObjects roots = new UnderlyingObjects(function);
        Set<Value> escaping = function.instructions().flatMap(roots::escapingAt).collect(Collectors.toSet());
        return function.parameters().stream().allMatch(each -> each.copied() == null)
                && function.instructions()
                        .filter(each -> each.isVariable() && !CallStack.isStack(each))
                        .noneMatch(each -> escaping.contains(each.result()));
    }

    private static Function loop(Function function, List<Block> sites) {
        List<Function.Parameter> parameters = function.parameters().stream()
                .map(each -> new Function.Parameter(new Value.Local(each.value().type(), function.freshName()), ""))
                .toList();
        Function result = function.emptyCopy(function.name(), function.returnType(), parameters);
        Builder entry = new Builder(result, result.addBlock());
        Builder header = new Builder(result, result.addBlock());
        function.blocks()
                .forEach(block -> result.addBlock(block.label()).instructions().addAll(block.instructions()));
        Builder latch = new Builder(result, result.addBlock());

        List<Value> variables = new ArrayList<>();
        for (int i = 0; i < parameters.size(); i++) {
            Value.Local former = function.parameters().get(i).value();
            variables.add(entry.alloca(former.type(), former.type().alignment()));
            entry.store(parameters.get(i).value(), variables.getLast());
            header.load(former, variables.getLast());
        }
        Value depth = entry.alloca(Type.I32, Integer.BYTES);
        entry.store(Value.i32(0), depth);
        entry.jump(header.block());
        Value deeper = header.binary(Opcode.ADD, header.load(Type.I32, depth), Value.i32(1));
        header.store(deeper, depth);
        header.call(Type.VOID, SyncPoints.LOOP_START);
        header.jump(result.block(function.blocks().getFirst().label()));
        latch.call(Type.VOID, SyncPoints.LOOP_END);
        latch.jump(header.block());

        for (Block site : sites) {
            Builder out = new Builder(result, result.block(site.label()));
            for (String successor : out.block().instructions().removeLast().labels()) {
                result.block(successor).removePredecessor(site.label());
            }
            Instruction call = out.block().instructions().removeLast();
            out.at(call.line());
            for (int i = 0; i < variables.size(); i++) {
                out.store(call.argument(i), variables.get(i));
            }
            Builder overflow = new Builder(result, result.addBlock());
            overflow.at(call.line());
            MessageCalls.overflow(overflow, MAX_DEPTH);
            out.branch(out.compare("ult", deeper, Value.i32(MAX_DEPTH)), latch.block(), overflow.block());
        }
        Mem2Reg.apply(result);
        return result;
    }
}
