package io.github.metaljava.portable.ptx;

import io.github.metaljava.portable.ir.Block;
import io.github.metaljava.portable.ir.Builder;
import io.github.metaljava.portable.ir.Function;
import io.github.metaljava.portable.ir.Instruction;
import io.github.metaljava.portable.ir.Type;
import io.github.metaljava.portable.ir.Value;
import io.github.metaljava.portable.ir.Variable;
import io.github.metaljava.portable.kernel.FlatKernel;
import io.github.metaljava.portable.msl.AddressSpace;
import io.github.metaljava.portable.ptx.Signature.Passing;
import io.github.metaljava.portable.ptx.Signature.Slot;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Decides how each resource is passed, and gives the kernel's code the parameters of one variant. */
final class Parameters {
    static final Value.Local GEOMETRY = new Value.Local(Type.PTR, "launch.geometry");

    /** The launch's shared memory, which holds all threadgroup parameters. */
    static final Variable SHARED = new Variable(
            "metal_threadgroup_parameters",
            3,
            false,
            new Type.Array(0, Type.I8),
            null,
            Signature.THREADGROUP_ALIGNMENT);

    private static final int VALUE_ALIGNMENT = 16;

    private final Function body;
    private final Variant variant;
    private final Builder prologue;
    private final List<Function.Parameter> declared = new ArrayList<>();
    private final List<Slot> slots = new ArrayList<>();
    private final Map<Value, Value> replacements = new HashMap<>();

    /** The address among the parameters that a load now reads, by the load's name. */
    private final Map<String, Value> redirected = new HashMap<>();

    private long valueBytes;

    Parameters(FlatKernel kernel, Variant variant, Builder prologue) {
        this.body = kernel.function();
        this.variant = variant;
        this.prologue = prologue;
        declared.add(new Function.Parameter(GEOMETRY, byValue(Signature.GEOMETRY_BYTES)));
        // What is disabled or unused may still be named by code that never runs.
        body.parameters()
                .forEach(each ->
                        replacements.put(each.value(), Value.zero(each.value().type())));
        Map<Value, List<Instruction>> users = BufferUse.users(body);
        for (FlatKernel.Argument argument : kernel.arguments()) {
            if (!argument.used()) {
                continue;
            }
            if (argument.resource().space() == AddressSpace.THREADGROUP) {
                addThreadgroup(argument);
            } else {
                addBuffer(argument, BufferUse.of(argument.pointer(), users));
            }
        }
        for (Block block : body.blocks()) {
            block.instructions().replaceAll(each -> {
                Value address = redirected.get(each.name());
                return address == null ? each : each.withOperands(List.of(address));
            });
        }
        body.substitute(replacements);
    }

    private static String byValue(long bytes) {
        return "byval([" + bytes + " x i8]) align " + VALUE_ALIGNMENT;
    }

    private Value declare(Type type, String attributes) {
        Value.Local parameter = new Value.Local(type, body.freshName());
        declared.add(new Function.Parameter(parameter, attributes));
        return parameter;
    }

    private void addThreadgroup(FlatKernel.Argument argument) {
        slots.add(new Slot(Passing.THREADGROUP, argument.resource().index(), 0));
        // The mask changes nothing, but tells the optimiser of the alignment.
        Value offset = prologue.and(declare(Type.I32, ""), Value.i32(0x10000 - Signature.THREADGROUP_ALIGNMENT));
        replacements.put(argument.pointer(), prologue.offset(SHARED.address(), offset));
    }

    private void addBuffer(FlatKernel.Argument argument, BufferUse use) {
        int index = argument.resource().index();
        Map<Instruction, Long> loads = use.fixedLoads().orElse(Map.of());
        long bytes = Type.alignUp(BufferUse.extent(loads), VALUE_ALIGNMENT);
        if (argument.resource().space() == AddressSpace.CONSTANT
                && use.fixedLoads().isPresent()
                && valueBytes + bytes <= Signature.MAX_VALUE_BYTES) {
            valueBytes += bytes;
            slots.add(new Slot(Passing.VALUE, index, (int) bytes));
            if (variant == Variant.FAST) {
                Value value = declare(Type.PTR, byValue(bytes));
                body.instructions()
                        .filter(loads::containsKey)
                        .forEach(load ->
                                redirected.put(load.name(), prologue.offset(value, loads.getOrDefault(load, 0L))));
                return;
            }
        } else {
            slots.add(new Slot(use.onlyRead() ? Passing.READ_ADDRESS : Passing.ADDRESS, index, 0));
        }
        // No promise is made for what is written: the optimiser would carry its contents across barriers.
        String promises = variant == Variant.FAST && use.onlyRead() ? "noalias readonly" : "";
        replacements.put(argument.pointer(), declare(argument.pointer().type(), promises));
    }

    List<Function.Parameter> declared() {
        return declared;
    }

    List<Slot> slots() {
        return List.copyOf(slots);
    }
}
