package io.github.metaljava.portable.sanitizer;

import io.github.metaljava.portable.codegen.Abi;
import io.github.metaljava.portable.codegen.LoweredKernel;
import io.github.metaljava.portable.codegen.LoweredKernel.Pointee;
import io.github.metaljava.portable.codegen.LoweredKernel.Touch;
import io.github.metaljava.portable.codegen.Region;
import io.github.metaljava.portable.ir.Block;
import io.github.metaljava.portable.ir.Builder;
import io.github.metaljava.portable.ir.Function;
import io.github.metaljava.portable.ir.Instruction;
import io.github.metaljava.portable.ir.Opcode;
import io.github.metaljava.portable.ir.Type;
import io.github.metaljava.portable.ir.Value;
import io.github.metaljava.portable.kernel.Access;
import io.github.metaljava.portable.msl.Parameter;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Calls {@code watch} in {@code sanitizer.c} before each access that can race. */
final class RaceChecks {
    private static final int MAX_GRANULE = 4;

    private final LoweredKernel kernel;
    private final Function function;
    private final RaceSites sites;
    private final Map<Type, Value> storedValues = new HashMap<>();
    private final Map<Region, Value> contended = new HashMap<>();

    /** The runtime keeps one record for this many bytes, since no access splits them. */
    private final long granule;

    RaceChecks(LoweredKernel kernel, RaceSites sites) {
        this.kernel = kernel;
        this.function = kernel.function();
        this.sites = sites;
        this.granule = Long.lowestOneBit(function.instructions()
                .flatMap(each -> kernel.touches(each).stream())
                .filter(touch -> sites.of(touch).isPresent())
                .mapToLong(touch ->
                        touch.pointee().alignment() | touch.size().asInteger().orElse(1))
                .reduce(MAX_GRANULE, (left, right) -> left | right));
    }

    void instrument() {
        for (Block block : kernel.flow().reversePostOrder()) {
            List<String> successors = block.successors();
            Builder out = new Builder(function, block);
            for (Instruction instruction : block.drain()) {
                List<Instruction> accesses = instruction.opcode() == Opcode.SELECT
                        ? sites.loadsOf(instruction)
                        : sites.isLeftToSelection(instruction) ? List.of() : List.of(instruction);
                for (Instruction each : accesses) {
                    Value matters = instruction.opcode() == Opcode.SELECT
                            ? out.compare(
                                    "eq",
                                    instruction.operand(0),
                                    Value.of(instruction.operand(1).equals(each.result())))
                            : Value.of(true);
                    for (Touch touch : kernel.touches(each)) {
                        if (sites.of(touch).isPresent()) {
                            out = watchIf(out, out.and(matters, isShared(out, touch)), each, touch);
                        }
                    }
                }
                out.keep(instruction);
            }
            for (String successor : successors) {
                function.block(successor)
                        .replacePredecessor(block.label(), out.block().label());
            }
        }
    }

    /** Writes the test that other threads can reach some memory, and that the dispatch can change it. */
    private Value isShared(Builder out, Touch touch) {
        return kernel.byRegion(out, touch.pointee(), region -> switch (region) {
            case Region.Bound(Parameter.Resource resource)
            when !region.isShared() && region.isReadOnly() ->
                contended.computeIfAbsent(
                        region,
                        _ -> kernel.uniform()
                                .compare("ne", kernel.fromDispatch("contended", Abi.slot(resource)), Value.i64(0)));
            default -> Value.of(!region.isPrivate() && !(region instanceof Region.Table));
        });
    }

    /** Returns where the kernel's code goes on. */
    private Builder watchIf(Builder out, Value wanted, Instruction instruction, Touch touch) {
        if (wanted.equals(Value.of(true))) {
            watch(out, instruction, touch);
            return out;
        }
        Builder watching = new Builder(function, function.addBlock());
        Builder rest = new Builder(function, function.addBlock());
        out.branch(wanted, watching.block(), rest.block());
        watch(watching, instruction, touch);
        watching.jump(rest.block());
        return rest;
    }

    private void watch(Builder out, Instruction instruction, Touch touch) {
        long traits = sites.of(touch).orElseThrow().stream()
                .mapToLong(RaceSites.Trait::bit)
                .sum();
        int access = kernel.number(new Access(touch.kind(), instruction.line()));
        long rank = Math.min(sites.rankOf(touch), 0xFFFF);
        long site = traits | (long) Long.numberOfTrailingZeros(granule) << 8 | (long) access << 16 | rank << 40;
        Value raced = kernel.callRuntime(
                out, "watch", touch.address(), touch.size(), newBytes(out, instruction, touch), Value.i64(site));
        Pointee place = touch.pointee();
        kernel.require(
                out, out.compare("eq", raced, Value.i32(0)), access, place.region(), place.offset(), Value.i64(0));
    }

    /** Returns the address of what a plain write is about to store. */
    private Value newBytes(Builder out, Instruction instruction, Touch touch) {
        if (touch.kind() != Access.Kind.WRITE && instruction.opcode() != Opcode.STORE) {
            return touch.address();
        }
        if (instruction.callee().startsWith("llvm.memmove")) {
            return instruction.argument(1);
        }
        Value value = instruction.opcode() == Opcode.STORE ? instruction.operand(0) : instruction.argument(1);
        Value variable = storedValues.computeIfAbsent(
                value.type(), type -> kernel.uniform().alloca(type, 16));
        out.store(value, variable);
        return variable;
    }
}
