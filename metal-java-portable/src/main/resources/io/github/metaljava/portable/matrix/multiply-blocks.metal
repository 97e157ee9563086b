// result = alpha * left * right + beta * result, for a GPU. Blocks.java defines the macros.
//
// A threadgroup computes 64 x 64 elements from strips in threadgroup memory, and each of its threads 4 x 4 of them.
#include <metal_stdlib>
using namespace metal;

struct Steps {
  ulong row, column, matrix;
};

struct Shape {
  Steps left, right, result;
  uint rows, columns, inner;
  float alpha, beta;
};

constant uint SIDE = 64, DEPTH = 16, THREADS = 256;

// A row has one vector to spare, so that a column is spread over the banks.
typedef float4 Strip[DEPTH][SIDE / 4 + 1];

// Neighbouring threads take neighbouring elements, whichever way the matrix lies. What is beyond its edges is 0.
template <class T>
void fill(threadgroup Strip& strip, const device T* first, ulong outer_step, ulong inner_step, uint outer, uint inner,
          uint own) {
  for (uint round = 0; round < SIDE * DEPTH / THREADS; round++) {
    uint i = round * THREADS + own;
    uint k = inner_step == 1 ? i % DEPTH : i / SIDE, place = inner_step == 1 ? i / DEPTH : i % SIDE;
    strip[k][place / 4][place % 4] = k < inner && place < outer ? float(first[place * outer_step + k * inner_step]) : 0.0f;
  }
}

[[max_total_threads_per_threadgroup(THREADS)]]
kernel void multiply(const device LEFT* left [[buffer(0)]],
                     const device RIGHT* right [[buffer(1)]],
                     device RESULT* result [[buffer(2)]],
                     constant Shape& shape [[buffer(3)]],
                     uint3 block [[threadgroup_position_in_grid]],
                     uint own [[thread_index_in_threadgroup]]) {
  threadgroup Strip lefts, rights;
  const uint top = block.y * SIDE, first = block.x * SIDE, down = own / (SIDE / 4), across = own % (SIDE / 4);
  left += block.z * shape.left.matrix + top * shape.left.row;
  right += block.z * shape.right.matrix + first * shape.right.column;

  float4 sums[4] = {};
  for (uint k = 0; k < shape.inner; k += DEPTH) {
    fill(lefts, left + k * shape.left.column, shape.left.row, shape.left.column, shape.rows - top, shape.inner - k, own);
    fill(rights, right + k * shape.right.row, shape.right.column, shape.right.row, shape.columns - first, shape.inner - k, own);
    threadgroup_barrier(mem_flags::mem_threadgroup);
    for (uint i = 0; i < DEPTH; i++) {
      float4 column = lefts[i][down], row = rights[i][across];
      for (uint r = 0; r < 4; r++) sums[r] += column[r] * row;
    }
    threadgroup_barrier(mem_flags::mem_threadgroup);
  }

  result += block.z * shape.result.matrix;
  for (uint r = 0; r < 4; r++) {
    for (uint c = 0; c < 4; c++) {
      uint row = top + 4 * down + r, column = first + 4 * across + c;
      if (row < shape.rows && column < shape.columns) {
        device RESULT& element = result[row * shape.result.row + column * shape.result.column];
        float scaled = shape.alpha * sums[r][c];
        element = RESULT(shape.beta == 0 ? scaled : scaled + shape.beta * float(element));
      }
    }
  }
}
