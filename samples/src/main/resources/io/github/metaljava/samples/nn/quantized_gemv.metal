#include "gemv.h"

// The matrix is stored in blocks of 4 x 4 signed bytes, so that a thread gets a part of all its four rows with one load
// of 16 bytes. The vector is read as packed_float4, which needs no more alignment than float.
struct ByteRows {
    device const uint4* blocks;
    device const packed_float4* x;

    float4 addTimes(float4 sums, uint i, float4 factors) const {
        const uint4 block = blocks[i];
#pragma unroll
        for (uint r = 0; r < ROWS; r++) {
            const float4 w = float4(as_type<char4>(block[r]));
            sums[r] = fma(w.w, factors.w, fma(w.z, factors.z, fma(w.y, factors.y, fma(w.x, factors.x, sums[r]))));
        }
        return sums;
    }

    float4 add(float4 sums, uint i) const {
        const packed_float4 factors = x[i];
        return addTimes(sums, i, float4(factors));
    }
};

// An element of the matrix is its byte times its row's scale. The matrix is padded to whole blocks.
kernel void quantized_gemv(device const uint4* matrix [[buffer(0)]],
                           device const float* scales [[buffer(1)]],
                           device const float* x      [[buffer(2)]],
                           device float* y            [[buffer(3)]],
                           constant Shape& shape      [[buffer(4)]],
                           constant Shape& blocks     [[buffer(5)]],
                           constant float& beta       [[buffer(6)]],
                           uint band                  [[threadgroup_position_in_grid]],
                           GROUP_PARAMETERS) {
    threadgroup float4 partials[PARTIALS];
    const Group group = THIS_GROUP;

    const ByteRows rows = {matrix + ulong(band) * blocks.columns, reinterpret_cast<device const packed_float4*>(x)};
    const uint wholeBlocks = shape.columns / 4;
    float4 sums = sumParts(rows, wholeBlocks, group, partials);
    if (group.index != 0) {
        return;
    }

    // The vector has no padding, so its last one to three elements are read singly.
    const uint left = shape.columns % 4;
    if (left > 0) {
        device const float* last = x + 4 * wholeBlocks;
        const float4 factors = float4(last[0], left > 1 ? last[1] : 0.0f, left > 2 ? last[2] : 0.0f, 0.0f);
        sums = rows.addTimes(sums, wholeBlocks, factors);
    }
#pragma unroll
    for (uint r = 0; r < ROWS; r++) {
        sums[r] *= scales[rowOf(band, r, shape.rows)];
    }
    storeSums(sums, y, beta, band, shape.rows);
}
