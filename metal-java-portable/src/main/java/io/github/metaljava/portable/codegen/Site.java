package io.github.metaljava.portable.codegen;

import io.github.metaljava.portable.ir.Block;
import io.github.metaljava.portable.ir.Instruction;
import io.github.metaljava.portable.kernel.Meetings;

/**
 * A point at which a thread waits for others.
 *
 * @param call the barrier or SIMD operation, which has been taken out of the code
 * @param before the block that ends there
 * @param after the block that starts there
 */
record Site(Instruction call, Block before, Block after) {
    int rank() {
        return Meetings.rank(call);
    }
}
