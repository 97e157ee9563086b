package io.github.metaljava.portable.codegen;

import io.github.metaljava.portable.ir.Block;
import io.github.metaljava.portable.ir.Builder;
import io.github.metaljava.portable.ir.ControlFlow;
import io.github.metaljava.portable.ir.Instruction;
import io.github.metaljava.portable.ir.LoopHint;
import io.github.metaljava.portable.ir.Opcode;
import io.github.metaljava.portable.ir.Type;
import io.github.metaljava.portable.ir.Value;
import io.github.metaljava.portable.toolchain.WrapPredicates;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Puts a {@link ThreadBody} in a loop over a row of threads: a {@link VectorLoop} if profitable, and otherwise a plain
 * one. LLVM may vectorise that only where no address in it wraps around, because of {@link WrapPredicates}.
 *
 * <p>Where one test can stand for checks of all the threads, the code that runs when it passes leaves them out.
 */
final class RowWriter {
    private final ThreadLoop loop;
    private final ThreadBody body;
    private final Value count;
    private final CheckHoisting proof;

    /**
     * Prepares to write the loop.
     *
     * @param once where to write the test
     * @param coordinates those over which the test ranges, starting with the body's own
     * @param counts how many threads there are along each of them
     */
    RowWriter(ThreadLoop loop, ThreadBody body, Builder once, List<Value> coordinates, List<Value> counts) {
        this.loop = loop;
        this.body = body;
        this.count = counts.getFirst();
        this.proof = new CheckHoisting(once, body, coordinates, counts);
    }

    /** Returns the block at which the loop starts. It ends by jumping to another. */
    Block write(Block done) {
        ControlFlow flow = body.flow();
        // A test for checks that some threads skip would fail at every edge of the data, and vectors need none.
        Set<Instruction> proved = provable(body.blocks().stream()
                .filter(block -> flow.reaches(body.next()) && flow.dominates(block, body.next()))
                .toList());
        return VectorLoop.of(loop, body, proved)
                .map(vectors -> vectors.write(test(proved), count, done))
                .orElseGet(() -> writePlain(done));
    }

    /** The same, but each thread ends before the next begins. */
    Block writePlain(Block done) {
        Set<Instruction> proved = provable(body.blocks());
        Builder start = loop.newBlock();
        if (suitsVectoriser(proved)) {
            ThreadBody linear = body.copyWithout(proved);
            linear.next().hintLoop(LoopHint.VECTORISE);
            start.branch(proof.of(conditions(proved), addresses()), plainLoop(linear, done), plainLoop(body, done));
        } else if (4L * proved.size() > 3 * checks(body.blocks()).count()) {
            start.branch(test(proved), plainLoop(body.copyWithout(proved), done), plainLoop(body, done));
        } else {
            start.jump(plainLoop(body, done));
        }
        return start.block();
    }

    /** Returns whether, without these checks, the body has no loop and only loads and stores at linear addresses. */
    private boolean suitsVectoriser(Set<Instruction> proved) {
        return body.flow().loops().isEmpty()
                && effects().allMatch(each -> proved.contains(each) || isPlainAccess(each))
                && addresses().stream().allMatch(proof::isLinear);
    }

    private static boolean isPlainAccess(Instruction instruction) {
        return switch (instruction.opcode()) {
            case LOAD, STORE -> instruction.flags().isEmpty();
            default -> instruction.callee().startsWith("llvm.mem");
        };
    }

    private Stream<Instruction> effects() {
        return body.blocks().stream()
                .flatMap(block -> block.instructions().stream())
                .filter(each -> !each.isPure()
                        && each.opcode() != Opcode.PHI
                        && each.opcode().form() != Opcode.Form.TERMINATOR);
    }

    private List<Value> addresses() {
        return effects()
                .flatMap(each -> each.operands().stream())
                .filter(operand -> operand.type() instanceof Type.Pointer)
                .toList();
    }

    private static Stream<Instruction> checks(List<Block> blocks) {
        return blocks.stream()
                .flatMap(block -> block.instructions().stream())
                .filter(Guards::isCheck)
                .distinct();
    }

    private Set<Instruction> provable(List<Block> blocks) {
        return checks(blocks)
                .filter(check -> proof.canProve(Guards.condition(check)))
                .collect(Collectors.toCollection(LinkedHashSet::new));
    }

    private Value test(Set<Instruction> checks) {
        return proof.of(conditions(checks));
    }

    private static List<Value> conditions(Set<Instruction> checks) {
        return checks.stream().map(Guards::condition).toList();
    }

    Block plainLoop(ThreadBody repeated, Block done) {
        Builder start = loop.newBlock();
        Builder header = loop.newBlock();
        Builder next = new Builder(loop.function, repeated.next());
        Value following = next.binary(Opcode.ADD, repeated.x(), Value.i32(1), "nuw", "nsw");
        next.branch(next.compare("ult", following, count), header.block(), done);
        start.jump(header.block());
        header.phi(
                repeated.x(),
                List.of(Value.i32(0), following),
                List.of(start.block().label(), next.block().label()));
        header.jump(repeated.first());
        return start.block();
    }
}
