package io.github.metaljava.integration.apple;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;

import io.github.metaljava.internal.command.Argument;
import io.github.metaljava.internal.command.Command;
import io.github.metaljava.internal.command.SamplerState;
import io.github.metaljava.internal.msl.Binding;
import io.github.metaljava.internal.msl.ReflectedType;
import io.github.metaljava.internal.msl.Scalar;
import io.github.metaljava.internal.msl.TextureKind;
import io.github.metaljava.internal.spi.BackendBuffer;
import io.github.metaljava.internal.spi.BackendFailure;
import io.github.metaljava.internal.spi.BackendHeap;
import io.github.metaljava.internal.spi.BackendPipeline;
import io.github.metaljava.internal.spi.BackendSampler;
import io.github.metaljava.internal.spi.BackendTexture;
import io.github.metaljava.internal.spi.StorageMode;
import io.github.metaljava.internal.spi.TexelFormat;
import io.github.metaljava.internal.spi.TextureShape;
import java.util.Map;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

class TexturesTest extends BackendFixture {
    private static final TexelFormat FLOAT = new TexelFormat(TexelFormat.Channels.R, 32, TexelFormat.Encoding.FLOAT);

    @ParameterizedTest
    @EnumSource(names = {"TEXTURE_2D_ARRAY", "TEXTURE_3D"})
    void aPaddedBoxThatEndsWithItsBufferComesBackPacked(TextureKind kind) throws BackendFailure {
        BackendTexture texture = own(device().newTexture(new TextureShape(kind, FLOAT, 4, 4, 4, true, false)));
        BackendBuffer padded = floats(0, 1, 2, 0, 3, 4, 0, 5, 6, 0, 7, 8);
        BackendBuffer packed = floats(new float[8]);
        Command.Size origin = new Command.Size(1, 2, 1);
        Command.Size size = new Command.Size(2, 2, 2);
        submit(blit(
                new Command.CopyTexels(true, texture, origin, size, from(padded, 4), 12),
                new Command.CopyTexels(false, texture, origin, size, from(packed, 0), 8)));
        assertArrayEquals(new float[] {1, 2, 3, 4, 5, 6, 7, 8}, read(packed));
    }

    @ParameterizedTest
    @CsvSource({"CLAMP_TO_EDGE, 30", "CLAMP_TO_ZERO, 0", "REPEAT, 10", "MIRRORED_REPEAT, 30"})
    void aKernelSamplesATextureOfAHeapBeyondItsEdge(SamplerState.Addressing addressing, float expected)
            throws Exception {
        BackendPipeline pipeline = pipeline("""
                kernel void look(device float* out [[buffer(0)]], texture2d<float> t [[texture(3)]],
                                 sampler s [[sampler(2)]]) {
                    out[0] = t.sample(s, float2(0.5f, 1.15f)).x;
                }
                """);
        TextureShape shape = new TextureShape(TextureKind.TEXTURE_2D, FLOAT, 1, 3, 1, true, false);
        BackendHeap heap = own(device().newHeap(device().footprint(shape).byteSize(), StorageMode.PRIVATE, true));
        BackendTexture texture = own(heap.newTexture(shape, 0));
        SamplerState state = new SamplerState(false, addressing, true);
        BackendSampler sampler = own(device().newSampler(state));
        BackendBuffer texels = floats(10, 20, 30);
        BackendBuffer out = floats(-1);
        submit(
                blit(new Command.CopyTexels(
                        true, texture, new Command.Size(0, 0, 0), new Command.Size(1, 3, 1), from(texels, 0), 4)),
                encoder(oneThread(
                        pipeline,
                        bind(0, out),
                        new Argument.Texture(3, texture),
                        new Argument.Sampler(2, sampler, state))));
        assertArrayEquals(new float[] {expected}, read(out));
    }

    @Test
    void textureParametersAreReflectedWithKindScalarAndAccess() throws Exception {
        Map<String, ReflectedType> types =
                pipeline("""
                kernel void move(texture3d<half, access::read> from [[texture(0)]],
                                 texture2d_array<uint, access::write> to [[texture(1)]]) {
                    to.write(uint4(from.read(uint3(0))), uint2(0), 0);
                }
                """).bindings().stream().collect(Collectors.toMap(Binding::name, Binding::type));
        assertEquals(
                Map.of(
                        "from", new ReflectedType.Texture(TextureKind.TEXTURE_3D, Scalar.HALF, true, false, 1),
                        "to", new ReflectedType.Texture(TextureKind.TEXTURE_2D_ARRAY, Scalar.UINT, false, true, 1)),
                types);
    }
}
