package io.github.metaljava;

import io.github.metaljava.internal.command.Argument;
import io.github.metaljava.internal.command.Command;
import io.github.metaljava.internal.command.CommandStream;
import io.github.metaljava.internal.command.SamplerState;
import io.github.metaljava.internal.msl.Binding;
import io.github.metaljava.internal.msl.ConstantValue;
import io.github.metaljava.internal.msl.FunctionConstant;
import io.github.metaljava.internal.msl.MslVersion;
import io.github.metaljava.internal.msl.ReflectedType;
import io.github.metaljava.internal.msl.Scalar;
import io.github.metaljava.internal.msl.TextureKind;
import io.github.metaljava.internal.spi.Backend;
import io.github.metaljava.internal.spi.BackendBuffer;
import io.github.metaljava.internal.spi.BackendDevice;
import io.github.metaljava.internal.spi.BackendFence;
import io.github.metaljava.internal.spi.BackendGraph;
import io.github.metaljava.internal.spi.BackendHeap;
import io.github.metaljava.internal.spi.BackendLibrary;
import io.github.metaljava.internal.spi.BackendObject;
import io.github.metaljava.internal.spi.BackendPipeline;
import io.github.metaljava.internal.spi.BackendQueue;
import io.github.metaljava.internal.spi.BackendSampler;
import io.github.metaljava.internal.spi.BackendSubmission;
import io.github.metaljava.internal.spi.BackendTexture;
import io.github.metaljava.internal.spi.Capabilities;
import io.github.metaljava.internal.spi.CaptureState;
import io.github.metaljava.internal.spi.CompileFailure;
import io.github.metaljava.internal.spi.CompileRequest;
import io.github.metaljava.internal.spi.DeviceDescription;
import io.github.metaljava.internal.spi.Footprint;
import io.github.metaljava.internal.spi.GpuFamily;
import io.github.metaljava.internal.spi.Outcome;
import io.github.metaljava.internal.spi.StorageMode;
import io.github.metaljava.internal.spi.TensorShape;
import io.github.metaljava.internal.spi.TextureShape;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.file.Path;
import java.util.Deque;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Supplier;
import java.util.stream.Collectors;

/** A backend that runs nothing. It has the limits of some Mac and a fixed set of kernels, and logs its commands. */
final class FakeGpu implements Backend, BackendDevice, BackendLibrary, BackendQueue {
    /** The Macs that the rules are tested against. */
    enum Mac {
        APPLE_SILICON("Apple M2", 1024, 832, 32, 9_534_832_640L, 32768, 2, GpuFamily.APPLE4, GpuFamily.APPLE7),
        INTEL("Intel(R) UHD Graphics 630", 256, 192, 16, 1L << 30, 32768, 0, GpuFamily.MAC2),
        AMD("AMD Radeon Pro 5500M", 1024, 768, 64, 3L << 30, 65536, 1, GpuFamily.MAC2, GpuFamily.METAL3),
        PARAVIRTUAL("Apple Paravirtual device", 1024, 896, 32, 3L << 30, 32768, 1, GpuFamily.APPLE4, GpuFamily.APPLE5),
        WHOLE_GROUPS_ONLY("Old GPU", 512, 448, 32, 256L << 20, 32768, 0);

        final DeviceDescription description;
        final int heavyKernelThreads;
        final int simdWidth;

        Mac(String name, int threads, int heavy, int simd, long buffer, int shared, int msl, GpuFamily... families) {
            description = new DeviceDescription(
                    name,
                    Set.of(families),
                    buffer,
                    new DeviceDescription.GroupSize(threads, threads, 64),
                    shared,
                    1L << 50,
                    new MslVersion(3, msl),
                    new Capabilities(flags(name), 4096, 13 + msl, 0));
            heavyKernelThreads = heavy;
            simdWidth = simd;
        }

