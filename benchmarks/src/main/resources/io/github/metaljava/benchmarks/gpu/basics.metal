// Two textbook kernels. rivals.cu has the same ones in CUDA, so a difference in time is the compiler's and the backend's.
#include <metal_stdlib>
using namespace metal;

kernel void saxpy(device const float* x [[buffer(0)]],
                  device float* y       [[buffer(1)]],
                  constant float& a     [[buffer(2)]],
                  uint i                [[thread_position_in_grid]]) {
    y[i] = fma(a, x[i], y[i]);
}

constant constexpr uint TILE = 16;

// The side is a multiple of TILE.
kernel void tiled_matmul(device const float* a [[buffer(0)]],
                         device const float* b [[buffer(1)]],
                         device float* c       [[buffer(2)]],
                         constant uint& side   [[buffer(3)]],
                         uint2 position        [[thread_position_in_grid]],
                         uint2 inTile          [[thread_position_in_threadgroup]]) {
    threadgroup float tileA[TILE][TILE];
    threadgroup float tileB[TILE][TILE];
    const uint n = side;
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
