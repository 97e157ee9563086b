package io.github.metaljava.standin;

import static io.github.metaljava.standin.Messages.send;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertNotEquals;

import io.github.metaljava.standin.Blit.Box;
import io.github.metaljava.standin.Messages.Size;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class TextureTest extends WithTextures {
    private static final Size ORIGIN = new Size(0, 0, 0);

    private void assertSizeBoundary(String id, long type, Size faulty, Size neighbour) {
        assertBoundary(id, () -> texture(type, faulty), () -> texture(type, neighbour));
    }

    @Test
    void aDescriptorIsConsistentAndWithinTheLimits() {
        assertSizeBoundary("texture-too-large", PLANE, new Size(16385), new Size(16384));
        assertSizeBoundary("texture-too-large", VOLUME, new Size(2049), new Size(2048));
        assertSizeBoundary("texture-too-large", ARRAY, new Size(1, 1, 2049), new Size(1, 1, 2048));
        assertSizeBoundary("texture-descriptor-inconsistent", PLANE, new Size(1, 0, 1), new Size(1));
        assertSizeBoundary("texture-descriptor-inconsistent", PLANE, new Size(1, 1, 2), new Size(1, 2, 1));
        assertSizeBoundary("texture-descriptor-inconsistent", LINE, new Size(1, 2, 1), new Size(2));
    }

    @Test
    void onlyAppleGpusWriteSrgbOrShareTextures() {
        long shared = descriptor(PLANE, R8_UNORM, new Size(1), READ);
        send(shared, "setResourceOptions:", SHARED);
        assertNotEquals(0, texture(shared));
        assertNotEquals(0, texel(RGBA8_SRGB, WRITE));
        switchTo(Profile.intelOrAmd());
        assertViolates("texture-storage-unsupported", () -> texture(shared));
        assertBoundary("texture-format-not-writable", () -> texel(RGBA8_SRGB, WRITE), () -> texel(RGBA8_SRGB, READ));
    }

    @Test
    void pixelCoordinatesNeedAModeThatClamps() {
        assertBoundary("sampler-descriptor-inconsistent", () -> sampler(0, 2, 0), () -> sampler(0, 4, 0));
        assertBoundary("invalid-enum-value", () -> sampler(2, 2, 1), () -> sampler(1, 2, 1));
    }

    @Test
    void aNewTextureIsNotZero() {
        long seen = buffer(4);
        runBlits(b -> b.download(new Box(texel(R32_UINT, READ), new Size(1)), seen, 4, 0));
        assertNotEquals(0, contents(seen)[0]);
    }

    @Test
    void copiesFollowStridesOriginsAndLayers() {
        long volume = texture(VOLUME, new Size(2, 1, 2));
        long array = texture(ARRAY, new Size(1, 2, 2));
        long source = bufferOf(9, 1, 2, 9, 3, 4, 9);
        long column = buffer(8);
        long layer = buffer(8);
        runBlits(b -> {
            b.upload(source, 4, 8, 12, new Box(volume, new Size(2, 1, 2)));
            b.download(new Box(volume, 0, new Size(1, 0, 0), new Size(1, 1, 2)), column, 4, 4);
            b.upload(source, 4, 12, 0, new Box(array, 1, ORIGIN, new Size(1, 2, 1)));
            b.upload(source, 0, 12, 0, new Box(array, 0, ORIGIN, new Size(1, 2, 1)));
            b.download(new Box(array, 1, ORIGIN, new Size(1, 2, 1)), layer, 4, 0);
        });
        assertArrayEquals(new int[] {2, 4}, contents(column));
        assertArrayEquals(new int[] {1, 3}, contents(layer));
    }

    @Test
    void aCopyStaysInsideOneLayer() {
        long array = texture(ARRAY, new Size(2, 4, 2));
        long bytes = buffer(256);
        Consumer<Blit> legal = b -> b.upload(bytes, 0, 16, 64, new Box(array, 1, ORIGIN, new Size(2, 4, 1)));
        Stream.of(
                        new Box(array, new Size(4, 2, 1)),
                        new Box(array, new Size(2, 4, 2)),
                        new Box(array, 2, ORIGIN, new Size(1)),
                        new Box(array, 0, new Size(0, 0, 1), new Size(1)))
                .forEach(box ->
                        assertBlitBoundary("texture-copy-outside-level", b -> b.upload(bytes, 0, 16, 64, box), legal));
        assertBlitBoundary("copy-empty", b -> b.download(new Box(array, new Size(0)), bytes, 16, 64), legal);
    }

    @Test
    void theBufferSideOfACopyIsWholeTexelsAndHasRoomForItsPadding() {
        Box box = new Box(texture(VOLUME, new Size(2, 2, 2)), new Size(2, 2, 2));
        long bytes = buffer(52);
        Consumer<Blit> legal = b -> b.upload(bytes, 4, 12, 24, box);
        assertBlitBoundary("texture-copy-offset-misaligned", b -> b.upload(bytes, 2, 12, 24, box), legal);
        assertBlitBoundary("texture-copy-stride-invalid", b -> b.upload(bytes, 0, 10, 24, box), legal);
        assertBlitBoundary("texture-copy-stride-invalid", b -> b.upload(bytes, 0, 4, 24, box), legal);
        assertBlitBoundary("texture-copy-stride-invalid", b -> b.upload(bytes, 0, 12, 20, box), legal);
        assertBlitBoundary("texture-copy-padding-out-of-range", b -> b.upload(bytes, 8, 12, 24, box), legal);
        assertBlitBoundary("copy-out-of-range", b -> b.upload(bytes, 12, 12, 24, box), legal);
    }

    @Test
    void rowsAreAtMostTheWidestTextureApart() {
        Size size = new Size(1, 2, 1);
        long bytes = buffer(1 << 18);
        for (long[] limit : new long[][] {{PLANE, 16_384}, {VOLUME, 2_048}}) {
            Box box = new Box(texture(descriptor(limit[0], R32_UINT, size, READ)), size);
            assertBlitBoundary(
                    "texture-copy-stride-invalid",
                    b -> b.upload(bytes, 0, 4 * (limit[1] + 1), 0, box),
                    b -> b.upload(bytes, 0, 4 * limit[1], 0, box));
        }
    }
}
