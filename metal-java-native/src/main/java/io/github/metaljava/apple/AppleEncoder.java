package io.github.metaljava.apple;

import static io.github.metaljava.apple.bindings.Bindings.MTLBarrierScopeBuffers;
import static io.github.metaljava.apple.bindings.Bindings.MTLBarrierScopeTextures;
import static io.github.metaljava.apple.bindings.Bindings.MTLBlitCommandEncoder_copyFromBuffer_sourceOffset_toBuffer_destinationOffset_size_;
import static io.github.metaljava.apple.bindings.Bindings.MTLBlitCommandEncoder_synchronizeResource_;
import static io.github.metaljava.apple.bindings.Bindings.MTLBlitCommandEncoder_updateFence_;
import static io.github.metaljava.apple.bindings.Bindings.MTLBlitCommandEncoder_waitForFence_;
import static io.github.metaljava.apple.bindings.Bindings.MTLCommandBuffer_blitCommandEncoder;
import static io.github.metaljava.apple.bindings.Bindings.MTLCommandBuffer_computeCommandEncoder;
import static io.github.metaljava.apple.bindings.Bindings.MTLCommandBuffer_computeCommandEncoderWithDispatchType_;
import static io.github.metaljava.apple.bindings.Bindings.MTLCommandBuffer_setLabel_;
import static io.github.metaljava.apple.bindings.Bindings.MTLCommandEncoder_endEncoding;
import static io.github.metaljava.apple.bindings.Bindings.MTLCommandEncoder_setLabel_;
import static io.github.metaljava.apple.bindings.Bindings.MTLComputeCommandEncoder_memoryBarrierWithScope_;
import static io.github.metaljava.apple.bindings.Bindings.MTLComputeCommandEncoder_updateFence_;
import static io.github.metaljava.apple.bindings.Bindings.MTLComputeCommandEncoder_waitForFence_;
import static io.github.metaljava.apple.bindings.Bindings.MTLDispatchTypeConcurrent;

import io.github.metaljava.apple.objc.Foundation;
import io.github.metaljava.apple.objc.Owned;
import io.github.metaljava.internal.command.Command;
import io.github.metaljava.internal.command.CommandChunk;
import io.github.metaljava.internal.spi.BackendFailure;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.LinkedHashSet;
import java.util.SequencedSet;

/** Encodes commands into one command buffer after another. */
final class AppleEncoder {
    /** Borrowed: the core releases a device after its queues. */
    private final Owned device;

    /** If not, every encoder is serial and gets no barrier, on which validation aborts where a GPU has none. */
    private final boolean overlapsDispatches;

    private final DispatchCommands dispatches = new DispatchCommands();
    private final BlitCommands blits = new BlitCommands(Arena.ofAuto());

    /** Apple warns that a wait after an update, in one encoder, can deadlock the GPU. So updates are sent at its end. */
    private final SequencedSet<AppleFence> fencesToUpdate = new LinkedHashSet<>();

    private final CommandChunk.Sink<BackendFailure> afterDispatches = command -> {
        sendDispatches();
        encode(command);
    };

    private MemorySegment commandBuffer = MemorySegment.NULL;
    private boolean labelsEncoders;
    private int encoders;

    /** The address of the open encoder, or 0. */
    private long open;

    private boolean blitting;
    private boolean named;

    AppleEncoder(Owned device, boolean overlapsDispatches) {
        this.device = device;
        this.overlapsDispatches = overlapsDispatches;
    }

    /** Takes whether to label the encoders that have no label, for {@link EncoderNames}. */
    void start(MemorySegment next, boolean labels) {
        commandBuffer = next;
        labelsEncoders = labels;
        encoders = 0;
    }

    /** Leaves no encoder open. Call it whatever is thrown: Metal aborts when it deallocates an open one. */
    void stop() {
        dispatches.tape.clear();
        fencesToUpdate.clear();
        endEncoding();
    }

    void encode(CommandChunk chunk) throws BackendFailure {
        chunk.accept(dispatches, afterDispatches);
        sendDispatches();
    }

    void encode(PreparedCommands prepared) throws BackendFailure {
        for (int i = 0; i < prepared.others.size(); i++) {
            prepared.sendBefore(i, open);
            encode(prepared.others.get(i));
        }
    }

