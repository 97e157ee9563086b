package example;

import io.github.metaljava.BufferType;
import io.github.metaljava.Device;
import io.github.metaljava.DeviceBuffer;
import io.github.metaljava.Extent;
import io.github.metaljava.Float3;
import io.github.metaljava.Grid;
import io.github.metaljava.Metal;
import java.lang.invoke.MethodHandles;
import java.util.List;

/** A typed kernel over records. The lookup reaches both in a module that exports nothing. */
public final class Particles {
    private static final String SOURCE = """
            #include <metal_stdlib>
            struct Particle { float3 position; float mass; };
            kernel void push(device Particle* particles, constant float3& impulse, uint i [[thread_position_in_grid]]) {
                particles[i].position += impulse / metal::max(particles[i].mass, 1.0f);
            }
            """;

    record Particle(Float3 position, float mass) {}

    interface Kernels {
        void push(Grid grid, @Extent(Extent.PER_THREAD) DeviceBuffer.Of<Particle> particles, Float3 impulse);
    }

    private Particles() {}

    public static void main(String[] arguments) {
        try (Device device = Metal.defaultDevice()) {
            Kernels kernels = device.compile(SOURCE).bind(Kernels.class, MethodHandles.lookup());
            DeviceBuffer.Of<Particle> particles = device.bufferOf(
                    BufferType.of(Particle.class, MethodHandles.lookup()),
                    List.of(new Particle(new Float3(0, 0, 0), 1), new Particle(new Float3(1, 1, 1), 2)));
            kernels.push(Grid.threads(2), particles, new Float3(2, 4, 6));
            System.out.println(particles.get(1).position()); // Float3[x=2.0, y=3.0, z=4.0]
        }
    }
}
