// The kernels of the examples in this folder.
#include <metal_stdlib>
using namespace metal;

// @start region=saxpy
kernel void saxpy(device const float* x [[buffer(0)]],
                  device float* y       [[buffer(1)]],
                  constant float& a     [[buffer(2)]],
                  uint i                [[thread_position_in_grid]]) {
    y[i] += a * x[i];
}
// @end

// Adds up the values of each threadgroup.
kernel void total(device const float* values [[buffer(0)]],
                  device float* sums         [[buffer(1)]],
                  threadgroup float* tile    [[threadgroup(0)]],
                  uint i                     [[thread_position_in_grid]],
                  uint lane                  [[thread_position_in_threadgroup]],
                  uint size                  [[threads_per_threadgroup]],
                  uint group                 [[threadgroup_position_in_grid]]) {
    tile[lane] = values[i];
    threadgroup_barrier(mem_flags::mem_threadgroup);
    if (lane == 0) {
        float sum = 0;
        for (uint k = 0; k < size; k++) {
            sum += tile[k];
        }
        sums[group] = sum;
    }
}

struct Particle {
    float3 position;
    packed_float3 velocity;
    half mass;
};

kernel void drift(device Particle* particles [[buffer(0)]],
                  constant float& seconds    [[buffer(1)]],
                  uint i                     [[thread_position_in_grid]]) {
    particles[i].position += seconds * float3(particles[i].velocity);
}

kernel void invert(texture2d<float, access::read> input   [[texture(0)]],
                   texture2d<float, access::write> output [[texture(1)]],
                   uint2 at                               [[thread_position_in_grid]]) {
    output.write(1 - input.read(at), at);
}

constant float factor [[function_constant(0)]];

kernel void scale(device float* x [[buffer(0)]], uint i [[thread_position_in_grid]]) {
    x[i] *= factor;
}
