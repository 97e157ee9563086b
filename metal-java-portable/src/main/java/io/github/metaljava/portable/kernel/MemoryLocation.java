package io.github.metaljava.portable.kernel;

import io.github.metaljava.portable.ir.Instruction;
import io.github.metaljava.portable.ir.Type;
import io.github.metaljava.portable.ir.Value;
import java.util.List;

/** Some bytes that an instruction reads or writes. */
public record MemoryLocation(Value pointer, Value size, Access.Kind kind) {
    public static List<MemoryLocation> of(Instruction access) {
        boolean atomic = !access.ordering().isEmpty();
        return switch (access.opcode()) {
            case LOAD -> whole(access.operand(0), access.type(), atomic ? Access.Kind.ATOMIC_READ : Access.Kind.READ);
            case STORE ->
                whole(
                        access.operand(1),
                        access.operand(0).type(),
                        atomic ? Access.Kind.ATOMIC_WRITE : Access.Kind.WRITE);
            case ATOMICRMW, CMPXCHG ->
                whole(
                        access.operand(0),
                        access.operand(1).type(),
                        access.flags().contains("xchg") ? Access.Kind.ATOMIC_WRITE : Access.Kind.ATOMIC_UPDATE);
            case CALL -> {
                if (!access.callee().startsWith("llvm.mem")) {
                    yield List.of();
                }
                Value size = access.argument(2);
                MemoryLocation target = new MemoryLocation(access.argument(0), size, Access.Kind.WRITE);
                yield access.callee().startsWith("llvm.memset")
                        ? List.of(target)
                        : List.of(new MemoryLocation(access.argument(1), size, Access.Kind.READ), target);
            }
            default -> List.of();
        };
    }

    private static List<MemoryLocation> whole(Value pointer, Type type, Access.Kind kind) {
        return List.of(new MemoryLocation(pointer, Value.i64(Type.storeSize(type)), kind));
    }
}
