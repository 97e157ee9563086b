#pragma once
#ifndef __METAL_PRECOMPILING__

#define __SIMD_VECTOR(name) \
  typedef ::name simd_##name; \
  namespace simd { using ::name; }
#define __SIMD_VECTORS(scalar) \
  typedef scalar simd_##scalar##1; \
  __SIMD_VECTOR(scalar##2) __SIMD_VECTOR(scalar##3) __SIMD_VECTOR(scalar##4)

typedef bool simd_bool;
__SIMD_VECTORS(char) __SIMD_VECTORS(uchar) __SIMD_VECTORS(short) __SIMD_VECTORS(ushort) __SIMD_VECTORS(int)
__SIMD_VECTORS(uint) __SIMD_VECTORS(long) __SIMD_VECTORS(ulong) __SIMD_VECTORS(half) __SIMD_VECTORS(float)

#endif
