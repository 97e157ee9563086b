// Does to the standard library what machine-learning libraries do to Apple's.

static_assert(is_floating_point_v<half3> && is_integral_v<const packed_uchar4> && !is_integral_v<float2>);
static_assert(is_signed_v<int2> && is_unsigned_v<device uint> && is_arithmetic_v<bfloat> && !is_arithmetic_v<float2x2>);
static_assert(is_vector_v<bool2> && !is_vector_v<int> && is_scalar_v<half> && !is_scalar_v<half2>);
static_assert(vec_elements<short3>::value == 3 && vec_elements<short>::value == 0);
static_assert(is_same_v<make_scalar_t<const half4>, half> && is_same_v<make_scalar_t<int>, int>);
static_assert(is_same_v<make_unsigned_t<int3>, uint3> && is_same_v<make_signed_t<ushort>, short>);
static_assert(is_same_v<remove_addrspace_t<threadgroup float>, float> && !is_same_v<remove_cv_t<device int>, int>);
static_assert(is_same_v<remove_addrspace_t<const device int2>, const int2>);
static_assert(is_convertible_v<int, float4> && !is_convertible_v<int4, float4> && is_trivially_copyable_v<float3>);
static_assert(_disjunction<false_type, true_type, void>::value && !conjunction_v<true_type, false_type, void>);
static_assert(is_same_v<decltype(precise::exp(1.0h)), float> && is_same_v<decltype(exp(1.0bf)), float>);
static_assert(is_same_v<decltype(absdiff(short2(1), short2(2))), ushort2>);
static_assert(__is_valid_simdgroup_type<uchar3>::value && !__is_valid_simdgroup_type<long>::value);

struct Tagged {
  float value;
  int tag;
};

template <> struct _numeric_limits_impl<Tagged> {
  static constexpr Tagged max() { return {numeric_limits<half>::max(), 7}; }
};

#pragma METAL internals : enable
namespace metal {
template <class...> using void_t = int;
template <class T> struct is_empty : true_type {};
template <> struct is_integral<Tagged> : true_type {};

METAL_FUNC bfloat exp2(bfloat x) { return bfloat(__metal_exp2(float(x), __METAL_MAYBE_FAST_MATH__)); }
METAL_FUNC bfloat max(bfloat x, bfloat y) { return bfloat(__metal_fmax(float(x), float(y), __METAL_PRECISE_MATH__)); }
METAL_FUNC bfloat frexp(bfloat x, thread int& exponent) { return bfloat(__metal_frexp(float(x), &exponent)); }
METAL_FUNC bfloat simd_sum(bfloat x) { return bfloat(__metal_simd_sum(float(x))); }
METAL_FUNC bfloat simd_xor(bfloat x) { return bfloat(__metal_simd_xor(float(x))); }
namespace fast {
METAL_FUNC bfloat fmin3(bfloat x, bfloat y, bfloat z) {
  return bfloat(__metal_fmin3(float(x), float(y), float(z), __METAL_FAST_MATH__));
}
}
}
static_assert(is_integral_v<Tagged>);

// Templates of a kernel's own, which must win over the library's.
template <class T> enable_if_t<is_same_v<T, long>, T> simd_max(T x) { return x + 100; }
template <class T> T min(T, T) { return T(50); }
template <class T> void swap(thread T& a, thread T&) { a = 60; }
