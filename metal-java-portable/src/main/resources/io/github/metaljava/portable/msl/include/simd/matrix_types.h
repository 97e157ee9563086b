#pragma once
#include <metal_matrix>
#include <simd/vector_types.h>
#ifndef __METAL_PRECOMPILING__

#define __SIMD_MATRIX(name) \
  typedef ::metal::name simd_##name, matrix_##name; \
  namespace simd { using ::metal::name; }
#define __SIMD_MATRICES(prefix) __SIMD_MATRIX(prefix##x2) __SIMD_MATRIX(prefix##x3) __SIMD_MATRIX(prefix##x4)

__SIMD_MATRICES(half2) __SIMD_MATRICES(half3) __SIMD_MATRICES(half4)
__SIMD_MATRICES(float2) __SIMD_MATRICES(float3) __SIMD_MATRICES(float4)

#endif
