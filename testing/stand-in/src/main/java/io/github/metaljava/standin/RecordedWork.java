package io.github.metaljava.standin;

import io.github.metaljava.internal.command.Argument;
import io.github.metaljava.internal.command.Command;
import io.github.metaljava.internal.command.SamplerState;
import io.github.metaljava.internal.msl.Scalar;
import io.github.metaljava.internal.spi.BackendBuffer;
import io.github.metaljava.internal.spi.BackendPipeline;
import io.github.metaljava.internal.spi.BackendSampler;
import io.github.metaljava.internal.spi.BackendTexture;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalLong;
import java.util.function.BiFunction;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/** Reads the commands of {@code control/host.h} as lists of commands for the CPU device, one list for each. */
final class RecordedWork {
    /** The most that the CPU device copies or fills at once. */
    private static final long PIECE = 1L << 31;

    /** The state in an argument is for reproducers. The CPU device asks the sampler itself. */
    private static final SamplerState UNREAD = new SamplerState(false, SamplerState.Addressing.CLAMP_TO_EDGE, true);

    /** These two are in the order of their C enums. */
    private enum Kind {
        DISPATCH,
        COPY,
        FILL,
        TEXTURE_COPY,
        PRODUCT
    }

    private enum Operand {
        BUFFER,
        BYTES,
        THREADGROUP_MEMORY,
        TEXTURE,
        SAMPLER,
        DECLARED_READABLE,
        DECLARED_WRITABLE
    }

    /**
     * One recorded command.
     *
     * @param site its number among the command buffer's dispatches, if it is one
     */
    record Step(OptionalLong site, List<Command> commands) {}

    private final Fields fields;
    private final MemorySegment inlineBytes;
    private final Handles handles;

    RecordedWork(MemorySegment commands, MemorySegment inlineBytes, Handles handles) {
        this.fields = new Fields(commands);
        this.inlineBytes = inlineBytes;
        this.handles = handles;
    }

    /** Commands that nothing orders come last first, so that a missing barrier gives a wrong result. */
    List<Step> read() {
        List<Step> steps = new ArrayList<>();
        for (int firstUnordered = 0; fields.hasNext(); ) {
            Kind kind = Kind.values()[fields.nextInt()];
            if (!fields.nextFlag()) {
                firstUnordered = steps.size();
            }
            long site = fields.next();
            List<Command> commands = switch (kind) {
                case DISPATCH -> dispatch();
                case COPY -> copy();
                case FILL -> fill();
                case TEXTURE_COPY -> textureCopy();
                case PRODUCT -> product();
            };
            steps.add(
                    firstUnordered,
                    new Step(kind == Kind.DISPATCH ? OptionalLong.of(site) : OptionalLong.empty(), commands));
        }
        return steps;
    }

    static List<Command> filling(BackendBuffer buffer, long offset, long length, byte value) {
        return blit(inPieces(
                length, (done, piece) -> new Command.Fill(new Command.Range(buffer, offset + done, piece), value)));
    }

    private static Stream<Command> inPieces(long length, BiFunction<Long, Long, Command> command) {
        return LongStream.iterate(0, done -> done < length, done -> done + PIECE)
                .mapToObj(done -> command.apply(done, Math.min(PIECE, length - done)));
    }

    private static List<Command> blit(Stream<Command> blits) {
        List<Command> commands = new ArrayList<>(blits.toList());
        commands.addFirst(new Command.BeginBlit());
        commands.add(new Command.EndEncoding());
        return commands;
    }

    private BackendBuffer buffer(long handle) {
        return handles.get(handle, BackendBuffer.class);
    }

    private Command.Size size() {
        return new Command.Size(fields.next(), fields.next(), fields.next());
    }

