#include <metal_stdlib>
using namespace metal;

kernel void box_blur(device float* out [[buffer(1)]],
                     device const float* in [[buffer(0)]],
                     constant uint& radius [[buffer(2)]],
                     uint i [[thread_position_in_grid]]) {
    out[i] = in[i] + in[i + radius];
}

kernel void reverse(threadgroup int* tile [[threadgroup(0)]],
                    device int* data,
                    constant float& ignored,
                    uint i [[thread_position_in_threadgroup]],
                    uint n [[threads_per_threadgroup]]) {
    tile[i] = data[i];
    threadgroup_barrier(mem_flags::mem_threadgroup);
    data[i] = tile[n - 1 - i];
}

kernel void blend(array<texture2d<float>, 2> layers, sampler nearest, device float* result) {
    result[0] = layers[0].sample(nearest, float2(0.5f)).x - layers[1].sample(nearest, float2(0.5f)).x;
}
