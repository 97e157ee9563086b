package io.github.metaljava.integration.apple;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertInstanceOf;

import io.github.metaljava.internal.command.Argument;
import io.github.metaljava.internal.msl.ReflectedType;
import io.github.metaljava.internal.msl.ReflectedType.Member;
import io.github.metaljava.internal.msl.ReflectedType.Pointer;
import io.github.metaljava.internal.msl.ReflectedType.Struct;
import io.github.metaljava.internal.msl.Scalar;
import io.github.metaljava.internal.spi.BackendBuffer;
import io.github.metaljava.internal.spi.BackendPipeline;
import java.lang.foreign.ValueLayout;
import java.util.List;
import org.junit.jupiter.api.Test;

class AddressesTest extends BackendFixture {
    private static final ReflectedType FLOAT = new ReflectedType.Numeric(Scalar.FLOAT, 1, 1);

    private static final String SCALE = """
            struct Job { float factor [[id(0)]]; device const float* from [[id(3)]]; device float* to [[id(7)]]; };
            kernel void scale(constant Job& job [[buffer(0)]]) { job.to[0] = job.factor * job.from[0]; }
            """;

    @Test
    void pointersInAStructAreReflected() throws Exception {
        assertEquals(
                new Struct(List.of(
                        new Member("factor", 0, FLOAT),
                        new Member("from", 8, new Pointer(FLOAT, false, 4, 4)),
                        new Member("to", 16, new Pointer(FLOAT, true, 4, 4)))),
                pipeline(SCALE).bindings().getFirst().type());
    }

    @Test
    void aStructThatPointsToItselfEndsInSomethingOpaque() throws Exception {
        ReflectedType type = pipeline("""
                struct Node { float value; device Node* next; };
                kernel void step(device Node* node [[buffer(0)]]) { node->value = node->next->value; }
                """).bindings().getFirst().type();
        assertInstanceOf(Struct.class, type);
        while (type instanceof Struct node) {
            type = assertInstanceOf(Pointer.class, node.members().get(1).type()).element();
        }
        assertInstanceOf(ReflectedType.Opaque.class, type);
    }

    @Test
    void aKernelFollowsTheAddressesOfDeclaredBuffers() throws Exception {
        BackendPipeline pipeline = pipeline(SCALE);
        BackendBuffer from = floats(2, 5);
        BackendBuffer to = floats(0);
        BackendBuffer job = floats(3, 0, 0, 0, 0, 0);
        job.contents().set(ValueLayout.JAVA_LONG, 8, from.deviceAddress() + 4);
        job.contents().set(ValueLayout.JAVA_LONG, 16, to.deviceAddress());
        List<Argument.Pointer> pointers =
                List.of(new Argument.Pointer(8, from(from, 4), false), new Argument.Pointer(16, from(to, 0), true));
        run(oneThread(pipeline, new Argument.Buffer(0, from(job, 0), pointers)));
        assertArrayEquals(new float[] {15}, read(to));
    }
}
