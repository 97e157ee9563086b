// The core of a matrix product in float arithmetic, for any source of elements. A threadgroup of SIDE x SIDE threads
// computes one square tile of the result, and each thread 8 x 8 sums in registers: 64 multiplications for every four
// loads from threadgroup memory. The host defines SIDE, as 16, 8 or 4.
#pragma once
#include <metal_stdlib>
using namespace metal;

constant constexpr uint THREADS = SIDE * SIDE;
constant constexpr uint TILE = 8 * SIDE;
// A panel is the DEPTH x TILE elements of an operand that one round needs.
constant constexpr uint DEPTH = 8;
constant constexpr uint SHARE = DEPTH * TILE / THREADS;
// In float4. The spare one spreads a panel's columns over the memory banks.
constant constexpr uint PITCH = TILE / 4 + 1;
constant constexpr uint PANEL = DEPTH * PITCH;
// Two panels of each operand: the threads fill one pair while they multiply the other.
constant constexpr uint TILE_SCRATCH = 4 * PANEL;

// A stored matrix as an operand. Its lines are the rows of a left operand, or the columns of a right one, and
// ALONG_DEPTH says that the elements of a line are neighbours in memory.
template <typename T, bool ALONG_DEPTH> struct Stored {
    device const T* elements;
    uint lines;
    uint depth;

    static bool alongDepth() { return ALONG_DEPTH; }

    float at(uint line, uint k) const {
        return float(ALONG_DEPTH ? elements[ulong(line) * depth + k] : elements[ulong(k) * lines + line]);
    }
};

// The line (x) and depth (y) in a panel of a thread's i-th element. Neighbouring threads read neighbouring addresses.
template <typename Operand> uint2 placeOf(uint index, uint i) {
    const uint n = index % THREADS + i * THREADS;
    return Operand::alongDepth() ? uint2(n / DEPTH, n % DEPTH) : uint2(n % TILE, n / TILE);
}

// Lines beyond the operand repeat its last one, and their sums are dropped. Beyond its depth there are zeros.
template <typename Operand> void fetch(thread float* share, Operand operand, uint firstLine, uint start, uint index) {
#pragma unroll
    for (uint i = 0; i < SHARE; i++) {
        const uint2 place = placeOf<Operand>(index, i);
        const uint line = min(firstLine + place.x, operand.lines - 1);
        share[i] = start + place.y < operand.depth ? operand.at(line, start + place.y) : 0.0f;
    }
}

template <typename Operand> void stage(threadgroup float4* panel, thread const float* share, uint index) {
    threadgroup float* elements = reinterpret_cast<threadgroup float*>(panel);
#pragma unroll
    for (uint i = 0; i < SHARE; i++) {
        const uint2 place = placeOf<Operand>(index, i);
        elements[place.y * 4 * PITCH + place.x] = share[i];
    }
}

// A thread's eight lines are two runs of four, half a tile apart, so that neighbouring threads load neighbouring float4.
inline uint lineOf(uint position, uint i) {
    return i / 4 * (TILE / 2) + 4 * position + i % 4;
}

// An operand has lines, depth, alongDepth() and at(line, k), as Stored does. The output has store(row, column, sum).
template <typename Left, typename Right, typename Output>
void multiplyTile(Left a, Right b, Output output, threadgroup float4* scratch, uint2 tile, uint index) {
    const uint firstRow = tile.y * TILE;
    const uint firstColumn = tile.x * TILE;
    const uint across = index % SIDE;
    const uint down = index / SIDE;

    float4 sums[8][2];
#pragma unroll
    for (uint i = 0; i < 8; i++) {
        sums[i][0] = 0.0f;
        sums[i][1] = 0.0f;
    }

    float shareA[SHARE];
    float shareB[SHARE];
    fetch(shareA, a, firstRow, 0, index);
    fetch(shareB, b, firstColumn, 0, index);
    for (uint start = 0; start < a.depth; start += DEPTH) {
        threadgroup float4* panelA = scratch + start / DEPTH % 2 * 2 * PANEL;
        threadgroup float4* panelB = panelA + PANEL;
        stage<Left>(panelA, shareA, index);
        stage<Right>(panelB, shareB, index);
        // One barrier is enough: no thread can overwrite this pair before all have passed the next round's.
        threadgroup_barrier(mem_flags::mem_threadgroup);

        // The next round's loads travel while this one multiplies.
        fetch(shareA, a, firstRow, start + DEPTH, index);
        fetch(shareB, b, firstColumn, start + DEPTH, index);
#pragma unroll
        for (uint k = 0; k < DEPTH; k++) {
            const float4 left[2] = {panelA[k * PITCH + down], panelA[k * PITCH + SIDE + down]};
            const float4 right[2] = {panelB[k * PITCH + across], panelB[k * PITCH + SIDE + across]};
#pragma unroll
            for (uint i = 0; i < 8; i++) {
                const float4 factor = float4(left[i / 4][i % 4]);
                sums[i][0] = fma(factor, right[0], sums[i][0]);
                sums[i][1] = fma(factor, right[1], sums[i][1]);
            }
        }
    }

#pragma unroll
    for (uint i = 0; i < 8; i++) {
        const uint row = firstRow + lineOf(down, i);
#pragma unroll
        for (uint j = 0; j < 8; j++) {
            const uint column = firstColumn + lineOf(across, j);
            if (row < a.lines && column < b.lines) {
                output.store(row, column, sums[i][j / 4][j % 4]);
            }
        }
    }
}
