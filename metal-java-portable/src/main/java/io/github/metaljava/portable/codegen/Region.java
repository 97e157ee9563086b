package io.github.metaljava.portable.codegen;

import io.github.metaljava.portable.ir.Type;
import io.github.metaljava.portable.ir.Value;
import io.github.metaljava.portable.msl.AddressSpace;
import io.github.metaljava.portable.msl.Parameter;

/** A stretch of memory that a pointer belongs to for life, and may not be used to reach beyond. */
public sealed interface Region {
    /** The region of the null pointer, and of numbers that never were pointers. */
    record Nowhere() implements Region {}

    /** What the host binds to a parameter. */
    record Bound(Parameter.Resource resource) implements Region {}

    /** A variable at a fixed place in its group's memory or its thread's frame. */
    record Placed(AddressSpace space, String name, long offset, Type type) implements Region {
        public long size() {
            return type.size();
        }
    }

    /** Constant data that is part of the code. */
    record Table(String name, Value.Global address, Type type) implements Region {
        public long size() {
            return type.size();
        }
    }

    /** Returns what a report calls it. */
    default String description() {
        return switch (this) {
            case Bound bound -> bound.resource().toString();
            case Placed placed ->
                placed.name().isEmpty()
                        ? "a " + placed.space() + " variable"
                        : "the " + placed.space() + " variable '" + placed.name() + "'";
            case Table table -> "the constant '" + table.name() + "'";
            case Nowhere _ -> "memory that was reached through its address";
        };
    }

    default boolean isPrivate() {
        return this instanceof Placed placed && placed.space() == AddressSpace.THREAD;
    }

    default boolean isShared() {
        return (this instanceof Placed placed && placed.space() == AddressSpace.THREADGROUP)
                || (this instanceof Bound(Parameter.Resource resource) && resource.space() == AddressSpace.THREADGROUP);
    }

    /** Returns whether the kernel has promised not to write to it. */
    default boolean isReadOnly() {
        return isConstant() || (this instanceof Bound(Parameter.Resource resource) && !resource.writable());
    }

    default boolean isConstant() {
        return this instanceof Table
                || (this instanceof Bound(Parameter.Resource resource) && resource.space() == AddressSpace.CONSTANT);
    }
}