        private static Set<Capabilities.Flag> flags(String name) {
            Set<Capabilities.Flag> flags = EnumSet.allOf(Capabilities.Flag.class);
            if (!name.startsWith("Apple M")) {
                flags.removeAll(Set.of(Capabilities.Flag.UNIFIED_MEMORY, Capabilities.Flag.READ_WRITE_TEXTURES_TIER_2));
            }
            if (name.contains("Intel")) {
                flags.add(Capabilities.Flag.UNIFIED_MEMORY);
            }
            if (name.contains("Paravirtual")) {
                flags.removeAll(Set.of(
                        Capabilities.Flag.HEAPS, Capabilities.Flag.PLACEMENT_HEAPS, Capabilities.Flag.WRAPPED_MEMORY));
            }
            return flags;
        }
    }

    static final ReflectedType.Numeric FLOAT = new ReflectedType.Numeric(Scalar.FLOAT, 1, 1);
    static final ReflectedType.Numeric UINT = new ReflectedType.Numeric(Scalar.UINT, 1, 1);
    static final ReflectedType.Numeric FLOAT3 = new ReflectedType.Numeric(Scalar.FLOAT, 1, 3);

    /** {@code struct { float3 position; float mass; float charge; }}. */
    static final ReflectedType PARTICLE = new ReflectedType.Struct(List.of(
            new ReflectedType.Member("position", 0, FLOAT3),
            new ReflectedType.Member("mass", 16, FLOAT),
            new ReflectedType.Member("charge", 20, FLOAT)));

    private static final ReflectedType NONE = new ReflectedType.Opaque("texture");

    final Mac mac;
    Optional<String> systemBuild = Optional.empty();
    CaptureState captureState = CaptureState.IDLE;
    boolean refusesGraphs;
    final List<Command> log = new CopyOnWriteArrayList<>();
    /** How the next submissions end. Each may block, as running work does. */
    final Deque<Supplier<Outcome>> outcomes = new ConcurrentLinkedDeque<>();

    /** What the queue's thread does when it asks for a draft, if there are any. It gets none. */
    Runnable beforeDraft;

    volatile Thread lastSubmitter;

    final List<String> sources = new CopyOnWriteArrayList<>();
    /** How the next compiles fail. */
    final Deque<CompileFailure> compileFailures = new ConcurrentLinkedDeque<>();

    final Map<String, List<Binding>> kernels = new HashMap<>(Map.of(
            "empty", List.of(),
            "heavy", List.of(),
            "tuned", List.of(),
            "fill", List.of(buffer(0, "out", true, 4, 4, FLOAT)),
            "scale", List.of(buffer(3, "n", false, 4, 4, UINT), buffer(0, "out", true, 4, 4, FLOAT)),
            "move", List.of(buffer(0, "particles", false, 32, 16, PARTICLE)),
            "blur", List.of(new Binding(Binding.Kind.THREADGROUP, 0, "tile", true, true, 32, 16, NONE)),
            "shade", List.of(new Binding(Binding.Kind.TEXTURE, 0, "image", true, false, 0, 0, NONE)),
            "idle", List.of(new Binding(Binding.Kind.TEXTURE, 0, "image", false, false, 0, 0, NONE))));

    FakeGpu(Mac mac) {
        this.mac = mac;
        kernels.put("tiled", List.of());
        kernels.put("read", List.of(texture(true, false)));
        kernels.put("write", List.of(texture(false, true)));
        kernels.put("update", List.of(texture(true, true)));
        kernels.put("sample", List.of(new Binding(Binding.Kind.SAMPLER, 0, "sampler", true, false, 0, 0, NONE)));
        ReflectedType pair = new ReflectedType.Array(NONE, 2, 0);
        kernels.put("blend", List.of(new Binding(Binding.Kind.SAMPLER, 3, "pair", true, false, 0, 0, pair)));
        // How an Intel GPU is reported to reflect "constant uint&".
        kernels.put("lookup", List.of(buffer(0, "table", false, 4, 32, UINT)));
        kernels.put(
                "follow",
                List.of(buffer(
                        0,
                        "arguments",
                        false,
                        8,
                        8,
                        new ReflectedType.Struct(List.of(
                                new ReflectedType.Member("out", 0, new ReflectedType.Pointer(FLOAT, true, 4, 4)))))));
    }

