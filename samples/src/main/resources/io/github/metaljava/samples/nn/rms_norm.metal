#include "row.h"

// y = x / sqrt(mean(x * x) + epsilon) * weights, along each row.
kernel void rms_norm(device const float* input   [[buffer(0)]],
                     device const float* weights [[buffer(1)]],
                     device float* output        [[buffer(2)]],
                     constant Shape& shape       [[buffer(3)]],
                     constant float& epsilon     [[buffer(4)]],
                     uint row                    [[threadgroup_position_in_grid]],
                     GROUP_PARAMETERS) {
    threadgroup float partials[PARTIALS];
    const Group group = THIS_GROUP;
    const uint columns = shape.columns;
    device const float* x = input + ulong(row) * columns;
    device float* y = output + ulong(row) * columns;

    float kept[KEPT];
    keep(kept, group, x, columns, 0.0f);

    float squares = 0.0f;
#pragma unroll
    for (uint k = 0; k < KEPT; k++) {
        squares = fma(kept[k], kept[k], squares);
    }
    for (uint i = columnOf(group, KEPT); i < columns; i += group.size) {
        squares = fma(x[i], x[i], squares);
    }
    const float scale = rsqrt(groupSum(group, squares, partials) / float(columns) + epsilon);

#pragma unroll
    for (uint k = 0; k < KEPT; k++) {
        const uint i = columnOf(group, k);
        if (i < columns) {
            y[i] = kept[k] * weights[i] * scale;
        }
    }
    for (uint i = columnOf(group, KEPT); i < columns; i += group.size) {
        y[i] = x[i] * weights[i] * scale;
    }
}
