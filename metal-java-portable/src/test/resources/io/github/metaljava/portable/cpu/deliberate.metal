// What production kernels do on purpose, and no level of checks may report.
#include <metal_stdlib>
using namespace metal;

struct Unsized { int count; int items[1]; };
struct Block { int scales[2]; int quants[6]; };
struct Padded { char tag; int value; };

// One group of 64 threads, each with eight results. in[i] is 3 * i + 1.
kernel void deliberate(device int* results, const device int* in, const device int* unbound, constant uint& n,
                       uint t [[thread_position_in_threadgroup]], uint lane [[thread_index_in_simdgroup]]) {
  threadgroup int tile[8][8], sums[32], flag, early;
  threadgroup Padded padded[64];
  device int* out = results + 8 * t;

  // An array of unknown length, a pointer that leaves its member, a guarded read, and a read of what need not be bound.
  out[0] = ((const device Unsized*)in)->items[t];
  const device int* scales = ((const device Block*)in)->scales;
  out[1] = scales[t % 8] + (t + 60 < n ? in[t + 60] : 0);
  int ignored = unbound[t];

  // An index that runs on through the rows, and lanes that a SIMD operation orders.
  tile[0][t] = in[t];
  int sum = simd_sum(in[t]);
  out[2] = tile[0][t ^ 1];

  // Many writers of one value, and a read that an optimiser would hoist above its condition.
  sums[t / 32] = sum;
  flag = 1;
  if (t == 63) early = 5;
  out[3] = t == 63 ? early : 0;
  padded[t].tag = 1;
  padded[t].value = t;
  threadgroup_barrier(mem_flags::mem_none);

  // Reads of what nothing wrote, which are thrown away or are only padding.
  int slot = sums[lane];
  out[4] = simd_sum(select(0, slot, lane < 2));
  Padded copy = padded[63 - t];
  out[5] = copy.tag + copy.value + flag;

  // Threads that have returned hold up no barrier.
  if (t % 2) return;
  threadgroup_barrier(mem_flags::mem_threadgroup);
  tile[0][t] = -int(t);
  threadgroup_barrier(mem_flags::mem_threadgroup);
  out[6] = tile[0][62 - t];
}