    private static Binding texture(boolean readable, boolean writable) {
        return new Binding(
                Binding.Kind.TEXTURE,
                0,
                "image",
                true,
                writable,
                0,
                0,
                new ReflectedType.Texture(TextureKind.TEXTURE_2D, Scalar.FLOAT, readable, writable, 1));
    }

    static Binding buffer(int index, String name, boolean writable, long size, long alignment, ReflectedType type) {
        return new Binding(Binding.Kind.BUFFER, index, name, true, writable, size, alignment, type);
    }

    Device open() {
        return new Backends(List.of(this)).open("apple");
    }

    /** Opens the device with these rules off, and any that the test run itself has switched off. */
    Device openSkipping(String ids) {
        String before = System.getProperty("metal.validation.skip", "");
        System.setProperty("metal.validation.skip", before + "," + ids);
        try {
            return open();
        } finally {
            System.setProperty("metal.validation.skip", before);
        }
    }

    @Override
    public BackendDevice open(int position) {
        return this;
    }

    @Override
    public String id() {
        return "apple";
    }

    @Override
    public List<DeviceDescription> devices() {
        return List.of(mac.description);
    }

    @Override
    public DeviceDescription description() {
        return mac.description;
    }

    @Override
    public Optional<String> systemBuild() {
        return systemBuild;
    }

    @Override
    public BackendLibrary compile(CompileRequest request) throws CompileFailure {
        sources.add(request.source());
        CompileFailure failure = compileFailures.poll();
        if (failure != null) {
            throw failure;
        }
        return this;
    }

    /** Takes one tensor, and gives one of the same type. */
    private record Unary() implements BackendGraph {
        @Override
        public List<TensorShape> specialise(List<TensorShape> inputs) throws CompileFailure {
            if (inputs.size() != 1) {
                throw new CompileFailure(CompileFailure.Culprit.SOURCE, "It takes one input.");
            }
            return inputs;
        }

        @Override
        public Outcome run(List<BackendBuffer> inputs, List<BackendBuffer> outputs) {
            return new Outcome.Completed(1);
        }

        @Override
        public void release() {}
    }

    @Override
    public BackendGraph loadGraph(Path folder) throws CompileFailure {
        if (refusesGraphs) {
            throw new CompileFailure(CompileFailure.Culprit.COMPILER, "It is too new.");
        }
        return new Unary();
    }

    @Override
    public CaptureState captureState() {
        return captureState;
    }

    @Override
    public BackendObject startCapture(Path trace) {
        captureState = CaptureState.RUNNING;
        return () -> captureState = CaptureState.IDLE;
    }

    private record Memory(MemorySegment contents) implements BackendBuffer {
        @Override
        public MemorySegment lend(long offset, long length, Arena arena, Runnable afterClose) {
            return contents.asSlice(offset, length).reinterpret(arena, _ -> afterClose.run());
        }

        @Override
        public void didModify(long offset, long length) {}

        @Override
        public long deviceAddress() {
            return 0x1000;
        }

        @Override
        public void release() {}
    }

    private final class Thing implements BackendTexture, BackendSampler, BackendFence, BackendHeap {
        @Override
        public long byteSize() {
            return 4096;
        }

        @Override
        public long largestFreeBytes(long alignment) {
            return 0;
        }

        @Override
        public BackendBuffer newBuffer(long byteSize, long offset) {
            return FakeGpu.this.newBuffer(byteSize, StorageMode.SHARED);
        }

        @Override
        public BackendTexture newTexture(TextureShape shape, long offset) {
            return this;
        }

        @Override
        public void release() {}
    }

    @Override
    public BackendLibrary load(byte[] metallib, CompileRequest.Checks checks) {
        return this;
    }

    @Override
    public BackendBuffer wrap(long address, long byteSize, Runnable afterLastUse) {
        return new Memory(MemorySegment.ofAddress(address).reinterpret(byteSize));
    }

    @Override
    public BackendHeap newHeap(long byteSize, StorageMode storage, boolean placement) {
        return new Thing();
    }

    @Override
    public Footprint footprint(long bufferBytes, StorageMode storage) {
        return new Footprint(bufferBytes, 256);
    }