    private List<Command> dispatch() {
        BackendPipeline pipeline = handles.get(fields.next(), BackendPipeline.class);
        boolean countsGroups = fields.nextFlag();
        Command.Size count = size();
        Command.Size group = size();
        long indirect = fields.next();
        long offset = fields.next();
        Command.Launch launch = countsGroups ? new Command.Launch.Groups(count) : new Command.Launch.Threads(count);
        if (indirect != 0) {
            launch = new Command.Launch.Indirect(new Command.Range(buffer(indirect), offset, 3L * Integer.BYTES));
        }
        return List.of(
                new Command.BeginCompute(false),
                new Command.Dispatch(pipeline, launch, group, arguments()),
                new Command.EndEncoding());
    }

    /** Metal is not told which argument points to a declared buffer, so every argument may point to all of them. */
    private List<Argument> arguments() {
        List<Argument> arguments = new ArrayList<>();
        List<Argument.Pointer> declared = new ArrayList<>();
        for (long count = fields.next(); count > 0; count--) {
            Operand kind = Operand.values()[fields.nextInt()];
            int index = fields.nextInt();
            long object = fields.next();
            long offset = fields.next();
            long length = fields.next();
            switch (kind) {
                case BUFFER ->
                    arguments.add(
                            new Argument.Buffer(index, new Command.Range(buffer(object), offset, length), declared));
                case BYTES ->
                    arguments.add(new Argument.Value(
                            index, inlineBytes.asSlice(offset, length).toArray(ValueLayout.JAVA_BYTE), declared));
                case THREADGROUP_MEMORY -> arguments.add(new Argument.ThreadgroupMemory(index, (int) length));
                case TEXTURE -> arguments.add(new Argument.Texture(index, handles.get(object, BackendTexture.class)));
                case SAMPLER ->
                    arguments.add(new Argument.Sampler(index, handles.get(object, BackendSampler.class), UNREAD));
                case DECLARED_READABLE, DECLARED_WRITABLE ->
                    declared.add(
                            new Argument.Pointer(0, toTheEnd(buffer(object), 0), kind == Operand.DECLARED_WRITABLE));
            }
        }
        return arguments;
    }

    private List<Command> copy() {
        BackendBuffer source = buffer(fields.next());
        long from = fields.next();
        BackendBuffer target = buffer(fields.next());
        long to = fields.next();
        return blit(inPieces(
                fields.next(),
                (done, piece) -> new Command.Copy(
                        new Command.Range(source, from + done, piece), new Command.Range(target, to + done, piece))));
    }

    private List<Command> fill() {
        return filling(buffer(fields.next()), fields.next(), fields.next(), (byte) fields.next());
    }

    /** It goes image by image, since Metal does not need an image to be a whole number of rows. */
    private List<Command> textureCopy() {
        boolean fillsTexture = fields.nextFlag();
        BackendTexture texture = handles.get(fields.next(), BackendTexture.class);
        Command.Size origin = size();
        Command.Size size = size();
        BackendBuffer buffer = buffer(fields.next());
        long offset = fields.next();
        long row = fields.next();
        long image = fields.next();
        return blit(LongStream.range(0, size.z())
                .mapToObj(i -> new Command.CopyTexels(
                        fillsTexture,
                        texture,
                        new Command.Size(origin.x(), origin.y(), origin.z() + i),
                        new Command.Size(size.x(), size.y(), 1),
                        toTheEnd(buffer, offset + i * image),
                        row)));
    }

    private List<Command> product() {
        return List.of(new Command.Multiply(
                factor(), factor(), factor(), fields.nextInt(), fields.nextDouble(), fields.nextDouble()));
    }

    private Command.Matrix factor() {
        return new Command.Matrix(
                toTheEnd(buffer(fields.next()), fields.next()),
                fields.nextFlag() ? Scalar.HALF : Scalar.FLOAT,
                fields.nextInt(),
                fields.nextInt(),
                fields.next(),
                fields.next(),
                fields.nextFlag());
    }

    /** Metal is given an offset, and no length. */
    private static Command.Range toTheEnd(BackendBuffer buffer, long offset) {
        return new Command.Range(buffer, offset, buffer.contents().byteSize() - offset);
    }
}
