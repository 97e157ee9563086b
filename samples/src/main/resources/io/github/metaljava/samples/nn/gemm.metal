// The host defines ELEMENT as float or half, and TRANSPOSE_A and TRANSPOSE_B as 0 or 1. The sums are floats.
#include "product.h"
#include "tile.h"

[[max_total_threads_per_threadgroup(SIDE * SIDE)]]
kernel void gemm(device const ELEMENT* a   [[buffer(0)]],
                 device const ELEMENT* b   [[buffer(1)]],
                 device ELEMENT* c         [[buffer(2)]],
                 constant Product& product [[buffer(3)]],
                 uint2 tile                [[threadgroup_position_in_grid]],
                 uint index                [[thread_index_in_threadgroup]]) {
    threadgroup float4 scratch[TILE_SCRATCH];
    const Stored<ELEMENT, TRANSPOSE_A == 0> left = {a, product.rows, product.depth};
    const Stored<ELEMENT, TRANSPOSE_B == 1> right = {b, product.columns, product.depth};
    const Result<ELEMENT> result = {c, product.columns, product.alpha, product.beta};
    multiplyTile(left, right, result, scratch, tile, index);
}
