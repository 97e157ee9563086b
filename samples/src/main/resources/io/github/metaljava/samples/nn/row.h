// For kernels that pass over a row several times, with one threadgroup for each row. Each thread keeps its first KEPT
// elements in registers, so a row of up to KEPT times the group's size is read from memory once. The rest of a longer
// row is read again in each pass. Neighbouring threads take neighbouring floats, which needs no alignment.
#pragma once
#include "group.h"
#include "shape.h"

// The column of the k-th element of this thread.
inline uint columnOf(Group group, uint k) {
    return group.index + k * group.size;
}

// All the loads are under way before any is needed. Places beyond the row's end get the padding.
inline void keep(thread float* kept, Group group, device const float* row, uint columns, float padding) {
#pragma unroll
    for (uint k = 0; k < KEPT; k++) {
        const uint column = columnOf(group, k);
        kept[k] = column < columns ? row[column] : padding;
    }
}
