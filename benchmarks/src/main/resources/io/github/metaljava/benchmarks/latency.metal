// SALT is a new number in each round, so that no stage of the compiler has seen its input before.
#include <metal_stdlib>
using namespace metal;

template <int Step>
kernel void offset(device int* x, uint i [[thread_position_in_grid]]) {
    x[i] = max(x[i], 0) * Step + SALT;
}

template [[host_name("elementwise")]] kernel void offset<1>(device int*, uint);

kernel void reduction(device int* x, uint i [[thread_position_in_threadgroup]], uint n [[threads_per_threadgroup]]) {
    threadgroup int partial[64];
    partial[i] = x[i];
    for (uint reach = n / 2; reach > 0; reach /= 2) {
        threadgroup_barrier(mem_flags::mem_threadgroup);
        if (i < reach) {
            partial[i] += partial[i + reach];
        }
    }
    if (i == 0) {
        x[0] = partial[0] + SALT;
    }
}

#if CROWDED
#define OTHER(n) template [[host_name("other_" #n)]] kernel void offset<n>(device int*, uint);
#define TEN(n) OTHER(n##0) OTHER(n##1) OTHER(n##2) OTHER(n##3) OTHER(n##4) \
               OTHER(n##5) OTHER(n##6) OTHER(n##7) OTHER(n##8) OTHER(n##9)
TEN(1) TEN(2) TEN(3) TEN(4) TEN(5) TEN(6) TEN(7) TEN(8) TEN(9) TEN(10)
#endif
