package io.github.metaljava.portable.ir;

import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Finds the one parameter, global or {@code alloca} that each pointer was derived from, where there is only one. */
public final class UnderlyingObjects {
    private static final Value UNKNOWN = Value.zero(Type.VOID);

    private final Set<Value> computed = new HashSet<>();
    private final Map<Value, Value> roots = new HashMap<>();

    public UnderlyingObjects(Function function) {
        List<Instruction> pointers = function.instructions()
                .filter(each -> each.type() instanceof Type.Pointer && each.opcode() != Opcode.ALLOCA)
                .toList();
        pointers.forEach(each -> computed.add(each.result()));
        for (boolean changed = true; changed; ) {
            changed = false;
            for (Instruction pointer : pointers) {
                Value root = derives(pointer) ? commonRoot(pointer) : UNKNOWN;
                changed |= root != null && !root.equals(roots.put(pointer.result(), root));
            }
        }
    }

    /** Returns whether an instruction makes a pointer from others, and does nothing else with them. */
    public static boolean derives(Instruction instruction) {
        return switch (instruction.opcode()) {
            case GETELEMENTPTR, ADDRSPACECAST, BITCAST, FREEZE, SELECT, PHI ->
                instruction.type() instanceof Type.Pointer;
            default -> false;
        };
    }

    /** An operand that has not been reached yet is assumed to agree, until the next pass shows otherwise. */
    private @Nullable Value commonRoot(Instruction pointer) {
        Value common = null;
        for (Value operand : pointer.operands()) {
            Value root = operand.type() instanceof Type.Pointer ? soFar(operand) : null;
            if (root != null) {
                common = common == null || common.equals(root) ? root : UNKNOWN;
            }
        }
        return common;
    }

    private @Nullable Value soFar(Value pointer) {
        if (pointer instanceof Value.Expression(Instruction inner)) {
            return derives(inner) ? soFar(inner.operand(0)) : UNKNOWN;
        }
        return computed.contains(pointer) ? roots.get(pointer) : pointer;
    }

    /** Returns the objects whose address an instruction hands to where this analysis cannot follow it. */
    public Stream<Value> escapingAt(Instruction instruction) {
        boolean onlyAccesses =
                instruction.opcode() == Opcode.LOAD || instruction.callee().startsWith("llvm.mem");
        if (onlyAccesses || (derives(instruction) && of(instruction.result()).isPresent())) {
            return Stream.empty();
        }
        return instruction.operands().stream()
                .limit(instruction.opcode() == Opcode.STORE ? 1 : Long.MAX_VALUE)
                .filter(operand -> operand.type() instanceof Type.Pointer)
                .flatMap(pointer -> of(pointer).stream());
    }

    public Optional<Value> of(Value pointer) {
        return Optional.ofNullable(soFar(pointer)).filter(root -> !root.equals(UNKNOWN));
    }
}
