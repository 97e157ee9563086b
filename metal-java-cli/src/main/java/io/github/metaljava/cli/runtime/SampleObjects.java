package io.github.metaljava.cli.runtime;

import static java.util.Map.entry;

import io.github.metaljava.Device;
import io.github.metaljava.DeviceFeature;
import io.github.metaljava.PixelFormat;
import io.github.metaljava.TextureDescriptor;
import io.github.metaljava.UnsafeInterop;
import io.github.metaljava.apple.bindings.Bindings;
import io.github.metaljava.apple.objc.Foundation;
import io.github.metaljava.apple.objc.NsError;
import io.github.metaljava.apple.objc.OutParameter;
import io.github.metaljava.apple.objc.Owned;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.charset.StandardCharsets;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** One live object for each of Metal's protocols and abstract classes, made on demand. It lives within one pool. */
public final class SampleObjects implements AutoCloseable {
    private static final Map<String, Function<SampleObjects, MemorySegment>> RECIPES = Map.ofEntries(
            entry("MTLDevice", s -> UnsafeInterop.nativeHandle(s.device)),
            entry("MTLBuffer", s -> UnsafeInterop.nativeHandle(s.reachable(s.device.newBytes(16)))),
            entry("MTLResource", SampleObjects::texture),
            entry("MTLHeap", SampleObjects::heap),
            entry("MTLResidencySet", SampleObjects::residencySet),
            entry("MTLFence", s -> s.own(Bindings.MTLDevice_newFence(s.of("MTLDevice")))),
            entry("MTLCommandQueue", s -> s.own(Bindings.MTLDevice_newCommandQueue(s.of("MTLDevice")))),
            entry("MTLCommandBuffer", s -> Bindings.MTLCommandQueue_commandBuffer(s.of("MTLCommandQueue"))),
            entry("MTLComputeCommandEncoder", s -> s.encoder(Bindings::MTLCommandBuffer_computeCommandEncoder)),
            entry("MTLBlitCommandEncoder", s -> s.encoder(Bindings::MTLCommandBuffer_blitCommandEncoder)),
            entry("MTLCommandEncoder", s -> s.of("MTLComputeCommandEncoder")),
            entry("MTLLibrary", SampleObjects::library),
            entry("MTLFunction", SampleObjects::function),
            entry("MTLFunctionConstant", SampleObjects::constant),
            entry("MTLComputePipelineState", SampleObjects::pipeline),
            entry("MTLComputePipelineReflection", SampleObjects::reflection),
            entry("MTLBufferBinding", s -> s.binding(Bindings.MTLBindingTypeBuffer())),
            entry("MTLThreadgroupBinding", s -> s.binding(Bindings.MTLBindingTypeThreadgroupMemory())),
            entry("MTLTextureBinding", s -> s.binding(Bindings.MTLBindingTypeTexture())),
            entry("MTLBinding", s -> s.of("MTLBufferBinding")),
            entry("MTLPointerType", s -> Bindings.MTLBufferBinding_bufferPointerType(s.of("MTLBufferBinding"))),
            entry("MTLStructType", s -> Bindings.MTLBufferBinding_bufferStructType(s.of("MTLBufferBinding"))),
            entry("MTLStructMember", s -> first(Bindings.MTLStructType_members(s.of("MTLStructType")))),
            entry("MTLArrayType", s -> Bindings.MTLStructMember_arrayType(s.of("MTLStructMember"))),
            instance("MTLCaptureDescriptor"),
            instance("MTLCommandBufferDescriptor"),
            instance("MTLCompileOptions"),
            instance("MTLFunctionConstantValues"),
            instance("MTLHeapDescriptor"),
            instance("MTLResidencySetDescriptor"),
            instance("MTLSamplerDescriptor"),
            instance("MTLTextureDescriptor"));

    private final Device device;
    private final Map<String, MemorySegment> made = new HashMap<>();
    private final Deque<Owned> owned = new ArrayDeque<>();
    private final Arena arena = Arena.ofConfined();
    private final OutParameter error = OutParameter.in(arena);
    private final OutParameter reflection = OutParameter.in(arena);

    /** Keeps the API's objects reachable, so that the cleaner does not release them. */
    private final Deque<Object> reachable = new ArrayDeque<>();

    /** The device stays the caller's. */
    public SampleObjects(Device device) {
        this.device = device;
    }

    /** Whether there is an object to ask about this declaration. */
    public static boolean cover(Declaration declaration) {
        return declaration.kind() == Declaration.Kind.MESSAGE && RECIPES.containsKey(declaration.owner());
    }

    /** Returns the feature that this message needs, if the device lacks it. The backend then never sends the message. */
    public Optional<DeviceFeature> missingFeatureFor(Declaration message) {
        String symbol = message.symbol();
        if (symbol.matches("MTLHeap_.*|MTLDevice_(heap|newHeap).*|MTLResource_makeAliasable")) {
            return missing(DeviceFeature.HEAPS);
        }
        if (symbol.contains("ResidencySet")) {
            return missing(DeviceFeature.RESIDENCY_SETS);
        }
        if (symbol.contains("NoCopy")) {
            return missing(DeviceFeature.NO_COPY_BUFFERS);
        }
        return symbol.matches(".*_(gpuAddress|useResource.*)")
                ? missing(DeviceFeature.ARGUMENT_BUFFERS)
                : Optional.empty();
    }

