package io.github.metaljava.portable.msl;

import io.github.metaljava.portable.ir.Function;
import io.github.metaljava.portable.ir.IrModule;
import io.github.metaljava.portable.ir.Value;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Finds calls of kernels, which only the host may start. */
final class KernelCalls {
    private static final Pattern CALL = Pattern.compile("call void @(\\w+)");

    private final Set<String> kernels = new HashSet<>();

    KernelCalls(IrModule module) {
        for (Annotation annotation : Annotation.ofGlobals(module)) {
            if (annotation.name().equals("kernel") && annotation.target() instanceof Value.Global kernel) {
                kernels.add(kernel.name());
            }
        }
    }

    /** Returns a diagnostic for each in a function. */
    List<String> find(String text, Supplier<Function> function) {
        if (CALL.matcher(text).results().noneMatch(call -> kernels.contains(call.group(1)))) {
            return List.of();
        }
        return function.get()
                .instructions()
                .filter(call -> kernels.contains(call.callee()))
                .flatMap(call -> Stream.ofNullable(call.line()))
                .map(line -> line.error("a kernel cannot be called: move its body to a function that both can call"))
                .toList();
    }
}
