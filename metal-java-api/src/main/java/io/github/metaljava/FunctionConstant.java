package io.github.metaljava;

import io.github.metaljava.internal.layout.Layout;
import io.github.metaljava.internal.layout.ReflectedLayouts;
import org.jspecify.annotations.Nullable;

/**
 * A function constant that a kernel uses.
 *
 * @see Library#functionConstants
 */
public final class FunctionConstant {
    final io.github.metaljava.internal.msl.FunctionConstant reflected;

    FunctionConstant(io.github.metaljava.internal.msl.FunctionConstant reflected) {
        this.reflected = reflected;
    }

    /** {@return its name in the source} */
    public String name() {
        return reflected.name();
    }

    /** {@return the number in its {@code [[function_constant]]}} */
    public int index() {
        return reflected.index();
    }

    /** {@return its scalar or vector type} */
    public DataType type() {
        Layout layout = ReflectedLayouts.of(reflected.type(), 0, Long.MAX_VALUE);
        return new DataType(layout, layout.byteSize());
    }

    /** {@return whether it needs a value} It does not if the kernel asks {@code is_function_constant_defined}. */
    public boolean isRequired() {
        return reflected.required();
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof FunctionConstant constant && reflected.equals(constant.reflected);
    }

    @Override
    public int hashCode() {
        return reflected.hashCode();
    }

    @Override
    public String toString() {
        return "'%s' [[function_constant(%s)]]: %s%s"
                .formatted(name(), index(), type(), isRequired() ? "" : " (optional)");
    }
}
