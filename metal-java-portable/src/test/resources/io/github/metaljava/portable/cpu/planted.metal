// Kernels with one bug each. With FIXED defined, each is its own correct twin. A comment such as "fault: name" stands
// on the line that the report must name, and "other: name" on the line of the second thread or of the call.
#include <metal_stdlib>
using namespace metal;

#ifdef FIXED
#define BUG(wrong, right) right
#else
#define BUG(wrong, right) wrong
#endif

// Two groups of 64 threads. Both buffers have n = 128 elements, and in[i] is 3 * i + 1.
#define KERNEL(name) \
  kernel void name(device int* out, const device int* in, constant uint& n, threadgroup int* scratch, \
                   uint i [[thread_position_in_grid]], uint t [[thread_position_in_threadgroup]], \
                   uint lane [[thread_index_in_simdgroup]])
#define BARRIER threadgroup_barrier(mem_flags::mem_threadgroup)

KERNEL(stencil) {
  int right = BUG(i < n, i + 1 < n) ? in[i + 1] : 0;  // fault: stencil
  out[i] = in[i] + right;
}

KERNEL(read_before_guard) {
  int ahead = in[BUG(i + 8, min(i + 8, n - 1))];  // fault: read_before_guard
  if (i + 8 < n) out[i] = ahead;
}

KERNEL(unused_read) {
  int spare = in[BUG(n, 0)];  // fault: unused_read
  out[i] = in[i];
}

void add_to(device int& total, int amount) {
  total += amount;  // fault: reference
}
KERNEL(reference) {
  add_to(out[BUG(int(i) - 1, i)], 5);  // other: reference
}

struct Pair { int first, second; };
KERNEL(struct_copy) {
  if (BUG(i <= n / 2, i < n / 2)) ((device Pair*)out)[i] = Pair{1, 2};  // fault: struct_copy
}

KERNEL(device_atomic) {
  atomic_fetch_add_explicit((device atomic_int*)out + BUG(in[i], in[i] % n), 1, memory_order_relaxed);  // fault: device_atomic
}

constant int weights[] = {1, 4, 6, 4, 1};
KERNEL(constant_index) {
  out[i] = weights[i % 5] + weights[BUG(5, 4)];  // fault: constant_index
}

KERNEL(constant_parameter) {
  out[i] = (&n)[BUG(1, 0)];  // fault: constant_parameter
}

KERNEL(unrolled_local) {
  int squares[4];
  for (int k = 0; BUG(k <= 4, k < 4); k++) squares[k] = k * k;  // fault: unrolled_local
  out[i] = squares[3] + squares[2];
}

KERNEL(local_constant_index) {
  int pair[2] = {in[i], 7};
  out[i] = pair[BUG(2, 1)];  // fault: local_constant_index
}

KERNEL(walking_pointer) {
  int row[3] = {1, 2, in[i]};
  int sum = 0;
  for (thread int* p = row; BUG(p <= row + 3, p < row + 3); p++) sum += *p;  // fault: walking_pointer
  out[i] = sum;
}

KERNEL(captured_array) {
  int digits[3] = {4, 5, 6};
  auto digit = [&](uint k) { return digits[k]; };  // fault: captured_array
  out[i] = digit(BUG(i, i % 3));  // other: captured_array
}

struct Record { int values[3]; int count; };
KERNEL(next_member) {
  out[i] = ((const device Record*)in)[1].values[i % BUG(4, 3)];  // fault: next_member
}

KERNEL(vector_subscript) {
  int3 v = int3(7, 8, 9);
  out[i] = v[i % BUG(4, 3)];  // fault: vector_subscript
}

KERNEL(library_array) {
  array<int, 4> rows[2] = {{1, 2, 3, 4}, {5, 6, 7, 8}};
  out[i] = rows[0][i % BUG(5, 4)];  // fault: library_array
}

KERNEL(tile_overrun) {
  threadgroup int tile[BUG(64, 65)];
  tile[t + 1] = in[i];  // fault: tile_overrun
  BARRIER;
  out[i] = t > 0 ? tile[t] : 0;
}

