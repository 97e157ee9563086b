package io.github.metaljava.internal.layout;

import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;

/** Finds the pointers in a value. */
public final class PointerFields {
    private PointerFields() {}

    /** Returns the pointers that lie in so many bytes of elements, by their offset. */
    public static SortedMap<Long, Layout.Pointer> in(Layout element, long stride, long byteSize) {
        SortedMap<Long, Layout.Pointer> found = new TreeMap<>();
        collect(new Layout.Array(element, Math.ceilDiv(byteSize, stride), stride), 0, byteSize, found);
        return found;
    }

    private static void collect(Layout type, long offset, long end, Map<Long, Layout.Pointer> found) {
        switch (type) {
            case Layout.Pointer pointer when offset + Long.BYTES <= end -> found.put(offset, pointer);
            case Layout.Struct struct ->
                struct.fields().forEach(field -> collect(field.type(), offset + field.offset(), end, found));
            case Layout.Array array
            when array.hasPointers() -> {
                for (long i = 0; i < array.length() && offset + i * array.stride() < end; i++) {
                    collect(array.element(), offset + i * array.stride(), end, found);
                }
            }
            default -> {}
        }
    }
}
