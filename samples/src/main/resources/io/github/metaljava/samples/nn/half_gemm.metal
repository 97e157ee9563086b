// A product of half matrices on the GPU's matrix units, summed as float. A threadgroup computes a square tile of the
// result, and each of its SIMD groups a part of that, as 8 x 8 matrices in registers.
// The host defines TILE, THREADS, and TRANSPOSE_A and TRANSPOSE_B as 0 or 1.
#include "product.h"
#include <metal_simdgroup_matrix>

// How the SIMD groups are arranged in the tile, and how many 8 x 8 matrices each has.
constant constexpr uint GROUPS_DOWN = 2;
constant constexpr uint GROUPS_ACROSS = 2;
constant constexpr uint DOWN = TILE / GROUPS_DOWN / 8;
constant constexpr uint ACROSS = TILE / GROUPS_ACROSS / 8;

// A panel is the TILE x DEPTH elements of an operand that one round needs. Each thread fetches SHARE quads of it.
constant constexpr uint DEPTH = 32;
constant constexpr uint SHARE = TILE * DEPTH / 4 / THREADS;
// Spare elements after each row of a panel spread its columns over the memory banks.
constant constexpr uint SPARE = 8;
constant constexpr uint PANEL_QUADS = TILE * (DEPTH + SPARE) / 4;

// A stored matrix. Its panels keep their orientation, and are WIDTH elements wide: DEPTH or TILE.
template <uint WIDTH> struct Operand {
    device const half* elements;
    uint rows;
    uint columns;

    // The column (x) and row (y) in a panel of a thread's i-th quad.
    static uint2 placeOf(uint index, uint i) {
        const uint n = index % THREADS + i * THREADS;
        return uint2(n % (WIDTH / 4) * 4, n / (WIDTH / 4));
    }

    half at(uint row, uint column) const {
        return row < rows && column < columns ? elements[ulong(row) * columns + column] : half(0.0f);
    }

    // Zeros beyond the edges let a matrix of any size be treated as whole panels.
    void fetch(thread half4* share, uint2 corner, uint index) const {
        if (corner.x + WIDTH <= columns && corner.y + TILE * DEPTH / WIDTH <= rows) {
#pragma unroll
            for (uint i = 0; i < SHARE; i++) {
                const uint2 place = corner + placeOf(index, i);
                device const half* first = elements + (ulong(place.y) * columns + place.x);
                const packed_half4 quad = *reinterpret_cast<device const packed_half4*>(first);
                share[i] = half4(quad);
            }
        } else {
#pragma unroll
            for (uint i = 0; i < SHARE; i++) {
                const uint2 place = corner + placeOf(index, i);
                share[i] = half4(at(place.y, place.x), at(place.y, place.x + 1),
                                 at(place.y, place.x + 2), at(place.y, place.x + 3));
            }
        }
    }

    void stage(threadgroup half4* panel, thread const half4* share, uint index) const {
#pragma unroll
        for (uint i = 0; i < SHARE; i++) {
            const uint2 place = placeOf(index, i);
            panel[(place.y * (WIDTH + SPARE) + place.x) / 4] = share[i];
        }
    }

    simdgroup_half8x8 load(threadgroup const half4* panel, uint2 place, bool transposed) const {
        threadgroup const half* first = reinterpret_cast<threadgroup const half*>(panel);
        simdgroup_half8x8 matrix;
        simdgroup_load(matrix, first + (place.y * (WIDTH + SPARE) + place.x), WIDTH + SPARE, ulong2(0), transposed);
        return matrix;
    }
};

// From a row and column of an operand to the column (x) and row (y) where it is stored.
inline uint2 stored(uint row, uint column, bool transposed) {
    return transposed ? uint2(row, column) : uint2(column, row);
}

