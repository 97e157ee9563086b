package io.github.metaljava.portable.msl;

import io.github.metaljava.portable.ir.Function;
import io.github.metaljava.portable.ir.Instruction;
import io.github.metaljava.portable.ir.Opcode;
import io.github.metaljava.portable.ir.SourceLine;
import io.github.metaljava.portable.ir.Type;
import io.github.metaljava.portable.ir.Value;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import java.util.regex.Pattern;

/**
 * Finds a pointer or a reference in an address space that a function of the standard library does not take. To clang,
 * {@code thread} holds all the others, and the library has overloads for it because a constructor's object is there.
 */
final class LibraryArguments {
    private static final Pattern ATOMIC = Pattern.compile("_ZN5metal\\d+atomic_\\w+?_explicit");
    private static final Pattern TILE = Pattern.compile("_ZN5metal\\d+simdgroup_(?:load|store)");

    /** The functions that write a result through their second argument. */
    private static final Pattern WITH_RESULT =
            Pattern.compile("_ZN5metal(?:4fast|7precise)?\\d+(?:sincos|modf|frexp|atomic_compare_exchange)");

    private static final Pattern ANY = Pattern.compile("@(?:" + ATOMIC + "|" + TILE + "|" + WITH_RESULT + ")");

    private LibraryArguments() {}

    /** Returns whether a function is one of the library's that write through an argument. */
    static boolean writes(String symbol) {
        return ATOMIC.matcher(symbol).lookingAt() || WITH_RESULT.matcher(symbol).lookingAt();
    }

    /** Returns a diagnostic for each in a function. */
    static List<String> find(UserFunctions functions, String text, Supplier<Function> function) {
        List<String> errors = new ArrayList<>();
        if (!ANY.matcher(text).find()
                || functions
                        .declaration(function.get().name())
                        .filter(UserFunctions::isConstructorOrDestructor)
                        .isPresent()) {
            return errors;
        }
        Map<Value, Instruction> definitions = function.get().definitions();
        for (Instruction call : function.get().instructions().toList()) {
            SourceLine line = call.line();
            if (line == null || functions.declaration(call.callee()).isPresent()) {
                continue;
            }
            if (ATOMIC.matcher(call.callee()).lookingAt() && isInThread(call.argument(0))) {
                errors.add(line.error("an atomic must be in the device or threadgroup address space, and in device if"
                        + " it has 64 bits"));
            } else if (TILE.matcher(call.callee()).lookingAt() && isInThread(call.argument(1))) {
                errors.add(line.error("a simdgroup_matrix is loaded and stored only in the device or threadgroup"
                        + " address space"));
            } else if (WITH_RESULT.matcher(call.callee()).lookingAt()
                    && call.operands().stream()
                            .map(definitions::get)
                            .anyMatch(each -> each != null && each.opcode() == Opcode.ADDRSPACECAST)) {
                errors.add(line.error("this function writes its second result to the thread address space only:"
                        + " pass a local variable"));
            }
        }
        return errors;
    }

    private static boolean isInThread(Value pointer) {
        return pointer.type().equals(Type.PTR);
    }
}
