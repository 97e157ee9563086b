#include "row.h"

// y = (x - mean) / sqrt(variance + epsilon) * weights + biases, along each row. The variance has a pass of its own:
// mean(x * x) - mean * mean would lose all its digits in a row that is far from zero.
kernel void layer_norm(device const float* input   [[buffer(0)]],
                       device const float* weights [[buffer(1)]],
                       device const float* biases  [[buffer(2)]],
                       device float* output        [[buffer(3)]],
                       constant Shape& shape       [[buffer(4)]],
                       constant float& epsilon     [[buffer(5)]],
                       uint row                    [[threadgroup_position_in_grid]],
                       GROUP_PARAMETERS) {
    threadgroup float partials[PARTIALS];
    const Group group = THIS_GROUP;
    const uint columns = shape.columns;
    device const float* x = input + ulong(row) * columns;
    device float* y = output + ulong(row) * columns;

    float kept[KEPT];
    keep(kept, group, x, columns, 0.0f);

    float sum = 0.0f;
#pragma unroll
    for (uint k = 0; k < KEPT; k++) {
        sum += kept[k];
    }
    for (uint i = columnOf(group, KEPT); i < columns; i += group.size) {
        sum += x[i];
    }
    const float mean = groupSum(group, sum, partials) / float(columns);

    float squares = 0.0f;
#pragma unroll
    for (uint k = 0; k < KEPT; k++) {
        kept[k] = columnOf(group, k) < columns ? kept[k] - mean : 0.0f;
        squares = fma(kept[k], kept[k], squares);
    }
    for (uint i = columnOf(group, KEPT); i < columns; i += group.size) {
        squares = fma(x[i] - mean, x[i] - mean, squares);
    }
    const float scale = rsqrt(groupSum(group, squares, partials) / float(columns) + epsilon);

#pragma unroll
    for (uint k = 0; k < KEPT; k++) {
        const uint i = columnOf(group, k);
        if (i < columns) {
            y[i] = fma(kept[k] * scale, weights[i], biases[i]);
        }
    }
    for (uint i = columnOf(group, KEPT); i < columns; i += group.size) {
        y[i] = fma((x[i] - mean) * scale, weights[i], biases[i]);
    }
}
