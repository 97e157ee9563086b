package io.github.metaljava.portable.air;

import io.github.metaljava.portable.ir.Builder;
import io.github.metaljava.portable.ir.Instruction;
import io.github.metaljava.portable.ir.Opcode;
import io.github.metaljava.portable.ir.Type;
import io.github.metaljava.portable.ir.Value;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Replaces the calls of functions that a module does not define. None is left for a linker to resolve. */
final class Calls {
    /** What the front end calls for {@code is_function_constant_defined}. */
    static final String IS_DEFINED = "__metal_is_defined";

    /** LLVM's own intrinsics that touch no memory, and that every back end carries out without the C library. */
    private static final Pattern SELF_CONTAINED = Pattern.compile("llvm\\.(?:trap|debugtrap|(?:"
            + "[su](?:min|max|cmp)|[su](?:add|sub)\\.sat|[su](?:add|sub|mul)\\.with\\.overflow|ctpop|bswap|bitreverse"
            + "|fsh[lr]|fabs|copysign|fmuladd|is\\.fpclass|expect|vector\\.reduce\\.(?:add|mul|and|or|xor|[su]m(?:in|ax))"
            + ")(?:\\.(?:v\\d+)?(?:i|b?f)\\d\\d?){1,2})");

    /** The second argument of these says whether one operand gives poison. */
    private static final Pattern MAY_POISON = Pattern.compile("llvm\\.(?:abs|ctlz|cttz)\\.(?:v\\d+)?i\\d\\d?");

    private static final Pattern TRANSFER = Pattern.compile("llvm\\.(memcpy|memmove|memset)\\..*");
    private static final Pattern COHERENT = Pattern.compile("air\\.(load|store)\\.(?:device|system)_coherent\\..*");

    private final Shims shims;
    private final Set<String> returningResidency = new HashSet<>();

    Calls(Shims shims) {
        this.shims = shims;
    }

    /** Writes what takes the place of a call, and returns its result. */
    Value replace(Builder out, Instruction call) {
        String callee = call.callee();
        List<Value> arguments = call.operands().subList(1, call.operands().size());
        Matcher transfer = TRANSFER.matcher(callee);
        if (SELF_CONTAINED.matcher(callee).matches()) {
            return out.add(call);
        }
        if (MAY_POISON.matcher(callee).matches()) {
            return out.call(call.type(), callee, call.argument(0), Value.of(false));
        }
        if (transfer.matches()) {
            return transfer(out, transfer.group(1), arguments);
        }
        if (COHERENT.matcher(callee).matches()) {
            return coherent(out, call, arguments);
        }
        if (callee.equals("air.is_function_constant_defined")) {
            return out.cast(Opcode.ZEXT, out.call(Type.I1, IS_DEFINED, call.argument(0)), call.type());
        }
        if (callee.startsWith("air.normalize_function_constant_predicate.")) {
            return out.cast(Opcode.ZEXT, Conversions.isNonZero(out, call.argument(0)), call.type());
        }
        if (callee.startsWith("air.is_uniform.")) {
            // It only feeds the promise that MSL's uniform<T> makes.
            return Value.of(call.type(), 1);
        }
        return Conversions.convert(out, call).orElseGet(() -> intrinsic(out, callee, call.type(), arguments));
    }

    Value intrinsic(Builder out, String name, Type result, List<Value> arguments) {
        if (!Intrinsic.isIntrinsic(name)) {
            throw Refusal.unsupported("calls '" + name + "', a function from outside its module");
        }
        Intrinsic intrinsic =
                new Intrinsic(name, result, arguments.stream().map(Value::type).toList());
        String adapter = shims.adapter(intrinsic);
        if (intrinsic.returnsResidency()) {
            returningResidency.add(adapter);
        }
        return out.call(result, adapter, arguments.toArray(Value[]::new));
    }

    /** Returns whether an instruction, after its replacement, gives a texel and its residency. */
    boolean returnsResidency(Instruction instruction) {
        return returningResidency.contains(instruction.callee());
    }

    /** Copies or fills memory. The name must repeat the address spaces, whose numbers have changed. */
    static Value transfer(Builder out, String operation, List<Value> arguments) {
        StringBuilder name = new StringBuilder("llvm." + operation);
        for (Value argument : arguments) {
            if (argument.type() instanceof Type.Pointer(int space)) {
                name.append(".p").append(space);
            }
        }
        Value size = out.resize(Opcode.ZEXT, arguments.get(2), Type.I64);
        return out.call(Type.VOID, name + ".i64", arguments.get(0), arguments.get(1), size, Value.of(false));
    }

    private static Value coherent(Builder out, Instruction call, List<Value> arguments) {
        Opcode opcode = call.hasResult() ? Opcode.LOAD : Opcode.STORE;
        List<Value> pointerLast = arguments.stream()
                .limit(call.hasResult() ? 1 : 2)
                .sorted(Comparator.comparing(argument -> argument.type() instanceof Type.Pointer))
                .toList();
        TypeRules.checkStored(
                call.hasResult() ? call.type() : pointerLast.getFirst().type());
        return out.add(Instruction.of(opcode, call.type(), pointerLast)
                .withFlags(List.of("volatile"))
                .aligned(1));
    }
}