    private Optional<DeviceFeature> missing(DeviceFeature feature) {
        return device.info().supports(feature) ? Optional.empty() : Optional.of(feature);
    }

    /** Returns the object for a class or protocol that is {@linkplain #cover covered}, and never nil. */
    public MemorySegment of(String owner) {
        MemorySegment object = made.get(owner);
        if (object == null) {
            object = present(Objects.requireNonNull(RECIPES.get(owner), owner).apply(this), owner);
            made.put(owner, object);
        }
        return object;
    }

    private MemorySegment present(MemorySegment object, String what) {
        NsError cause = Foundation.isNil(object) ? NsError.read(error.value()) : null;
        error.address().fill((byte) 0);
        if (Foundation.isNil(object)) {
            throw new IllegalStateException("Metal gave no " + what + (cause == null ? "." : ": " + cause));
        }
        return object;
    }

    private static Map.Entry<String, Function<SampleObjects, MemorySegment>> instance(String type) {
        return entry(type, s -> s.keep(Owned.newInstance(type)));
    }

    private MemorySegment own(MemorySegment object) {
        return keep(Owned.adopt(object));
    }

    private MemorySegment keep(@Nullable Owned object) {
        if (object == null) {
            return MemorySegment.NULL;
        }
        owned.push(object);
        return object.id();
    }

    private <T> T reachable(T object) {
        reachable.add(object);
        return object;
    }

    private static MemorySegment first(MemorySegment array) {
        return Foundation.elements(array).stream().findFirst().orElse(MemorySegment.NULL);
    }

    private MemorySegment texture() {
        return UnsafeInterop.nativeHandle(
                reachable(device.newTexture(TextureDescriptor.of2D(PixelFormat.RGBA8_UNORM, 4, 4))));
    }

    private MemorySegment heap() {
        MemorySegment descriptor = of("MTLHeapDescriptor");
        Bindings.MTLHeapDescriptor_setResourceOptions_(descriptor, Bindings.MTLResourceStorageModePrivate());
        Bindings.MTLHeapDescriptor_setSize_(descriptor, 1 << 16);
        return own(Bindings.MTLDevice_newHeapWithDescriptor_(of("MTLDevice"), descriptor));
    }

    private MemorySegment residencySet() {
        return own(Bindings.MTLDevice_newResidencySetWithDescriptor_error_(
                of("MTLDevice"), of("MTLResidencySetDescriptor"), error.address()));
    }

    /** Ends it at once, since Metal aborts when an open encoder is released. */
    private MemorySegment encoder(UnaryOperator<MemorySegment> opening) {
        MemorySegment encoder = present(opening.apply(of("MTLCommandBuffer")), "encoder");
        Bindings.MTLCommandEncoder_endEncoding(encoder);
        return encoder;
    }

    private MemorySegment library() {
        MemorySegment options = of("MTLCompileOptions");
        Bindings.MTLCompileOptions_setLanguageVersion_(options, Bindings.MTLLanguageVersion3_0());
        try (InputStream source =
                Objects.requireNonNull(SampleObjects.class.getResourceAsStream("sample-objects.metal"))) {
            MemorySegment text = string(new String(source.readAllBytes(), StandardCharsets.UTF_8));
            return own(Bindings.MTLDevice_newLibraryWithSource_options_error_(
                    of("MTLDevice"), text, options, error.address()));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private MemorySegment function() {
        return own(Bindings.MTLLibrary_newFunctionWithName_(of("MTLLibrary"), string("with_constant")));
    }

    private MemorySegment constant() {
        List<MemorySegment> constants =
                Foundation.values(Bindings.MTLFunction_functionConstantsDictionary(of("MTLFunction")));
        return constants.isEmpty() ? MemorySegment.NULL : constants.getFirst();
    }

    private MemorySegment pipeline() {
        MemorySegment function = own(Bindings.MTLLibrary_newFunctionWithName_constantValues_error_(
                of("MTLLibrary"), string("with_bindings"), of("MTLFunctionConstantValues"), error.address()));
        return own(Bindings.MTLDevice_newComputePipelineStateWithFunction_options_reflection_error_(
                of("MTLDevice"),
                present(function, "specialised function"),
                Bindings.MTLPipelineOptionBindingInfo() | Bindings.MTLPipelineOptionBufferTypeInfo(),
                reflection.address(),
                error.address()));
    }

    private MemorySegment reflection() {
        of("MTLComputePipelineState");
        return reflection.value();
    }

    private MemorySegment binding(long type) {
        MemorySegment bindings = Bindings.MTLComputePipelineReflection_bindings(of("MTLComputePipelineReflection"));
        return Foundation.elements(bindings).stream()
                .filter(binding -> Bindings.MTLBinding_type(binding) == type)
                .filter(binding -> Bindings.MTLBinding_index(binding) == 0)
                .findFirst()
                .orElse(MemorySegment.NULL);
    }

    private MemorySegment string(String text) {
        return present(Foundation.toNsString(text), "string");
    }

    @Override
    public void close() {
        owned.forEach(Owned::close);
        reachable.clear();
        arena.close();
    }
}
