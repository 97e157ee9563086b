package io.github.metaljava.portable.kernel;

import io.github.metaljava.portable.ir.Instruction;
import io.github.metaljava.portable.ir.Opcode;
import io.github.metaljava.portable.ir.Type;
import io.github.metaljava.portable.ir.Value;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Finds the subscripts that could carry an access from an array member of a struct into what follows it.
 *
 * <p>Three things that programs do on purpose are left to the bounds of the whole buffer or variable: arithmetic on a
 * pointer into the array, an index that runs on into the next row, and an array of length 1, which stands for one of
 * unknown length.
 */
final class Subscripts {
    private final Map<Value, Instruction> definitions;

    record Subscript(Value index, long elements) {}

    Subscripts(Map<Value, Instruction> definitions) {
        this.definitions = definitions;
    }

    /** Returns those by which a pointer was made, outermost first, unless they are known to be in range. */
    List<Subscript> leadingTo(Value pointer) {
        List<Subscript> found = new ArrayList<>();
        for (Instruction step = selection(pointer); step != null; step = selection(step.operand(0))) {
            Instruction outer = selection(step.operand(0));
            if (step.subject() instanceof Type.Array array
                    && array.length() > 1
                    && outer != null
                    && outer.subject() instanceof Type.Struct struct
                    && Type.member(struct, (int) outer.operand(2).asInteger().orElseThrow())
                            .equals(array)) {
                long known = LocalOffsets.constant(step.operand(2), definitions).orElse(-1);
                if (known < 0 || known >= array.length()) {
                    found.addFirst(new Subscript(step.operand(2), array.length()));
                }
            }
        }
        return found;
    }

    /** Returns the instruction that made a pointer by choosing a member or an element, as clang writes those. */
    private @Nullable Instruction selection(Value pointer) {
        Instruction definition = definitions.get(pointer);
        while (definition != null && definition.opcode() == Opcode.ADDRSPACECAST) {
            definition = definitions.get(definition.operand(0));
        }
        return definition != null
                        && definition.opcode() == Opcode.GETELEMENTPTR
                        && definition.operands().size() == 3
                        && definition.operand(1).asInteger().orElse(1) == 0
                ? definition
                : null;
    }
}
