package io.github.metaljava.portable.ir;

import java.util.ArrayList;
import java.util.List;

/** One term of the sum that a {@code getelementptr} adds: so many bytes for each count of an index. */
public record Stride(Value index, long bytes) {
    public static List<Stride> of(Instruction gep) {
        List<Stride> strides = new ArrayList<>();
        Type type = new Type.Array(0, gep.subject());
        for (Value index : gep.operands().subList(1, gep.operands().size())) {
            if (type instanceof Type.Struct struct) {
                int field = (int) index.asInteger().orElseThrow();
                strides.add(new Stride(Value.i64(1), struct.offset(field)));
                type = struct.fields().get(field);
            } else {
                type = Type.member(type, 0);
                strides.add(new Stride(index, type.size()));
            }
        }
        return strides;
    }
}
