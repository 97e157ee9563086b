#include "gemv.h"

// A part of a row is four signed bytes. The vector is read as packed_float4, which needs no more alignment than float.
struct ByteRows {
    device const char4* rows[ROWS];
    device const packed_float4* x;

    float4 addTimes(float4 sums, uint i, float4 factors) const {
#pragma unroll
        for (uint r = 0; r < ROWS; r++) {
            const char4 bytes = rows[r][i];
            const float4 w = float4(bytes);
            sums[r] = fma(w.w, factors.w, fma(w.z, factors.z, fma(w.y, factors.y, fma(w.x, factors.x, sums[r]))));
        }
        return sums;
    }

    float4 add(float4 sums, uint i) const {
        const packed_float4 factors = x[i];
        return addTimes(sums, i, float4(factors));
    }
};

// An element of the matrix is its byte times its row's scale. Each row is padded to a whole number of quads.
kernel void quantized_gemv(device const char4* matrix [[buffer(0)]],
                           device const float* scales [[buffer(1)]],
                           device const float* x      [[buffer(2)]],
                           device float* y            [[buffer(3)]],
                           constant Shape& shape      [[buffer(4)]],
                           constant uint& quadsPerRow [[buffer(5)]],
                           constant float& beta       [[buffer(6)]],
                           uint block                 [[threadgroup_position_in_grid]],
                           GROUP_PARAMETERS) {
    threadgroup float4 partials[PARTIALS];
    const Group group = THIS_GROUP;

    ByteRows rows;
    rows.x = reinterpret_cast<device const packed_float4*>(x);
#pragma unroll
    for (uint r = 0; r < ROWS; r++) {
        rows.rows[r] = matrix + ulong(rowOf(block, r, shape.rows)) * quadsPerRow;
    }
    const uint wholeQuads = shape.columns / 4;
    float4 sums = sumParts(rows, wholeQuads, group, partials);
    if (group.index != 0) {
        return;
    }

    // The vector has no padding, so its last one to three elements are read singly.
    const uint left = shape.columns % 4;
    if (left > 0) {
        device const float* last = x + 4 * wholeQuads;
        const float4 factors = float4(last[0], left > 1 ? last[1] : 0.0f, left > 2 ? last[2] : 0.0f, 0.0f);
        sums = rows.addTimes(sums, wholeQuads, factors);
    }
#pragma unroll
    for (uint r = 0; r < ROWS; r++) {
        sums[r] *= scales[rowOf(block, r, shape.rows)];
    }
    storeSums(sums, y, beta, block, shape.rows);
}
