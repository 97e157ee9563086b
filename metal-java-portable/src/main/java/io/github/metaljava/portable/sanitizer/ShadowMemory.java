package io.github.metaljava.portable.sanitizer;

import io.github.metaljava.portable.codegen.Abi;
import io.github.metaljava.portable.codegen.LoweredKernel;
import io.github.metaljava.portable.codegen.LoweredKernel.Touch;
import io.github.metaljava.portable.codegen.Region;
import io.github.metaljava.portable.ir.Builder;
import io.github.metaljava.portable.ir.Opcode;
import io.github.metaljava.portable.ir.SourceLine;
import io.github.metaljava.portable.ir.Type;
import io.github.metaljava.portable.ir.Value;
import io.github.metaljava.portable.kernel.Access;
import java.util.BitSet;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The undefined bits of threadgroup memory and of each thread's variables, which lie at a fixed distance after them.
 * Buffers have none, since storing an undefined value there is a fault.
 */
final class ShadowMemory {
    private static final Value NONE = Value.i64(0);

    private final LoweredKernel kernel;
    private final long frameDistance;
    private final Map<Type, Value> sinks = new HashMap<>();

    ShadowMemory(LoweredKernel kernel) {
        this.kernel = kernel;
        this.frameDistance = kernel.reserveShadowFrame();
    }

    boolean mayHaveShadow(Touch touch) {
        return kernel.mayBe(touch.pointee(), region -> region.isShared() || region.isPrivate());
    }

    /** Writes the test that some bytes have a shadow. */
    Value hasShadow(Builder out, Touch touch) {
        return kernel.byRegion(out, touch.pointee(), region -> Value.of(region.isShared() || region.isPrivate()));
    }

    /** Where there is no shadow, this is the address itself. */
    Value address(Builder out, Touch touch) {
        return out.offset(
                touch.address(),
                kernel.byRegion(
                        out,
                        touch.pointee(),
                        region -> Value.i64(
                                region.isShared() ? Abi.THREADGROUP_SPAN : region.isPrivate() ? frameDistance : 0)));
    }

    /** Returns the size of an access, or 0 where there is no shadow. */
    Value size(Builder out, Touch touch) {
        return out.select(hasShadow(out, touch), touch.size(), NONE);
    }

    Shadow load(Builder out, Touch touch, Type type, @Nullable SourceLine line) {
        Type bits = Shadow.typeOf(type);
        return new Shadow(
                out.select(hasShadow(out, touch), out.load(bits, address(out, touch)), Value.zero(bits)),
                origin(touch, line));
    }

    /** Memory keeps no origins, so an undefined value is said to arise where it was last read. */
    Value origin(Touch touch, @Nullable SourceLine line) {
        BitSet candidates = touch.pointee().candidates();
        Region region = kernel.region(candidates.nextSetBit(0));
        String words = (candidates.cardinality() == 1 ? region.description() : "a variable")
                + ", where no defined value had been written."
                + (region.isShared()
                        ? " Threadgroup memory is not zeroed: write it first, then wait at a barrier."
                        : "")
                + " It was read";
        return Value.i32(kernel.number(new Access(Access.Kind.UNDEFINED, line, words)));
    }

    void store(Builder out, Touch touch, Value bits) {
        Value sink = sinks.computeIfAbsent(bits.type(), type -> kernel.uniform().alloca(type, 1));
        out.store(bits, out.select(hasShadow(out, touch), address(out, touch), sink));
    }

    void fill(Builder out, Touch touch, Value bits) {
        out.call(Type.VOID, "llvm.memset.p0.i64", address(out, touch), bits, size(out, touch), Value.of(false));
    }

    void copy(Builder out, Touch source, Touch target) {
        Value size = size(out, target);
        Value copied = out.select(hasShadow(out, source), size, NONE);
        Value to = address(out, target);
        out.call(Type.VOID, "llvm.memmove.p0.p0.i64", to, address(out, source), copied, Value.of(false));
        out.call(
                Type.VOID,
                "llvm.memset.p0.i64",
                to,
                Value.of(Type.I8, 0),
                out.binary(Opcode.SUB, size, copied),
                Value.of(false));
    }
}
