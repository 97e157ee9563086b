package io.github.metaljava.portable.codegen;

import io.github.metaljava.portable.ir.Builder;
import io.github.metaljava.portable.ir.Opcode;
import io.github.metaljava.portable.ir.Type;
import io.github.metaljava.portable.ir.Value;
import java.util.List;

/** Runs threads that never wait for each other: one row of a group, whose y and z are the scheduler's arguments. */
final class RowLoop implements Schedule {
    private final ThreadLoop loop;
    private final MemoryMap memory;
    private final Value.Local x;
    private final Value count;
    private final ThreadLoop.Current thread;

    RowLoop(ThreadLoop loop, MemoryMap memory) {
        this.memory = memory;
        this.loop = loop;
        this.x = loop.newLocal(Type.I32);
        this.count = loop.fromWorker("size", 0);
        Value y = ThreadLoop.ARGUMENTS.get(0);
        Value z = ThreadLoop.ARGUMENTS.get(1);
        Builder once = loop.uniform;
        Value row = once.binary(Opcode.ADD, once.binary(Opcode.MUL, z, loop.fromWorker("size", 1)), y);
        Value index = loop.header.binary(Opcode.ADD, once.binary(Opcode.MUL, row, count), x, "nuw", "nsw");
        // If they have variables in memory, each thread ends before the next begins, so one frame serves them all.
        this.thread = new ThreadLoop.Current(index, List.of(x, y, z), ThreadLoop.FRAMES);
    }

    @Override
    public ThreadLoop.Current thread() {
        return thread;
    }

    @Override
    public Stepping close() {
        loop.header.jump(loop.body().getFirst());
        Builder done = loop.newBlock();
        done.ret(Value.i32(0));
        ThreadBody body = new ThreadBody(loop.function, x, loop.header.block(), loop.latch.block());
        RowWriter writer = new RowWriter(loop, body, loop.uniform, List.of(x), List.of(count));
        if (loop.sanitized) {
            loop.uniform.jump(writer.plainLoop(body, done.block()));
        } else {
            loop.uniform.jump(memory.frameBytes() == 0 ? writer.write(done.block()) : writer.writePlain(done.block()));
        }
        return Stepping.ROWS;
    }
}