    private void sendDispatches() {
        dispatches.tape.send(open, 0, dispatches.tape.length());
        dispatches.tape.clear();
    }

    private void encode(Command command) throws BackendFailure {
        switch (command) {
            case Command.Dispatch _ -> throw new IllegalArgumentException("A dispatch comes in pieces");
            case Command.BeginCompute(boolean concurrent) ->
                begin(
                        concurrent && overlapsDispatches
                                ? MTLCommandBuffer_computeCommandEncoderWithDispatchType_(
                                        commandBuffer, MTLDispatchTypeConcurrent())
                                : MTLCommandBuffer_computeCommandEncoder(commandBuffer),
                        false);
            case Command.BeginBlit _ -> begin(MTLCommandBuffer_blitCommandEncoder(commandBuffer), true);
            case Command.EndEncoding _ -> {
                if (labelsEncoders && !named) {
                    label(EncoderNames.defaultLabel(encoders));
                }
                endEncoding();
            }
            case Command.Label(String text)
            when open == 0 -> MTLCommandBuffer_setLabel_(commandBuffer, Foundation.toNsString(text));
            case Command.Label(String text) -> label(text);
            case Command.Barrier _ when !overlapsDispatches -> {}
            case Command.Barrier _ ->
                MTLComputeCommandEncoder_memoryBarrierWithScope_(
                        encoder(), MTLBarrierScopeBuffers() | MTLBarrierScopeTextures());
            case Command.UpdateFence(var fence) -> fencesToUpdate.add((AppleFence) fence);
            case Command.WaitForFence(var fence) -> waitFor((AppleFence) fence);
            case Command.Copy(var source, var target) ->
                MTLBlitCommandEncoder_copyFromBuffer_sourceOffset_toBuffer_destinationOffset_size_(
                        encoder(),
                        id(source.buffer()),
                        source.offset(),
                        id(target.buffer()),
                        target.offset(),
                        source.length());
            case Command.Fill(var target, byte value) ->
                blits.fill(encoder(), (AppleBuffer) target.buffer(), target.offset(), target.length(), value);
            case Command.CopyTexels copy when copy.toTexture() -> blits.copyToTexture(encoder(), copy);
            case Command.CopyTexels copy -> blits.copyFromTexture(encoder(), copy);
            case Command.Synchronize(var buffer) -> MTLBlitCommandEncoder_synchronizeResource_(encoder(), id(buffer));
            case Command.Multiply product -> MatrixMultiplication.encode(device.id(), commandBuffer, product);
        }
    }

    /** Returns nil if none is open. */
    MemorySegment encoder() {
        return MemorySegment.ofAddress(open);
    }

    private void begin(MemorySegment autoreleased, boolean blit) throws BackendFailure {
        if (Foundation.isNil(autoreleased)) {
            throw new BackendFailure(
                    "Metal could not make a " + (blit ? "blit" : "compute") + " encoder, so nothing was submitted.");
        }
        open = autoreleased.address();
        encoders++;
        blitting = blit;
        named = false;
    }

    private void label(String text) {
        MTLCommandEncoder_setLabel_(encoder(), Foundation.toNsString(text));
        named = !text.isEmpty();
    }

    private void endEncoding() {
        if (open == 0) {
            return;
        }
        while (!fencesToUpdate.isEmpty()) {
            AppleFence fence = fencesToUpdate.removeFirst();
            if (blitting) {
                MTLBlitCommandEncoder_updateFence_(encoder(), fence.id());
            } else {
                MTLComputeCommandEncoder_updateFence_(encoder(), fence.id());
            }
            fence.markUpdated();
        }
        dispatches.forgetBindings();
        MTLCommandEncoder_endEncoding(encoder());
        open = 0;
    }

    private void waitFor(AppleFence fence) {
        if (!fence.wasUpdated()) {
            return;
        }
        if (blitting) {
            MTLBlitCommandEncoder_waitForFence_(encoder(), fence.id());
        } else {
            MTLComputeCommandEncoder_waitForFence_(encoder(), fence.id());
        }
    }

    private static MemorySegment id(Command.Ref buffer) {
        return ((AppleBuffer) buffer).id();
    }
}
