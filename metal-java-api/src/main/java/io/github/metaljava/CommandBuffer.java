package io.github.metaljava;

import io.github.metaljava.internal.command.Command;
import io.github.metaljava.internal.model.OpenDevice;
import io.github.metaljava.internal.record.Recording;
import io.github.metaljava.internal.reproducer.ReproducerRecorder;
import java.io.UncheckedIOException;
import java.util.Objects;

/**
 * Work that is submitted as a whole, once. It may pass from thread to thread while no encoder is open.
 *
 * <p>Encoders only record: on a Mac, their messages reach Metal at {@link #commit()}.
 *
 * {@snippet class=snippets.Encoding region=commands}
 *
 * @see CommandQueue#newCommandBuffer
 */
public final class CommandBuffer implements AutoCloseable {
    private final OpenDevice device;
    private final Recording recording;

    CommandBuffer(OpenDevice device, Recording recording) {
        this.device = device;
        this.recording = recording;
        device.context.registry.watch(this, recording.owner, "CommandBuffer");
    }

    /**
     * {@return an encoder with nothing bound, which only the calling thread may use} Close it before the next.
     *
     * @metal MTLCommandBuffer computeCommandEncoder
     * @rule second-encoder-while-open encode-after-end command-buffer-shared-by-threads use-after-close
     */
    public ComputeEncoder newComputeEncoder() {
        return new ComputeEncoder(device, recording.newEncoder(this, Command.BEGIN_COMPUTE));
    }

    /**
     * {@return a compute encoder whose dispatches may overlap, up to each {@link ComputeEncoder#barrier()}} Where a
     * dispatch is bound to bytes that an earlier one may write, or may write what an earlier one reads, the library adds
     * the barrier itself. So bind separate slices to dispatches that are to overlap.
     *
     * @metal MTLCommandBuffer computeCommandEncoderWithDispatchType:
     * @metal MTLComputeCommandEncoder memoryBarrierWithScope: (between dispatches that conflict)
     * @rule {@link #newComputeEncoder}
     */
    public ComputeEncoder newConcurrentComputeEncoder() {
        return new ComputeEncoder(device, recording.newEncoder(this, new Command.BeginCompute(true)));
    }

    /**
     * {@return an encoder for copies and fills, which only the calling thread may use} Close it before the next.
     *
     * @metal MTLCommandBuffer blitCommandEncoder
     * @rule {@link #newComputeEncoder}
     */
    public BlitEncoder newBlitEncoder() {
        return new BlitEncoder(recording.newEncoder(this, Command.BEGIN_BLIT));
    }

    /**
     * Holds back what follows, here and in the rest of the queue, until an event has at least a value. Until something
     * is committed to signal that, the host can fill the work's input without waiting for it, and cannot read its results.
     *
     * @param event an event of the same device handle
     * @param value the value to wait for
     * @rule event-with-open-encoder encode-after-end negative-size use-after-close wrong-device
     */
    public void waitForEvent(Event event, long value) {
        recording.waitFor(this, event.event, value);
    }

    /**
     * Raises an event to a value once all that comes before has ended.
     *
     * @param event an event of the same device handle
     * @param value not below the event's present one
     * @rule {@link #waitForEvent} event-value-lowered
     */
    public void signalEvent(Event event, long value) {
        recording.signal(this, event.event, value);
    }

    /**
     * Records {@code result = left * right}, between encoders.
     *
     * @param left M by K
     * @param right K by N
     * @param result M by N, apart from both
     * @metal {@link #multiply(double, MatrixView, MatrixView, double, MatrixView)}
     * @rule {@link #multiply(double, MatrixView, MatrixView, double, MatrixView)}
     * @see MatrixView
     */
    public void multiply(MatrixView left, MatrixView right, MatrixView result) {
        multiply(1, left, right, 0, result);
    }

    /**
     * Records {@code result = alpha * left * right + beta * result}, between encoders.
     *
     * @param alpha the factor of the product
     * @param left M by K
     * @param right K by N
     * @param beta the factor of what the result holds; with 0, that is not read
     * @param result M by N, apart from both
     * @metal MPSMatrixMultiplication initWithDevice:transposeLeft:transposeRight:resultRows:resultColumns:interiorColumns:alpha:beta:
     *     encodeToCommandBuffer:leftMatrix:rightMatrix:resultMatrix:
     * @metal {@link MatrixView}
     * @rule feature-unsupported matrix-stride-invalid matrix-buffer-too-small matmul-exceeds-matrix
     *     matmul-input-type-unsupported matmul-mixed-input-types matmul-result-overlaps matmul-offset-overflow
     *     value-out-of-range
     *     read-only-buffer-written second-encoder-while-open encode-after-end command-buffer-full use-after-close
     *     wrong-device
     * @see MatrixView
     */
    public void multiply(double alpha, MatrixView left, MatrixView right, double beta, MatrixView result) {
        recording.multiply(this, alpha, left.spec, right.spec, beta, result.spec);
    }

    /**
     * Names the work in messages, captures and flight recordings.
     *
     * @param label any text
     * @metal MTLCommandBuffer setLabel:
     * @rule encode-after-end use-after-close
     */
    public void setLabel(String label) {
        recording.setLabel(this, label);
    }

    /**
     * Submits the work. If the queue is full, this first waits for earlier work to end.
     *
     * @return the running work
     * @throws WaitInterruptedException if that wait is interrupted, in which case nothing was committed
     * @metal MTLCommandQueue commandBufferWithDescriptor:
     * @metal MTLCommandBuffer commit
     * @rule commit-twice commit-with-open-encoder managed-access-open mapped-file-shrunk use-after-close
     */
    public Submission commit() {
        return new Submission(recording.commit(this, ReproducerRecorder.ofFailures(device.context)));
    }

    /**
     * Submits the work, and saves a reproducer of it, with the inputs as they are when the work begins. The file is complete
     * once the work has ended, even if it failed.
     *
     * @param file where to save it
     * @return the running work, whose {@link Submission#await()} also throws if the file could not be written
     * @throws UncheckedIOException if it is plain already that the file cannot be written; nothing was committed then
     * @metal {@link #commit()}
     * @rule {@link #commit()}
     */
    public Submission commit(ReproducerFile file) {
        ReproducerRecorder saver =
                ReproducerRecorder.saving(device.context, Objects.requireNonNull(file, "file").target);
        return new Submission(recording.commit(this, saver));
    }

    /**
     * Commits the work, waits for it, and measures each kernel, as {@link KernelProfile} describes.
     *
     * @return the device's time for each kernel
     * @throws DeviceFaultException if the work fails
     * @throws WaitInterruptedException if a wait is interrupted
     * @metal {@link #commit()}
     * @metal {@link Submission#deviceTime()}
     * @rule {@link #commit()} {@link Submission#await()}
     */
    public KernelProfile profile() {
        return KernelProfile.measure(device.context, profiler -> recording.commit(this, profiler));
    }

    /** Drops the work on purpose, unless it has been committed, and closes this. Its buffers keep their contents. */
    public void discard() {
        recording.discard();
    }

    /**
     * Closes this. After a commit, that neither waits nor cancels. Without one, the work counts as failed: what it was to
     * write is invalid, and reading that breaks the rule {@code closed-without-commit}.
     */
    @Override
    public void close() {
        recording.close();
    }

    @Override
    public String toString() {
        return recording.toString();
    }
}
