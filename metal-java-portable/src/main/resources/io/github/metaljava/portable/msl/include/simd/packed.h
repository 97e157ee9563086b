// The host has no packed vector of three.
#pragma once
#ifndef __METAL_PRECOMPILING__

#define __SIMD_PACKED(name) \
  typedef ::packed_##name simd_packed_##name; \
  namespace simd { namespace packed { typedef ::packed_##name name; } }
#define __SIMD_PACKS(scalar) __SIMD_PACKED(scalar##2) __SIMD_PACKED(scalar##4)

__SIMD_PACKS(char) __SIMD_PACKS(uchar) __SIMD_PACKS(short) __SIMD_PACKS(ushort) __SIMD_PACKS(int)
__SIMD_PACKS(uint) __SIMD_PACKS(long) __SIMD_PACKS(ulong) __SIMD_PACKS(half) __SIMD_PACKS(float)

#endif
