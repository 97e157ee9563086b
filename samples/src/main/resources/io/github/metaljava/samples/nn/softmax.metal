#include "row.h"

// y = exp(x) / sum(exp(x)) along each row. Subtracting the row's largest element first leaves the result as it is, and
// keeps exp from overflowing.
kernel void softmax(device const float* input [[buffer(0)]],
                    device float* output      [[buffer(1)]],
                    constant Shape& shape     [[buffer(2)]],
                    uint row                  [[threadgroup_position_in_grid]],
                    GROUP_PARAMETERS) {
    threadgroup float partials[PARTIALS];
    const Group group = THIS_GROUP;
    const uint columns = shape.columns;
    device const float* x = input + ulong(row) * columns;
    device float* y = output + ulong(row) * columns;

    float kept[KEPT];
    keep(kept, group, x, columns, -INFINITY);

    float largest = -INFINITY;
#pragma unroll
    for (uint k = 0; k < KEPT; k++) {
        largest = max(largest, kept[k]);
    }
    for (uint i = columnOf(group, KEPT); i < columns; i += group.size) {
        largest = max(largest, x[i]);
    }
    largest = groupMax(group, largest, partials);

    float sum = 0.0f;
#pragma unroll
    for (uint k = 0; k < KEPT; k++) {
        kept[k] = exp(kept[k] - largest);
        sum += kept[k];
    }
    for (uint i = columnOf(group, KEPT); i < columns; i += group.size) {
        sum += exp(x[i] - largest);
    }
    const float scale = 1.0f / groupSum(group, sum, partials);

#pragma unroll
    for (uint k = 0; k < KEPT; k++) {
        const uint i = columnOf(group, k);
        if (i < columns) {
            y[i] = kept[k] * scale;
        }
    }
    for (uint i = columnOf(group, KEPT); i < columns; i += group.size) {
        y[i] = exp(x[i] - largest) * scale;
    }
}
