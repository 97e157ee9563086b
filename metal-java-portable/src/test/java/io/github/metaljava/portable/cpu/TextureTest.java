package io.github.metaljava.portable.cpu;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertInstanceOf;

import io.github.metaljava.internal.command.Argument;
import io.github.metaljava.internal.command.Command;
import io.github.metaljava.internal.msl.TextureKind;
import io.github.metaljava.internal.spi.BackendBuffer;
import io.github.metaljava.internal.spi.BackendPipeline;
import io.github.metaljava.internal.spi.BackendTexture;
import io.github.metaljava.internal.spi.Outcome;
import io.github.metaljava.internal.spi.TextureShape;
import java.lang.foreign.MemorySegment;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class TextureTest extends TextureRig {
    private static final Command.Size SQUARE = new Command.Size(2, 2, 1);

    private static MemorySegment counting(int count) {
        return MemorySegment.ofArray(IntStream.range(0, count).toArray());
    }

    @Test
    void layersAndSlicesAreReadAndWrittenAtTheirCoordinates() throws Exception {
        Image layers = image(shape(TextureKind.TEXTURE_2D_ARRAY, R_UINT, 5, 3, 2), counting(30));
        Image volume = image(shape(TextureKind.TEXTURE_3D, R_UINT, 2, 3, 5));
        BackendBuffer sizes = words(8);
        BackendPipeline pipeline = pipeline("""
                uint4 fetch(const thread texture2d_array<uint>& t, ushort3 at) { return t.read(at.xy, at.z); }
                template <class Texture> void put(Texture t, uint4 color, uint3 at) { t.write(color, at, 0); }
                kernel void k(texture2d_array<uint> from, texture3d<uint, access::read_write> to, device uint4* sizes,
                              uint3 at [[thread_position_in_grid]]) {
                  put(to, fetch(from, ushort3(at)), at.zyx);
                  to.fence();
                  to.write(to.read(at.zyx) + 100, ushort3(at.zyx));
                  sizes[0] = uint4(from.get_width(), from.get_height(), from.get_array_size(), from.get_width(1));
                  sizes[1] = uint4(to.get_width(), to.get_height(), to.get_depth(), to.get_num_mip_levels());
                }""");

        run(pipeline, with(threads(5, 3, 2, 4, 2, 1), layers, volume), sizes);

        int[] transposed = IntStream.range(0, 30)
                .map(i -> 100 + i % 2 * 15 + i / 2 % 3 * 5 + i / 6)
                .toArray();
        assertArrayEquals(transposed, ints(texels(volume)));
        assertArrayEquals(new int[] {5, 3, 2, 2, 2, 3, 5, 1}, ints(sizes));
    }

    @Test
    void threadsExchangeTexelsAcrossBarriers() throws Exception {
        Image image = image(flat(R_UINT, 64, 40), counting(64 * 40));
        BackendPipeline pipeline = pipeline("""
                kernel void k(texture2d<uint, access::read_write> t, uint2 at [[thread_position_in_grid]]) {
                  uint4 mine = t.read(at);
                  threadgroup_barrier(mem_flags::mem_texture);
                  t.write(mine, uint2(63 - at.x, at.y));
                  threadgroup_barrier(mem_flags::mem_texture);
                  t.write(t.read(at) * 10000 + mine, at);
                }""");

        run(pipeline, with(threads(64, 40, 1, 64, 2, 1), image));

        assertArrayEquals(
                IntStream.range(0, 64 * 40).map(i -> (i ^ 63) * 10000 + i).toArray(), ints(texels(image)));
    }

    /** The specification defines both, under "Texture Functions". */
    @Test
    void outsideATextureAReadGivesZeroAndAWriteIsDropped() throws Exception {
        Image red = image(flat(R_FLOAT, 2, 2), 1, 2, 3, 4);
        Image full = image(flat(RGBA_FLOAT, 1, 1), 5, 6, 7, 8);
        BackendBuffer out = words(16);
        BackendPipeline pipeline = pipeline("""
                kernel void k(texture2d<float, access::read_write> red, texture2d<float> full, device float4* out) {
                  red.write(9, uint2(2, 0));
                  red.write(9, uint2(0, 2));
                  red.write(9, uint2(-1, 1));
                  red.write(9, uint2(0, 0), 1);
                  out[0] = red.read(uint2(2, 0));
                  out[1] = red.read(uint2(1, 1));
                  out[2] = full.read(uint2(0, -1));
                  out[3] = full.read(uint2(0, 0), 1);
                }""");

        run(pipeline, with(threads(1, 1), red, full), out);

        assertArrayEquals(new float[] {0, 0, 0, 1, 4, 0, 0, 1, 0, 0, 0, 0, 0, 0, 0, 0}, floats(out));
        assertArrayEquals(new float[] {1, 2, 3, 4}, floats(texels(red)));
    }

    @Test
    void anArrayOfTexturesIsIndexedAsTheKernelRuns() throws Exception {
        BackendPipeline pipeline = pipeline("""
                float corner(array_ref<texture2d<float>> all, uint i) { return all[i].read(uint2(0)).x; }
                kernel void k(const array<texture2d<float>, 3> all, device float* out,
                              uint i [[thread_position_in_grid]]) {
                  out[i] = corner(all, i);
                }""");
        TextureShape one = flat(R_FLOAT, 1, 1);
        Image[] images = {image(one, 5), image(one, 6), image(one, 7)};
        BackendBuffer out = words(4);

        run(pipeline, with(threads(3, 1), images), out);

        assertArrayEquals(new float[] {5, 6, 7, 0}, floats(out));
        assertMentions(fault(pipeline, with(threads(4, 1), images), out), "read out of bounds", "thread (3, 0, 0)");
        assertMentions(
                fault(pipeline, with(threads(1, 1), images[0], images[1]), out),
                "'all[2]' [[texture(2)]], but nothing is bound");
    }

    @Test
    void aKernelThatAsksMayBeGivenNoTextureAndSeesNoneFromEarlierWork() throws Exception {
        BackendPipeline pipeline = pipeline("""
                kernel void k(texture2d<float> t, device float* out) {
                  out[0] = is_null_texture(t);
                  out[1] = t.sample(sampler(address::repeat), float2(2.5)).x;
                }""");
        BackendBuffer out = words(2);

        run(pipeline, with(threads(1, 1), image(flat(R_FLOAT, 1, 1), 5)), out);
        assertArrayEquals(new float[] {0, 5}, floats(out));
        run(pipeline, threads(1, 1), out);
        assertArrayEquals(new float[] {1, 0}, floats(out));
    }

    @Test
    void aMissingOrMismatchedBindingFailsTheSubmission() throws Exception {
        BackendPipeline pipeline = pipeline("""
                kernel void k(texture2d<float> from, texture2d<half, access::write> to, texture3d<int> spare, sampler s) {
                  to.write(half4(from.sample(s, float2(0))), uint2(0));
                }""");
        Image good = image(flat(R_FLOAT, 1, 1));
        Image readOnly = image(new TextureShape(TextureKind.TEXTURE_2D, R_FLOAT, 1, 1, 1, true, false));
        Image writeOnly = image(new TextureShape(TextureKind.TEXTURE_2D, R_FLOAT, 1, 1, 1, false, true));
        Image volume = image(shape(TextureKind.TEXTURE_3D, R_FLOAT, 1, 1, 1));
        Call one = threads(1, 1);

        assertMentions(fault(pipeline, with(one, good)), "Kernel 'k' uses 'to' [[texture(1)]], but nothing is bound");
        assertMentions(fault(pipeline, with(one, volume, good)), "'from'", "as a texture2d, but a texture3d");
        assertMentions(
                fault(pipeline, with(one, good, image(flat(R_UINT, 1, 1)))), "'to'", "of half", "uint or ushort");
        assertMentions(fault(pipeline, with(one, good, readOnly)), "'to'", "may not write");
        assertMentions(fault(pipeline, with(one, writeOnly, good)), "'from'", "may not read");
        assertMentions(fault(pipeline, with(one, readOnly, writeOnly)), "'s' [[sampler(0)]], but nothing is bound");
        assertMentions(fault(pipeline, one.with(new Argument.Texture(128, good.texture()))), "between 0 and 127");
    }

    @Test
    void aBlitMovesABoxBetweenPaddedRowsAndTheTexture() throws Exception {
        Image image = image(shape(TextureKind.TEXTURE_3D, R_UINT, 3, 3, 3), counting(27));
        BackendBuffer box = words(13);
        BackendTexture texture = image.texture();

        run(blit(
                new Command.CopyTexels(
                        false,
                        texture,
                        new Command.Size(1, 1, 1),
                        new Command.Size(2, 2, 2),
                        new Command.Range(box, 4, 44),
                        12),
                new Command.CopyTexels(
                        true,
                        texture,
                        new Command.Size(0, 0, 0),
                        new Command.Size(1, 2, 1),
                        new Command.Range(box, 8, 16),
                        12)));

        assertArrayEquals(new int[] {0, 13, 14, 0, 16, 17, 0, 22, 23, 0, 25, 26, 0}, ints(box));
        assertArrayEquals(
                IntStream.range(0, 27).map(i -> i == 0 ? 14 : i == 3 ? 17 : i).toArray(), ints(texels(image)));
    }

    @Test
    void aBlitMayReachTheLastTexelAndTheLastByteButNoFurther() throws Exception {
        BackendTexture texture = image(flat(R_UINT, 3, 3)).texture();
        BackendBuffer buffer = words(5);
        Command.Size inner = new Command.Size(1, 1, 0);

        run(blit(new Command.CopyTexels(true, texture, inner, SQUARE, whole(buffer), 12)));
        assertMentions(blitFault(texture, new Command.Size(2, 1, 0), whole(buffer), 12), "texture of 3 x 3");
        assertMentions(blitFault(texture, inner, new Command.Range(buffer, 4, 20), 12), "buffer of 20 bytes");
        assertMentions(blitFault(texture, inner, whole(buffer), Long.MAX_VALUE), "its buffer");
    }

    private String blitFault(BackendTexture texture, Command.Size origin, Command.Range bytes, long row)
            throws Exception {
        Command copy = new Command.CopyTexels(false, texture, origin, SQUARE, bytes, row);
        return assertInstanceOf(Outcome.Failed.class, submit(blit(copy))).reason();
    }
}
