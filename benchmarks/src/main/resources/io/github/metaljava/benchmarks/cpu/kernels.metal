// Textbook kernels, written for a GPU. kernels.cl and kernels.c have the same algorithms.
#include <metal_stdlib>
using namespace metal;

kernel void saxpy(device const float* x, device const float* unused, device float* y, constant uint& n,
                  uint i [[thread_position_in_grid]]) {
    if (i < n) {
        y[i] = fma(0.75f, x[i], y[i]);
    }
}

constant constexpr uint TILE = 16;

// The side is a multiple of TILE.
kernel void matmul(device const float* a, device const float* b, device float* c, constant uint& n,
                   uint2 position [[thread_position_in_grid]],
                   uint2 inTile   [[thread_position_in_threadgroup]]) {
    threadgroup float tileA[TILE][TILE];
    threadgroup float tileB[TILE][TILE];
    float sum = 0.0f;
    for (uint start = 0; start < n; start += TILE) {
        tileA[inTile.y][inTile.x] = a[position.y * n + start + inTile.x];
        tileB[inTile.y][inTile.x] = b[(start + inTile.y) * n + position.x];
        threadgroup_barrier(mem_flags::mem_threadgroup);
        for (uint k = 0; k < TILE; k++) {
            sum = fma(tileA[inTile.y][k], tileB[k][inTile.x], sum);
        }
        threadgroup_barrier(mem_flags::mem_threadgroup);
    }
    c[position.y * n + position.x] = sum;
}

// A threadgroup takes a row of n columns.
kernel void softmax(device const float* input, device const float* unused, device float* output, constant uint& n,
                    uint row        [[threadgroup_position_in_grid]],
                    uint own        [[thread_position_in_threadgroup]],
                    uint size       [[threads_per_threadgroup]],
                    uint lane       [[thread_index_in_simdgroup]],
                    uint simdgroup  [[simdgroup_index_in_threadgroup]],
                    uint simdgroups [[simdgroups_per_threadgroup]]) {
    threadgroup float maxima[32];
    threadgroup float sums[32];
    device const float* x = input + row * n;
    device float* y = output + row * n;

    float largest = -INFINITY;
    for (uint i = own; i < n; i += size) {
        largest = max(largest, x[i]);
    }
    largest = simd_max(largest);
    if (lane == 0) {
        maxima[simdgroup] = largest;
    }
    threadgroup_barrier(mem_flags::mem_threadgroup);
    largest = simd_max(lane < simdgroups ? maxima[lane] : -INFINITY);

    float sum = 0.0f;
    for (uint i = own; i < n; i += size) {
        const float power = exp(x[i] - largest);
        y[i] = power;
        sum += power;
    }
    sum = simd_sum(sum);
    if (lane == 0) {
        sums[simdgroup] = sum;
    }
    threadgroup_barrier(mem_flags::mem_threadgroup);
    const float scale = 1.0f / simd_sum(lane < simdgroups ? sums[lane] : 0.0f);

    for (uint i = own; i < n; i += size) {
        y[i] *= scale;
    }
}

kernel void empty() {}
