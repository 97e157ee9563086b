package io.github.metaljava.cli.replay;

import io.github.metaljava.BlitEncoder;
import io.github.metaljava.CommandBuffer;
import io.github.metaljava.CommandEncoder;
import io.github.metaljava.CommandQueue;
import io.github.metaljava.ComputeEncoder;
import io.github.metaljava.ComputePipeline;
import io.github.metaljava.Device;
import io.github.metaljava.DeviceBuffer;
import io.github.metaljava.Grid;
import io.github.metaljava.KernelParameter;
import io.github.metaljava.KernelSignature;
import io.github.metaljava.MatrixView;
import io.github.metaljava.Region;
import io.github.metaljava.Texture;
import io.github.metaljava.internal.archive.Numbering;
import io.github.metaljava.internal.command.Argument;
import io.github.metaljava.internal.command.Command;
import io.github.metaljava.internal.command.Command.Range;
import io.github.metaljava.internal.command.SamplerState;
import io.github.metaljava.internal.layout.RawValue;
import io.github.metaljava.internal.msl.Scalar;
import java.lang.foreign.MemorySegment;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Sends one step's commands through the encoder API, so that every rule applies to them. */
final class StepEncoder {
    private final Device device;
    private final List<ComputePipeline> pipelines;
    private final StepResources resources;
    private final ElementTypes types;
    private @Nullable CommandEncoder encoder;

    StepEncoder(Device device, List<ComputePipeline> pipelines, StepResources resources, ElementTypes types) {
        this.device = device;
        this.pipelines = pipelines;
        this.resources = resources;
        this.types = types;
    }

    void run(List<Command> recorded) {
        try (CommandQueue queue = device.newQueue();
                CommandBuffer commands = queue.newCommandBuffer()) {
            recorded.forEach(command -> encode(command, commands));
            endEncoder();
            commands.commit().await();
        }
    }

    private void encode(Command command, CommandBuffer commands) {
        switch (command) {
            case Command.BeginCompute(boolean concurrent) -> {
                endEncoder();
                encoder = concurrent ? commands.newConcurrentComputeEncoder() : commands.newComputeEncoder();
            }
            case Command.Barrier _ -> compute(commands).barrier();
            case Command.Dispatch dispatch -> dispatch(dispatch, compute(commands));
            case Command.Copy(Range source, Range target) -> {
                blit(commands).copy(resources.slice(source), resources.slice(target));
                types.copied(source, target);
            }
            case Command.Fill(Range target, byte value) -> blit(commands).fill(resources.slice(target), value);
            case Command.CopyTexels copy -> copyTexels(copy, blit(commands));
            case Command.Multiply product -> {
                endEncoder();
                commands.multiply(
                        product.alpha(),
                        matrix(product.left(), product.batch()),
                        matrix(product.right(), product.batch()),
                        product.beta(),
                        matrix(product.result(), product.batch()));
                types.multiplied(product.result());
            }
            case Command.BeginBlit _,
                    Command.EndEncoding _,
                    Command.Label _,
                    Command.UpdateFence _,
                    Command.WaitForFence _,
                    Command.Synchronize _ ->
                throw new IllegalArgumentException("A reproducer's file never holds " + command);
        }
    }

    private ComputeEncoder compute(CommandBuffer commands) {
        return open(ComputeEncoder.class, commands::newComputeEncoder);
    }

    private BlitEncoder blit(CommandBuffer commands) {
        return open(BlitEncoder.class, commands::newBlitEncoder);
    }

    private <T extends CommandEncoder> T open(Class<T> kind, Supplier<T> create) {
        if (!kind.isInstance(encoder)) {
            endEncoder();
            encoder = create.get();
        }
        return kind.cast(Objects.requireNonNull(encoder));
    }

    private void endEncoder() {
        if (encoder != null) {
            encoder.close();
            encoder = null;
        }
    }

    private void dispatch(Command.Dispatch dispatch, ComputeEncoder compute) {
        ComputePipeline pipeline = pipelines.get(Numbering.SAVED.numberOf(dispatch.pipeline()));
        compute.setPipeline(pipeline);
        KernelSignature signature = pipeline.signature();
        // What the recording compiler optimised away was never bound, and this one may not see that it is unused.
        signature.parameters().stream()
                .filter(KernelParameter::isBuffer)
                .forEach(parameter -> compute.setBuffer(
                        parameter.index(), resources.zeros(parameter.type().byteSize())));
        for (Argument argument : dispatch.arguments()) {
            switch (argument) {
                case Argument.Buffer(int index, Range bytes, List<Argument.Pointer> _) ->
                    compute.setBuffer(index, resources.slice(bytes));
                case Argument.Value value -> setValue(value, compute);
                case Argument.ThreadgroupMemory(int index, int length) -> compute.setThreadgroupMemory(index, length);
                case Argument.Texture(int index, Command.Ref texture) ->
                    compute.setTexture(index, resources.texture(texture));
                case Argument.Sampler(int index, Command.Ref _, SamplerState state) ->
                    compute.setSampler(index, resources.sampler(state));
            }
        }
        Grid grid = switch (dispatch.launch()) {
            case Command.Launch.Threads(Command.Size count) -> Grid.threads(count.x(), count.y(), count.z());
            case Command.Launch.Groups(Command.Size count) -> Grid.groups(count.x(), count.y(), count.z());
            case Command.Launch.Indirect(Range counts) -> Grid.indirect(resources.slice(counts));
        };
        Command.Size group = dispatch.group();
        compute.dispatch(grid.groupSize((int) group.x(), (int) group.y(), (int) group.z()));
        types.dispatched(signature, dispatch.arguments());
    }

    private void setValue(Argument.Value value, ComputeEncoder compute) {
        MemorySegment bytes = MemorySegment.ofArray(value.bytes());
        if (value.pointers().isEmpty()) {
            compute.setBytes(value.index(), bytes);
        } else {
            Map<Long, DeviceBuffer> pointers = new HashMap<>();
            value.pointers().forEach(pointer -> pointers.put(pointer.at(), resources.slice(pointer.target())));
            compute.setValue(value.index(), new RawValue(bytes, pointers));
        }
    }

    private void copyTexels(Command.CopyTexels copy, BlitEncoder blit) {
        Command.Size origin = copy.origin();
        Command.Size size = copy.size();
        Region region = Region.of(
                (int) origin.x(), (int) origin.y(), (int) origin.z(), (int) size.x(), (int) size.y(), (int) size.z());
        Texture texture = resources.texture(copy.texture());
        if (copy.toTexture()) {
            blit.copy(resources.slice(copy.bytes()), copy.bytesPerRow(), texture, region);
        } else {
            blit.copy(texture, region, resources.slice(copy.bytes()), copy.bytesPerRow());
            types.copiedFrom(copy.texture(), copy.bytes());
        }
    }

    private MatrixView matrix(Command.Matrix recorded, int batch) {
        DeviceBuffer.OfByte bytes = resources.slice(recorded.bytes());
        int size = recorded.scalar().byteSize();
        MatrixView view = MatrixView.of(
                        recorded.scalar() == Scalar.FLOAT ? bytes.asFloats() : bytes.asHalves(),
                        recorded.rows(),
                        recorded.columns())
                .withRowStride(recorded.rowBytes() / size)
                .withBatch(batch, recorded.matrixBytes() / size);
        return recorded.transposed() ? view.transposed() : view;
    }
}
