package io.github.metaljava.conformance;

import static io.github.metaljava.conformance.Refusals.assertRefused;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;

import io.github.metaljava.Device;
import io.github.metaljava.DeviceBuffer;
import io.github.metaljava.PixelFormat;
import io.github.metaljava.Region;
import io.github.metaljava.Storage;
import io.github.metaljava.Texture;
import io.github.metaljava.TextureDescriptor;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.OptionalInt;
import java.util.function.BiConsumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Moving texels between textures, the host and buffers. */
@ExtendWith(FreshDevice.class)
@Needs(Capability.TEXTURES)
final class TextureCopyTest {
    /** A region of a texture, whose rows are further apart outside it than they are long. */
    record Part(TextureDescriptor shape, int x, int y, int z, int width, int height, int depth) {
        Region region() {
            return Region.of(x, y, z, width, height, depth);
        }

        int bytesPerRow() {
            return (width + 3) * shape.format().byteSize();
        }

        /** Ends with the last texel, not with the gap behind it. */
        int span() {
            return (height * depth - 1) * bytesPerRow() + width * shape.format().byteSize();
        }

        /** Pairs the place of each byte in the whole texture with its place among the rows. */
        void forEachByte(BiConsumer<Integer, Integer> action) {
            int texel = shape.format().byteSize();
            for (int row = 0; row < height * depth; row++) {
                int first = ((z + row / height) * shape.height() + y + row % height) * shape.width() + x;
                for (int i = 0; i < width * texel; i++) {
                    action.accept(first * texel + i, row * bytesPerRow() + i);
                }
            }
        }
    }

    static Stream<Part> parts() {
        return Stream.of(
                new Part(TextureDescriptor.of1D(PixelFormat.RG8_UINT, 13), 3, 0, 0, 7, 1, 1),
                new Part(TextureDescriptor.of2D(PixelFormat.R8_UNORM, 13, 7), 1, 2, 0, 4, 3, 1),
                new Part(TextureDescriptor.of2D(PixelFormat.RGBA32_SINT, 6, 5), 5, 0, 0, 1, 5, 1),
                new Part(TextureDescriptor.of2DArray(PixelFormat.BGRA8_SRGB, 6, 5, 4), 2, 1, 1, 3, 2, 3),
                new Part(TextureDescriptor.of3D(PixelFormat.RGBA16_UINT, 6, 5, 4), 2, 1, 1, 4, 3, 2));
    }

    @ParameterizedTest
    @MethodSource("parts")
    void theHostReplacesOnlyTheRegion(Part part, Device device) {
        byte[] texels = Bytes.random((int) part.shape().byteSize());
        Texture texture = Bytes.texture(device, part.shape(), texels);
        byte[] rows = Bytes.random(part.span());
        texture.copyFrom(MemorySegment.ofArray(rows), part.bytesPerRow(), part.region());
        part.forEachByte((inTexture, inRows) -> texels[inTexture] = rows[inRows]);
        assertArrayEquals(texels, Bytes.of(texture));
    }

    @ParameterizedTest
    @MethodSource("parts")
    void theHostReadsTheRegionAndLeavesTheGaps(Part part, Device device) {
        byte[] texels = Bytes.random((int) part.shape().byteSize());
        byte[] rows = Bytes.random(part.span());
        byte[] expected = rows.clone();
        Bytes.texture(device, part.shape(), texels)
                .copyTo(MemorySegment.ofArray(rows), part.bytesPerRow(), part.region());
        part.forEachByte((inTexture, inRows) -> expected[inRows] = texels[inTexture]);
        assertArrayEquals(expected, rows);
    }

    @ParameterizedTest
    @MethodSource("parts")
    void aBlitReplacesOnlyTheRegion(Part part, Device device) {
        byte[] texels = Bytes.random((int) part.shape().byteSize());
        byte[] rows = Bytes.random(32 + part.span());
        Texture texture = device.newTexture(part.shape());
        DeviceBuffer.OfByte result = device.newBytes(texels.length);
        Encoders.runBlits(device, blits -> {
            blits.copy(device.bytesOf(texels), texture);
            blits.copy(
                    device.allocator(Storage.PRIVATE).bytesOf(rows).slice(32, part.span()),
                    part.bytesPerRow(),
                    texture,
                    part.region());
            blits.copy(texture, result);
        });
        part.forEachByte((inTexture, inRows) -> texels[inTexture] = rows[32 + inRows]);
        assertArrayEquals(texels, result.toArray());
    }

    @ParameterizedTest
    @MethodSource("parts")
    void aBlitReadsTheRegionAndLeavesTheGaps(Part part, Device device) {
        byte[] texels = Bytes.random((int) part.shape().byteSize());
        Texture texture = Bytes.texture(device, part.shape(), texels);
        byte[] expected = Bytes.random(32 + part.span());
        DeviceBuffer.OfByte rows = device.allocator(Storage.MANAGED).bytesOf(expected);
        Encoders.runBlits(
                device, blits -> blits.copy(texture, part.region(), rows.slice(32, part.span()), part.bytesPerRow()));
        part.forEachByte((inTexture, inRows) -> expected[32 + inRows] = texels[inTexture]);
        assertArrayEquals(expected, rows.toArray());
    }

    @Test
    void aTextureOfMoreThan64MiBGoesInAndOut(Device device) {
        TextureDescriptor shape = TextureDescriptor.of2DArray(PixelFormat.RGBA32_UINT, 1200, 1200, 3);
        int[] texels = IntStream.range(0, 1200 * 1200 * 3 * 4).toArray();
        Texture texture = device.newTexture(shape);
        texture.copyFrom(MemorySegment.ofArray(texels));
        Arrays.fill(texels, -1);
        texture.copyTo(MemorySegment.ofArray(texels));
        assertEquals(
                OptionalInt.empty(),
                IntStream.range(0, texels.length).filter(i -> texels[i] != i).findFirst());
    }

    @Test
    void aRefusedOrEmptyCopyChangesNothing(Device device) {
        byte[] texels = Bytes.random(64);
        Texture texture = Bytes.texture(device, TextureDescriptor.of2D(PixelFormat.RGBA8_UINT, 4, 4), texels);
        MemorySegment zeros = MemorySegment.ofArray(new byte[128]);
        String hostRule = "texture-cpu-region-or-stride";
        assertRefused(hostRule, () -> texture.copyFrom(zeros.asSlice(0, 63)));
        assertRefused(hostRule, () -> texture.copyFrom(zeros, 16, Region.of(1, 0, 4, 1)));
        assertRefused(hostRule, () -> texture.copyFrom(zeros, 12, Region.of(0, 0, 4, 2)));
        assertRefused(hostRule, () -> texture.copyFrom(zeros, 18, Region.of(0, 0, 4, 2)));
        texture.copyFrom(zeros, 16, Region.of(4, 4, 0, 0));
        DeviceBuffer.OfByte buffer = device.newBytes(128);
        Encoders.runBlits(device, blits -> {
            assertRefused("copy-out-of-range", () -> blits.copy(buffer.slice(0, 60), texture));
            assertRefused("texture-copy-outside-level", () -> blits.copy(buffer, 16, texture, Region.of(0, 3, 4, 2)));
            assertRefused("texture-copy-layout-invalid", () -> blits.copy(buffer, 18, texture, Region.of(0, 0, 4, 2)));
            assertRefused("texture-copy-layout-invalid", () -> blits.copy(buffer.slice(2, 64), texture));
            blits.copy(buffer, 16, texture, Region.of(0, 0, 4, 0));
        });
        assertArrayEquals(texels, Bytes.of(texture));
    }
}
