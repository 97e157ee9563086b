// A convolution as a matrix product: the filters, one to a row, times the input's patches, one to a column. The matrix
// of patches is never stored. Each of its elements is looked up in the input when a tile needs it.
#include "tile.h"

// Its twin is in Conv2d.java. Each uint2 is x, then y.
struct Geometry {
    uint images;
    uint inputChannels;
    uint outputChannels;
    uint2 input;
    uint2 output;
    uint2 filter;
    uint2 stride;
    uint2 padding;
    uint2 dilation;
};

// A line is an output pixel of some image, and its depth runs over the input's channels and the filter's taps.
struct Patches {
    device const float* input;
    Geometry geometry;
    uint lines;
    uint depth;

    static bool alongDepth() { return false; }

    float at(uint line, uint k) const {
        const uint2 size = geometry.input;
        const uint2 output = geometry.output;
        const uint2 filter = geometry.filter;
        const uint image = line / output.x / output.y;
        const uint channel = k / filter.x / filter.y;
        const uint2 pixel = uint2(line % output.x, line / output.x % output.y);
        const uint2 tap = uint2(k % filter.x, k / filter.x % filter.y);
        // A place in the padding before the image wraps round, and so fails the same test as one after it.
        const uint2 place = pixel * geometry.stride + tap * geometry.dilation - geometry.padding;
        if (place.x >= size.x || place.y >= size.y) {
            return 0.0f;
        }
        return input[((ulong(image) * geometry.inputChannels + channel) * size.y + place.y) * size.x + place.x];
    }
};

struct FeatureMaps {
    device float* output;
    device const float* biases;
    uint channels;
    uint pixels;

    void store(uint channel, uint line, float sum) const {
        output[(ulong(line / pixels) * channels + channel) * pixels + line % pixels] = sum + biases[channel];
    }
};

[[max_total_threads_per_threadgroup(SIDE * SIDE)]]
kernel void conv2d(device const float* input   [[buffer(0)]],
                   device const float* filters [[buffer(1)]],
                   device const float* biases  [[buffer(2)]],
                   device float* output        [[buffer(3)]],
                   constant Geometry& geometry [[buffer(4)]],
                   uint2 tile                  [[threadgroup_position_in_grid]],
                   uint index                  [[thread_index_in_threadgroup]]) {
    threadgroup float4 scratch[TILE_SCRATCH];
    const Geometry g = geometry;
    const uint pixels = g.output.x * g.output.y;
    const uint depth = g.inputChannels * g.filter.x * g.filter.y;
    const Stored<float, true> left = {filters, g.outputChannels, depth};
    const Patches right = {input, g, g.images * pixels, depth};
    const FeatureMaps maps = {output, biases, g.outputChannels, pixels};
    multiplyTile(left, right, maps, scratch, tile, index);
}
