package io.github.metaljava.portable.cpu;

import io.github.metaljava.portable.codegen.Region;
import io.github.metaljava.portable.ir.Type;
import io.github.metaljava.portable.msl.Parameter;
import java.util.List;

/** A memory region as a fault report describes it. */
record RegionDescription(Region region, FaultState state) {
    String name() {
        return region.description();
    }

    long length() {
        return switch (region) {
            case Region.Bound(Parameter.Resource resource) -> state.ofSlot("length", resource);
            case Region.Placed placed -> placed.size();
            case Region.Table table -> table.size();
            case Region.Nowhere _ -> 0;
        };
    }

    String extent() {
        return length() + " bytes" + (elementSize() > 0 ? " (" + length() / elementSize() + " elements)" : "");
    }

    String at(long offset) {
        return "byte offset " + offset
                + (elementSize() > 0 ? " (index " + Math.floorDiv(offset, elementSize()) + ")" : "");
    }

    private long elementSize() {
        return switch (region) {
            case Region.Bound bound -> bound.resource().element().size();
            case Region.Placed placed -> elementOf(placed.type()).size();
            case Region.Table table -> elementOf(table.type()).size();
            case Region.Nowhere _ -> 0;
        };
    }

    /** An index counts through all the rows of an array, even one that a struct wraps. */
    private static Type elementOf(Type type) {
        return switch (type) {
            case Type.Array array -> elementOf(array.element());
            case Type.Struct(List<Type> fields, boolean _)
            when fields.size() == 1 && fields.getFirst() instanceof Type.Array array -> elementOf(array);
            default -> type;
        };
    }
}