    @Override
    public Footprint footprint(TextureShape shape) {
        return new Footprint(1024, 1024);
    }

    @Override
    public BackendTexture newTexture(TextureShape shape) {
        return new Thing();
    }

    @Override
    public BackendSampler newSampler(SamplerState state) {
        return new Thing();
    }

    @Override
    public BackendFence newFence() {
        return new Thing();
    }

    /** Large buffers have no memory behind them, so that limits can be tested on any machine. */
    @Override
    public BackendBuffer newBuffer(long byteSize, StorageMode storage) {
        return new Memory(
                byteSize > 1 << 20 ? MemorySegment.NULL : Arena.ofAuto().allocate(byteSize, 256));
    }

    @Override
    public BackendQueue newQueue() {
        return this;
    }

    @Override
    public List<String> kernelNames() {
        return List.copyOf(kernels.keySet());
    }

    @Override
    public List<FunctionConstant> functionConstants(String kernel) {
        return kernel.equals("tuned")
                ? List.of(new FunctionConstant("tile", 0, UINT, true), new FunctionConstant("bias", 1, FLOAT, false))
                : List.of();
    }

    private record Pipeline(
            String name,
            List<Binding> bindings,
            int maxThreadsPerGroup,
            Optional<DeviceDescription.GroupSize> requiredGroupSize,
            int simdWidth,
            int staticThreadgroupMemoryBytes)
            implements BackendPipeline {
        @Override
        public void release() {}

        @Override
        public String toString() {
            return name;
        }
    }

    @Override
    public BackendPipeline newPipeline(String kernel, List<ConstantValue> values) {
        return new Pipeline(
                kernel,
                kernels.get(kernel),
                kernel.equals("heavy") ? mac.heavyKernelThreads : 1024,
                Optional.of(new DeviceDescription.GroupSize(8, 4, 2)).filter(_ -> kernel.equals("tiled")),
                mac.simdWidth,
                kernel.equals("blur") ? 16384 : 0);
    }

    @Override
    public void release() {}

    @Override
    public boolean hasDrafts() {
        return beforeDraft != null;
    }

    @Override
    public Draft newDraft() {
        beforeDraft.run();
        return null;
    }

    @Override
    public BackendSubmission submit(CommandStream commands) {
        lastSubmitter = Thread.currentThread();
        log.addAll(commands.stream().toList());
        Supplier<Outcome> outcome = Objects.requireNonNullElse(outcomes.poll(), () -> new Outcome.Completed(1));
        return outcome::get;
    }

    List<Command.Dispatch> dispatches() {
        return log.stream()
                .filter(Command.Dispatch.class::isInstance)
                .map(Command.Dispatch.class::cast)
                .toList();
    }

    /** Returns the log in short, such as {@code scale(0: 0+32, 3: 01000000)} for a dispatch. */
    List<String> describeLog() {
        return log.stream().map(FakeGpu::describe).toList();
    }

    private static String describe(Command command) {
        return switch (command) {
            case Command.Dispatch dispatch ->
                dispatch.arguments().stream()
                        .map(argument -> argument.index() + ": " + describe(argument))
                        .collect(Collectors.joining(", ", dispatch.pipeline() + "(", ")"));
            case Command.Copy(var source, var target) -> "Copy " + describe(source) + " " + describe(target);
            case Command.Fill(var target, var value) -> "Fill " + describe(target) + " " + value;
            case Command.CopyTexels copy ->
                "CopyTexels y=%s rows=%s at %s"
                        .formatted(
                                copy.origin().y(), copy.size().y(), copy.bytes().offset());
            default -> command.getClass().getSimpleName();
        };
    }

    private static String describe(Argument argument) {
        return switch (argument) {
            case Argument.Buffer buffer -> describe(buffer.bytes());
            case Argument.Value value -> HexFormat.of().formatHex(value.bytes());
            case Argument.ThreadgroupMemory memory -> memory.length() + " threadgroup bytes";
            default -> argument.getClass().getSimpleName();
        };
    }

    private static String describe(Command.Range range) {
        return range.offset() + "+" + range.length();
    }
}
