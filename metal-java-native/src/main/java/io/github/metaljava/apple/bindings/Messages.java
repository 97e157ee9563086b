package io.github.metaljava.apple.bindings;

import java.lang.foreign.AddressLayout;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.MemoryLayout;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.lang.invoke.MethodHandle;

/** Links the messages and functions that are called for each dispatch or submission. */
public final class Messages {
    private Messages() {}

    /**
     * Returns a handle for a message or a function, which takes and returns each pointer as a {@code long}. Both processors pass the
     * two alike. The generated handle needs a segment for each, which the JIT does not always optimise away.
     */
    public static MethodHandle withLongs(MemorySegment symbol, FunctionDescriptor descriptor) {
        MemoryLayout[] arguments =
                descriptor.argumentLayouts().stream().map(Messages::asLong).toArray(MemoryLayout[]::new);
        return Linker.nativeLinker()
                .downcallHandle(
                        symbol,
                        descriptor
                                .returnLayout()
                                .map(result -> FunctionDescriptor.of(asLong(result), arguments))
                                .orElse(FunctionDescriptor.ofVoid(arguments)));
    }

    private static MemoryLayout asLong(MemoryLayout layout) {
        return layout instanceof AddressLayout ? ValueLayout.JAVA_LONG : layout;
    }

    /** Returns what to throw for the failure of such a handle, which is never a checked exception. */
    public static RuntimeException unchecked(Throwable thrown) {
        if (thrown instanceof Error error) {
            throw error;
        }
        return (RuntimeException) thrown;
    }
}
