package snippets;

import io.github.metaljava.ComputePipeline;
import io.github.metaljava.Device;
import io.github.metaljava.DeviceBuffer;
import io.github.metaljava.Float3;
import io.github.metaljava.Grid;
import io.github.metaljava.Heap;
import io.github.metaljava.HostAccess;
import io.github.metaljava.MslType;
import io.github.metaljava.PixelFormat;
import io.github.metaljava.ResidencySet;
import io.github.metaljava.Storage;
import io.github.metaljava.Texture;
import io.github.metaljava.TextureDescriptor;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.util.List;

/** The Javadoc's examples of buffers, heaps and textures. */
public final class Memory {
    private Memory() {}

    public static float[] views(Device device) {
        // @start region=views
        try (DeviceBuffer.OfFloat all = device.floatsOf(1, 2, 3, 4)) {
            DeviceBuffer.OfFloat tail = all.slice(2, 2);
            tail.set(0, 30);
            tail.asInts().set(1, 0);
            return all.toArray(); // 1, 2, 30, 0
        }
        // @end
    }

    public static Float3 records(Device device, ComputePipeline drift) {
        // @start region=records
        // struct Particle { float3 position; packed_float3 velocity; half mass; };
        record Particle(
                Float3 position,
                @MslType("packed_float3") Float3 velocity,
                @MslType("half") float mass) {}

        Particle first = new Particle(new Float3(0, 0, 0), new Float3(1, 2, 3), 1);
        DeviceBuffer.Of<Particle> particles = device.bufferOf(Particle.class, List.of(first));
        drift.run(Grid.threads(particles.count()), particles, 2f);
        return particles.get(0).position(); // 2, 4, 6
        // @end
    }

    public static void access(DeviceBuffer.OfFloat buffer) {
        // @start region=access
        try (HostAccess access = buffer.access()) {
            MemorySegment memory = access.segment();
            for (long i = 0; i < buffer.count(); i++) {
                memory.setAtIndex(ValueLayout.JAVA_FLOAT, i, (float) i);
            }
        }
        // @end
    }

    public static void heap(Device device, ComputePipeline saxpy, DeviceBuffer.OfFloat x, DeviceBuffer.OfFloat y) {
        // @start region=heap
        try (Heap heap = device.newHeap(1 << 20, Storage.PRIVATE);
                DeviceBuffer.OfFloat scratch = heap.allocator().newFloats(x.count())) {
            saxpy.run(Grid.threads(x.count()), x, scratch, 2f);
            saxpy.run(Grid.threads(x.count()), scratch, y, 3f);
        }
        // @end
    }

    public static void residency(
            Device device, ComputePipeline saxpy, DeviceBuffer weights, List<DeviceBuffer> requests) {
        // @start region=residency
        try (ResidencySet _ = device.keepResident(weights)) {
            for (DeviceBuffer request : requests) {
                saxpy.run(Grid.threads(request.count()), weights, request, 2f);
            }
        }
        // @end
    }

    public static void texture(Device device, ComputePipeline invert, byte[] pixels, int width, int height) {
        // @start region=texture
        TextureDescriptor image = TextureDescriptor.of2D(PixelFormat.RGBA8_UNORM, width, height);
        try (Texture input = device.newTexture(image.readOnly());
                Texture output = device.newTexture(image)) {
            input.copyFrom(MemorySegment.ofArray(pixels));
            invert.run(Grid.threads(width, height), input, output);
            output.copyTo(MemorySegment.ofArray(pixels));
        }
        // @end
    }
}
