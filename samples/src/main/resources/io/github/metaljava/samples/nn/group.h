// Sums and maxima over a whole threadgroup, for any SIMD width, and for GPUs whose SIMD reductions cannot be trusted.
// The host defines SIMD_REDUCTIONS as 0 or 1, and PARTIALS. RowGroups.java picks group sizes that suit them.
#pragma once
#include <metal_stdlib>
using namespace metal;

// A thread's place in a one-dimensional threadgroup, whose size is a power of two.
struct Group {
    uint index;
    uint size;
#if SIMD_REDUCTIONS
    uint lane;
    uint simdIndex;
    uint simdCount;
#endif
};

// A kernel ends its parameters with the first of these, and makes its Group with the second.
#if SIMD_REDUCTIONS
#define GROUP_PARAMETERS                                 \
    uint threadIndex [[thread_index_in_threadgroup]],    \
    uint threadCount [[threads_per_threadgroup]],        \
    uint lane        [[thread_index_in_simdgroup]],      \
    uint simdIndex   [[simdgroup_index_in_threadgroup]], \
    uint simdCount   [[simdgroups_per_threadgroup]]
#define THIS_GROUP {threadIndex, threadCount, lane, simdIndex, simdCount}
#else
#define GROUP_PARAMETERS                                 \
    uint threadIndex [[thread_index_in_threadgroup]],    \
    uint threadCount [[threads_per_threadgroup]]
#define THIS_GROUP {threadIndex, threadCount}
#endif

template <typename T> struct Sum {
    static T identity() { return T(0.0f); }
    static T of(T a, T b) { return a + b; }
#if SIMD_REDUCTIONS
    static T ofLanes(T value) { return simd_sum(value); }
#endif
};

template <typename T> struct Largest {
    static T identity() { return T(-INFINITY); }
    static T of(T a, T b) { return max(a, b); }
#if SIMD_REDUCTIONS
    static T ofLanes(T value) { return simd_max(value); }
#endif
};

// Every thread of the group must call this, and every one gets the result. The PARTIALS elements of scratch space are
// free again when it returns.
template <typename Operation, typename T> T reduce(Group group, T value, threadgroup T* partials) {
#if SIMD_REDUCTIONS
    value = Operation::ofLanes(value);
    if (group.simdCount == 1) {
        return value;
    }
    if (group.lane == 0) {
        partials[group.simdIndex] = value;
    }
    threadgroup_barrier(mem_flags::mem_threadgroup);
    // There are no more SIMD groups than lanes, so each SIMD group can finish the job by itself.
    value = Operation::identity();
    if (group.lane < group.simdCount) {
        value = partials[group.lane];
    }
    value = Operation::ofLanes(value);
#else
    partials[group.index] = value;
    threadgroup_barrier(mem_flags::mem_threadgroup);
    for (uint distance = group.size / 2; distance > 0; distance /= 2) {
        if (group.index < distance) {
            value = Operation::of(value, partials[group.index + distance]);
            partials[group.index] = value;
        }
        threadgroup_barrier(mem_flags::mem_threadgroup);
    }
    value = partials[0];
#endif
    threadgroup_barrier(mem_flags::mem_threadgroup);
    return value;
}

template <typename T> T groupSum(Group group, T value, threadgroup T* partials) {
    return reduce<Sum<T>>(group, value, partials);
}

template <typename T> T groupMax(Group group, T value, threadgroup T* partials) {
    return reduce<Largest<T>>(group, value, partials);
}
