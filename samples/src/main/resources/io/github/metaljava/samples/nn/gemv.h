// y = matrix * x + beta * y. A threadgroup takes a band of four rows, so each element of x that it loads is used four
// times, and the four sums travel as one float4. The speed is that of reading the matrix, so each thread has STEPS parts
// of the band under way at once.
#pragma once
#include "group.h"
#include "shape.h"

constant constexpr uint ROWS = 4;
constant constexpr uint STEPS = 4;

// Rows beyond the matrix repeat its last one, and their sums are dropped. That spares the loops a test.
inline uint rowOf(uint band, uint r, uint rows) {
    return min(band * ROWS + r, rows - 1);
}

// Rows::add(sums, i) adds the i-th of the count parts of each row. The result is the group's total.
template <typename Rows> float4 sumParts(Rows rows, uint count, Group group, threadgroup float4* partials) {
    float4 sums = 0.0f;
    uint i = group.index;
    for (; i + (STEPS - 1) * group.size < count; i += STEPS * group.size) {
#pragma unroll
        for (uint step = 0; step < STEPS; step++) {
            sums = rows.add(sums, i + step * group.size);
        }
    }
    for (; i < count; i += group.size) {
        sums = rows.add(sums, i);
    }
    return groupSum(group, sums, partials);
}

// With a beta of 0, y is not read, so it may hold anything.
inline void storeSums(float4 sums, device float* y, float beta, uint band, uint rows) {
#pragma unroll
    for (uint r = 0; r < ROWS; r++) {
        const uint row = band * ROWS + r;
        if (row < rows) {
            y[row] = beta == 0.0f ? sums[r] : fma(beta, y[row], sums[r]);
        }
    }
}
