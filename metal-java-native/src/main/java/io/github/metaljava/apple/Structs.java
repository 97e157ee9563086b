package io.github.metaljava.apple;

import io.github.metaljava.apple.bindings.MTLOrigin;
import io.github.metaljava.apple.bindings.MTLSize;
import io.github.metaljava.apple.bindings.NSRange;
import io.github.metaljava.internal.spi.DeviceDescription.GroupSize;
import java.lang.foreign.MemorySegment;

/** Reads and fills the structs that messages take by value. Metal gets a copy, so one piece of memory serves many calls. */
final class Structs {
    private Structs() {}

    static MemorySegment size(MemorySegment size, long width, long height, long depth) {
        MTLSize.width(size, width);
        MTLSize.height(size, height);
        MTLSize.depth(size, depth);
        return size;
    }

    static GroupSize groupSize(MemorySegment size) {
        return new GroupSize(
                Math.toIntExact(MTLSize.width(size)),
                Math.toIntExact(MTLSize.height(size)),
                Math.toIntExact(MTLSize.depth(size)));
    }

    static MemorySegment origin(MemorySegment origin, long x, long y, long z) {
        MTLOrigin.x(origin, x);
        MTLOrigin.y(origin, y);
        MTLOrigin.z(origin, z);
        return origin;
    }

    static MemorySegment range(MemorySegment range, long location, long length) {
        NSRange.location(range, location);
        NSRange.length(range, length);
        return range;
    }
}