KERNEL(scratch_overrun) {
  scratch[BUG(i, t)] = in[i];  // fault: scratch_overrun
  BARRIER;
  out[i] = scratch[63 - t];
}

KERNEL(matrix_load) {
  simdgroup_float8x8 block;
  simdgroup_load(block, (const device float*)in, BUG(18, 8));  // fault: matrix_load
  if (i < 32) simdgroup_store(block, (device float*)out);
}

KERNEL(const_cast_away) {
  ((device int*)BUG(in, out))[i] = in[i] + 1;  // fault: const_cast_away
}

KERNEL(constant_cast_away) {
  *(device int*)BUG((ulong)&weights[1], (ulong)(out + i)) = 9;  // fault: constant_cast_away
}

KERNEL(barrier_in_branch) {
  scratch[t] = in[i];
  if (BUG(t < 32, n > 0))
    BARRIER;  // fault: barrier_in_branch
  out[i] = scratch[t ^ 1];
  BARRIER;  // other: barrier_in_branch
}

KERNEL(barrier_in_loop) {
  int rounds = 0;
  for (uint k = BUG(t, 0); k < 100; k += 64, rounds++)
    BARRIER;  // fault: barrier_in_loop
  BARRIER;  // other: barrier_in_loop
  out[i] = rounds;
}

void synchronise() { BARRIER; }  // fault: barrier_in_function
KERNEL(barrier_in_function) {
  if (BUG(t == 5, n == 5)) synchronise();  // other: barrier_in_function
  else synchronise();
  out[i] = 1;
}

KERNEL(missing_barrier) {
  threadgroup int tile[64];
  tile[t] = in[i];  // fault: missing_barrier
  BUG(, BARRIER);
  out[i] = tile[63 - t];  // other: missing_barrier
}

KERNEL(tile_reused) {
  int sum = 0;
  for (int round = 0; round < 2; round++) {
    scratch[t] = in[i] + round;  // other: tile_reused
    BARRIER;
    sum += scratch[(t + 32) % 64];  // fault: tile_reused
    BUG(, BARRIER);
  }
  out[i] = sum;
}

KERNEL(two_writers) {
  threadgroup int chosen;
  if (BUG(lane == 0, t == 0)) chosen = in[i];  // fault: two_writers
  BARRIER;
  out[i] = chosen;
}

KERNEL(simd_barrier_too_weak) {
  scratch[t] = in[i];  // fault: simd_barrier_too_weak
  simdgroup_barrier(mem_flags::mem_threadgroup);
  out[i] = scratch[t ^ BUG(32, 16)];  // other: simd_barrier_too_weak
}

KERNEL(plain_among_atomics) {
  threadgroup atomic_int count;
  if (t == 0) *(threadgroup int*)&count = 0;  // other: plain_among_atomics
  BUG(, BARRIER);
  atomic_fetch_add_explicit(&count, 1, memory_order_relaxed);  // fault: plain_among_atomics
  BARRIER;
  out[i] = atomic_load_explicit(&count, memory_order_relaxed);
}

// The first group writes what the second one forgets to.
KERNEL(left_by_another_group) {
  if (BUG(i < 66, true)) scratch[t] = in[i];
  BARRIER;
  out[i] = scratch[t / 2];  // fault: left_by_another_group
}

KERNEL(bins_not_cleared) {
  threadgroup atomic_int bins[4];
  if (t < BUG(3, 4)) atomic_store_explicit(&bins[t], 0, memory_order_relaxed);
  BARRIER;
  atomic_fetch_add_explicit(&bins[t % 4], 1, memory_order_relaxed);
  BARRIER;
  out[i] = atomic_load_explicit(&bins[t % 4], memory_order_relaxed);  // fault: bins_not_cleared
}

KERNEL(unsigned_countdown) {
  int sum = 0;
  for (BUG(uint, int) k = 3; k >= 0; k--) sum += in[k % 4];  // fault: unsigned_countdown
  out[i] = sum;
}
