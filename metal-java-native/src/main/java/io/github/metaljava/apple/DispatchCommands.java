package io.github.metaljava.apple;

import static io.github.metaljava.apple.bindings.Bindings.MTLResourceUsageRead;
import static io.github.metaljava.apple.bindings.Bindings.MTLResourceUsageWrite;

import io.github.metaljava.internal.command.Argument;
import io.github.metaljava.internal.command.Command;
import io.github.metaljava.internal.command.CommandChunk;
import io.github.metaljava.internal.command.DispatchVisitor;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Turns the dispatches of one compute encoder after another into messages. Metal keeps what is bound from one dispatch to
 * the next, so only what differs from the dispatch before is sent.
 */
final class DispatchCommands implements DispatchVisitor {
    private static final int TABLE_SIZE = 31;

    final MessageTape tape = new MessageTape();

    private long pipeline;

    /** At each index there is a buffer, or a value of so many bytes, or nothing. What is absent is 0. */
    private final long[] buffers = new long[TABLE_SIZE];

    private final long[] offsets = new long[TABLE_SIZE];
    private final int[] valueLengths = new int[TABLE_SIZE];
    private final int[][] values = new int[TABLE_SIZE][0];

    /** The run of neighbouring indices whose buffers have yet to be sent, which one message binds. */
    private int first;

    private int count;

    private final Map<Integer, List<Argument.Pointer>> declared = new HashMap<>();
    private final Map<Integer, Argument> textures = new HashMap<>();
    private final Map<Integer, Argument> samplers = new HashMap<>();

    private final int[] threadgroupLengths = new int[TABLE_SIZE];

    /** A bit for each of those lengths that is not 0. */
    private int threadgroups;

    /** The lengths of this dispatch, which wait for its launch. */
    private final List<Argument.ThreadgroupMemory> wanted = new ArrayList<>();

    /** A new encoder starts with nothing bound. */
    void forgetBindings() {
        pipeline = 0;
        Arrays.fill(buffers, 0);
        Arrays.fill(valueLengths, 0);
        count = 0;
        declared.clear();
        textures.clear();
        samplers.clear();
        Arrays.fill(threadgroupLengths, 0);
        threadgroups = 0;
    }

    @Override
    public void pipeline(Command.Ref next) {
        wanted.clear();
        long id = ((ApplePipeline) next).id().address();
        if (id != pipeline) {
            pipeline = id;
            tape.add(MessageTape.PIPELINE, id, 0);
        }
    }

    /** Metal has to be told of each buffer that a kernel reaches by its address. */
    @Override
    public void pointers(int index, List<Argument.Pointer> pointers) {
        if (!pointers.equals(declared.put(index, pointers))) {
            for (Argument.Pointer pointer : pointers) {
                tape.add(
                        MessageTape.USE,
                        id(pointer.target().buffer()),
                        MTLResourceUsageRead() | (pointer.written() ? MTLResourceUsageWrite() : 0));
            }
        }
    }

    private static long id(Command.Ref buffer) {
        return ((AppleBuffer) buffer).idAddress;
    }

    /** Metal takes no length: to it, a binding runs to the end of its buffer. */
    @Override
    public void buffer(int index, Command.Ref buffer, long offset, long length) {
        long id = id(buffer);
        if (id != buffers[index] || offset != offsets[index]) {
            if (index != first + count) {
                endRun();
                first = index;
            }
            count++;
            buffers[index] = id;
            offsets[index] = offset;
            valueLengths[index] = 0;
        }
    }

    private void endRun() {
        if (count > 0) {
            tape.addBuffers(first, count, buffers, offsets);
            count = 0;
        }
    }

    @Override
    public void value(int index, int[] words, int from, int length) {
        int size = CommandChunk.wordsFor(length);
        if (valueLengths[index] != length || !Arrays.equals(values[index], 0, size, words, from, from + size)) {
            if (values[index].length < size) {
                values[index] = new int[size];
            }
            System.arraycopy(words, from, values[index], 0, size);
            buffers[index] = 0;
            valueLengths[index] = length;
            tape.addBytes(index, values[index], length);
        }
    }

    @Override
    public void argument(Argument argument) {
        if (argument instanceof Argument.ThreadgroupMemory memory) {
            wanted.add(memory);
        } else if (argument instanceof Argument.Texture(int index, var texture)
                && !argument.equals(textures.put(index, argument))) {
            tape.add(MessageTape.TEXTURE, ((AppleTexture) texture).id().address(), index);
        } else if (argument instanceof Argument.Sampler(int index, var sampler, var _)
                && !argument.equals(samplers.put(index, argument))) {
            tape.add(MessageTape.SAMPLER, ((AppleSampler) sampler).id().address(), index);
        }
    }

    @Override
    public void launch(boolean countsGroups, long x, long y, long z, int groupX, int groupY, int groupZ) {
        endBindings();
        tape.addLaunch(countsGroups ? MessageTape.GROUPS : MessageTape.THREADS, x, y, z, groupX, groupY, groupZ);
    }

    @Override
    public void launchIndirect(Command.Range counts, int groupX, int groupY, int groupZ) {
        endBindings();
        tape.addLaunch(MessageTape.INDIRECT, id(counts.buffer()), counts.offset(), 0, groupX, groupY, groupZ);
    }

    /** A threadgroup length that is left over from another kernel would count against the device's limit. */
    private void endBindings() {
        endRun();
        int unwanted = threadgroups;
        for (int i = 0; i < wanted.size(); i++) {
            unwanted &= ~(1 << wanted.get(i).index());
        }
        for (; unwanted != 0; unwanted &= unwanted - 1) {
            setThreadgroupMemory(Integer.numberOfTrailingZeros(unwanted), 0);
        }
        for (int i = 0; i < wanted.size(); i++) {
            setThreadgroupMemory(wanted.get(i).index(), wanted.get(i).length());
        }
    }

    private void setThreadgroupMemory(int index, int length) {
        if (threadgroupLengths[index] != length) {
            tape.add(MessageTape.THREADGROUP_MEMORY, length, index);
            threadgroupLengths[index] = length;
            threadgroups = length == 0 ? threadgroups & ~(1 << index) : threadgroups | 1 << index;
        }
    }
}
