#include "gemv.h"

struct FloatRows {
    device const float* rows[ROWS];
    device const float* x;

    float4 add(float4 sums, uint i) const {
        return fma(float4(rows[0][i], rows[1][i], rows[2][i], rows[3][i]), float4(x[i]), sums);
    }
};

kernel void gemv(device const float* matrix [[buffer(0)]],
                 device const float* x      [[buffer(1)]],
                 device float* y            [[buffer(2)]],
                 constant Shape& shape      [[buffer(3)]],
                 constant float& beta       [[buffer(4)]],
                 uint band                  [[threadgroup_position_in_grid]],
                 GROUP_PARAMETERS) {
    threadgroup float4 partials[PARTIALS];
    const Group group = THIS_GROUP;

    FloatRows rows;
    rows.x = x;
#pragma unroll
    for (uint r = 0; r < ROWS; r++) {
        rows.rows[r] = matrix + ulong(rowOf(band, r, shape.rows)) * shape.columns;
    }
    const float4 sums = sumParts(rows, shape.columns, group, partials);
    if (group.index == 0) {
        storeSums(sums, y, beta, band, shape.rows);
    }
}
