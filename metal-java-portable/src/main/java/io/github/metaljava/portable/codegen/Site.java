package io.github.metaljava.portable.codegen;

import io.github.metaljava.portable.ir.Block;
import io.github.metaljava.portable.ir.Instruction;
import io.github.metaljava.portable.kernel.Intrinsics;
import io.github.metaljava.portable.kernel.Meetings;

/**
 * A point at which a thread waits for others.
 *
 * @param call the barrier or SIMD operation, which has been taken out of the code
 * @param before the block that ends there
 * @param after the block that starts there
 */
record Site(Instruction call, Block before, Block after) {
    boolean isBarrier() {
        return call.callee().equals(Intrinsics.THREADGROUP_BARRIER);
    }

    /** Returns whether it is a SIMD operation that does more than wait. */
    boolean exchangesValues() {
        return !isBarrier()
                && !Meetings.isRejoin(call)
                && call.argument(0).asInteger().orElse(-1) != Meetings.WAIT;
    }

    int rank() {
        return Meetings.rank(call);
    }
}