[[max_total_threads_per_threadgroup(THREADS)]]
kernel void gemm(device const half* a      [[buffer(0)]],
                 device const half* b      [[buffer(1)]],
                 device half* c            [[buffer(2)]],
                 constant Product& product [[buffer(3)]],
                 uint2 tile                [[threadgroup_position_in_grid]],
                 uint index                [[thread_index_in_threadgroup]],
                 uint simdIndex            [[simdgroup_index_in_threadgroup]],
                 uint lane                 [[thread_index_in_simdgroup]],
                 uint simdWidth            [[threads_per_simdgroup]]) {
    threadgroup half4 panelA[PANEL_QUADS];
    threadgroup half4 panelB[PANEL_QUADS];
    threadgroup float strips[GROUPS_DOWN * GROUPS_ACROSS][8 * 8 * ACROSS];

    const uint rows = product.rows;
    const uint columns = product.columns;
    const uint depth = product.depth;
    const uint2 sizeA = stored(rows, depth, TRANSPOSE_A);
    const uint2 sizeB = stored(depth, columns, TRANSPOSE_B);
    const Operand<TRANSPOSE_A ? TILE : DEPTH> left = {a, sizeA.y, sizeA.x};
    const Operand<TRANSPOSE_B ? DEPTH : TILE> right = {b, sizeB.y, sizeB.x};
    const uint firstRow = tile.y * TILE;
    const uint firstColumn = tile.x * TILE;
    const uint ownRow = simdIndex / GROUPS_ACROSS * 8 * DOWN;
    const uint ownColumn = simdIndex % GROUPS_ACROSS * 8 * ACROSS;

    simdgroup_float8x8 sums[DOWN][ACROSS];
#pragma unroll
    for (uint i = 0; i < DOWN * ACROSS; i++) {
        sums[i / ACROSS][i % ACROSS] = make_filled_simdgroup_matrix<float, 8, 8>(0.0f);
    }

    half4 shareA[SHARE];
    half4 shareB[SHARE];
    left.fetch(shareA, stored(firstRow, 0, TRANSPOSE_A), index);
    right.fetch(shareB, stored(0, firstColumn, TRANSPOSE_B), index);
    for (uint start = 0; start < depth; start += DEPTH) {
        left.stage(panelA, shareA, index);
        right.stage(panelB, shareB, index);
        threadgroup_barrier(mem_flags::mem_threadgroup); // The panels are complete.

        // The next round's loads travel while this one multiplies.
        left.fetch(shareA, stored(firstRow, start + DEPTH, TRANSPOSE_A), index);
        right.fetch(shareB, stored(start + DEPTH, firstColumn, TRANSPOSE_B), index);
        for (uint k = 0; k < DEPTH; k += 8) {
            simdgroup_half8x8 fromB[ACROSS];
#pragma unroll
            for (uint j = 0; j < ACROSS; j++) {
                fromB[j] = right.load(panelB, stored(k, ownColumn + 8 * j, TRANSPOSE_B), TRANSPOSE_B);
            }
#pragma unroll
            for (uint i = 0; i < DOWN; i++) {
                const simdgroup_half8x8 fromA = left.load(panelA, stored(ownRow + 8 * i, k, TRANSPOSE_A), TRANSPOSE_A);
#pragma unroll
                for (uint j = 0; j < ACROSS; j++) {
                    simdgroup_multiply_accumulate(sums[i][j], fromA, fromB[j], sums[i][j]);
                }
            }
        }
        threadgroup_barrier(mem_flags::mem_threadgroup); // The panels may be overwritten.
    }

    // MSL does not say which lane holds which element, so the sums pass through threadgroup memory, eight rows at a time.
    const Result<half> result = {c, columns, product.alpha, product.beta};
    threadgroup float* strip = strips[simdIndex];
#pragma unroll
    for (uint i = 0; i < DOWN; i++) {
#pragma unroll
        for (uint j = 0; j < ACROSS; j++) {
            simdgroup_store(sums[i][j], strip + 8 * j, 8 * ACROSS);
        }
        simdgroup_barrier(mem_flags::mem_threadgroup);
        for (uint n = lane; n < 8 * 8 * ACROSS; n += simdWidth) {
            const uint row = firstRow + ownRow + 8 * i + n / (8 * ACROSS);
            const uint column = firstColumn + ownColumn + n % (8 * ACROSS);
            if (row < rows && column < columns) {
                result.store(row, column, strip[n]);
            }
        }
        simdgroup_barrier(mem_flags::mem_threadgroup);
    }
}
