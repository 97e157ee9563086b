// AIR's intrinsics, in terms of the standard library.
//
// Namespace air is the list of those that exist here. A call of air.simd_sum.s.v2i32 becomes air::simd_sum<int2>(...):
// the name loses the parts that are types, and the result's type comes first. Integers are unsigned unless the name
// has the part "s". An intrinsic with no template, or whose arguments do not fit it, is reported as not supported.
#include <metal_stdlib>
using namespace metal;

// What AIR passes, where that is not a number.
namespace forms {
struct Texture {
  ulong handle;
};

// The handle of a parameter, or else Apple's description of a constexpr sampler with the top bit set.
struct Sampler {
  ulong bits;
};

// A thread's two elements of a SIMD-group matrix.
template <class T> struct Tile {
  typedef T Element;
  vec<T, 2> elements;
};

template <class T> struct Shape {
  typedef T Scalar;
  typedef int Ints;
  typedef uint Uints;
};
template <class T, int N> struct Shape<vec<T, N>> {
  typedef T Scalar;
  typedef vec<int, N> Ints;
  typedef vec<uint, N> Uints;
};

template <class T> typename Shape<T>::Uints place(T coordinates) { return typename Shape<T>::Uints(coordinates); }
template <class T> typename Shape<T>::Ints offset(bool given, T by) { return typename Shape<T>::Ints(given ? by : T(0)); }

template <class Mode> Mode address_mode(ulong bits) {
  uint code = bits & 7;
  return code == 1 ? Mode::clamp_to_edge : code == 2 ? Mode::repeat : code == 3 ? Mode::mirrored_repeat
                                                                                : Mode::clamp_to_border;
}

inline sampler sampler_of(Sampler s) {
  ulong bits = s.bits;
  if (bits >> 63 == 0) return __builtin_bit_cast(sampler, bits);
  // clamp_to_zero has no code of its own. It is the border that no border_color has changed.
  uint border = bits >> 56 & 3;
  bool zero = border == 0;
  s_address along_s = zero && (bits & 7) == 0 ? s_address::clamp_to_zero : address_mode<s_address>(bits);
  t_address along_t = zero && (bits >> 3 & 7) == 0 ? t_address::clamp_to_zero : address_mode<t_address>(bits >> 3);
  r_address along_r = zero && (bits >> 6 & 7) == 0 ? r_address::clamp_to_zero : address_mode<r_address>(bits >> 6);
  return sampler(along_s, along_t, along_r,
                 (bits >> 9 & 3) ? mag_filter::linear : mag_filter::nearest,
                 (bits >> 11 & 3) ? min_filter::linear : min_filter::nearest,
                 (bits >> 15 & 1) ? coord::pixel : coord::normalized,
                 lod_clamp(as_type<half>(ushort(bits >> 24)), as_type<half>(ushort(bits >> 40))),
                 zero ? border_color::transparent_black : border == 1 ? border_color::opaque_black
                                                                      : border_color::opaque_white);
}

// Only the sampler that air.get_read_sampler gives leaves a read as it is.
inline void require_plain(Sampler s) {
  if (s.bits != 0) __builtin_trap();
}

inline level detail(float lod) { return level(lod); }
inline level detail(float lod, float least, uint) { return level(fmax(lod, least)); }

template <class T> simdgroup_matrix<T, 8, 8> matrix_of(Tile<T> tile) {
  simdgroup_matrix<T, 8, 8> matrix;
  matrix.thread_elements()[0] = tile.elements[0];
  matrix.thread_elements()[1] = tile.elements[1];
  return matrix;
}
template <class T> Tile<T> tile_of(simdgroup_matrix<T, 8, 8> matrix) {
  return {vec<T, 2>(matrix.thread_elements()[0], matrix.thread_elements()[1])};
}

// From AIR 2.8 on, a matrix in memory has a stride along its columns and one along its rows, and one of the two is 1.
struct Layout {
  ulong stride;
  ulong2 origin;
  bool transposed;
};
inline Layout layout(ulong stride, ulong2 origin, bool transposed) { return {stride, origin, transposed}; }
inline Layout layout(ulong2, ulong2 strides, ulong2 origin) {
  if (strides.x == 1) return {strides.y, origin, false};
  if (strides.y != 1) __builtin_trap();
  return {strides.x, ulong2(origin.y, origin.x), true};
}

// Every order that is stronger than relaxed becomes the strongest.
inline void order(uint given) {
  if (given != 0) atomic_thread_fence(mem_flags::mem_device | mem_flags::mem_threadgroup, memory_order_seq_cst);
}
}

namespace air {
using forms::Sampler;
using forms::Texture;
using forms::Tile;

#define AS(name, function) \
  template <class R, class... A> R name(A... a) { return R(metal::function(a...)); }
#define SAME(name) AS(name, name)

// Maths. Only float has a fast and a precise form.
#define REAL(name) \
  template <class R, class... A> R name(A... a) { \
    if constexpr (is_same_v<typename forms::Shape<R>::Scalar, float>) return metal::precise::name(a...); \
    else return R(metal::name(a...)); \
  } \
  AS(fast_##name, fast::name)

REAL(acos) REAL(acosh) REAL(asin) REAL(asinh) REAL(atan) REAL(atan2) REAL(atanh) REAL(ceil) REAL(copysign) REAL(cos)
REAL(cosh) REAL(cospi) REAL(exp) REAL(exp10) REAL(exp2) REAL(fabs) REAL(fdim) REAL(floor) REAL(fma) REAL(fmax)
REAL(fmax3) REAL(fmedian3) REAL(fmin) REAL(fmin3) REAL(fmod) REAL(fract) REAL(log) REAL(log10) REAL(log2) REAL(pow)
REAL(powr) REAL(rint) REAL(round) REAL(rsqrt) REAL(sin) REAL(sinh) REAL(sinpi) REAL(sqrt) REAL(tan) REAL(tanh)
REAL(tanpi) REAL(trunc)
SAME(nextafter) SAME(mix) SAME(saturate) SAME(sign) SAME(dot) SAME(all) SAME(any)
AS(fast_clamp, clamp) AS(fast_saturate, saturate) AS(fast_mix, mix)

// LLVM's names for some of them.
AS(maxnum, fmax) AS(minnum, fmin) AS(nearbyint, rint) AS(roundeven, rint)

#define WITH_MODE(prefix) \
  template <class R, class E> R prefix##ldexp(R x, E exponent) { \
    return metal::ldexp(x, typename forms::Shape<E>::Ints(exponent)); \
  } \
  template <class R, class T> R prefix##sincos(R x, thread T* cosine) { return metal::sincos(x, *(thread R*)cosine); } \
  template <class R, class T> R prefix##modf(R x, thread T* whole) { return metal::modf(x, *(thread R*)whole); } \
  template <class R, class T> R prefix##frexp(R x, thread T* exponent) { \
    return metal::frexp(x, *(thread typename forms::Shape<R>::Ints*)exponent); \
  } \
  AS(prefix##ilogb, ilogb)

WITH_MODE()
WITH_MODE(fast_)

// The last argument of a routine is the maths mode.
template <class R> R routine_fract(R x, uint) { return metal::fract(x); }
template <class R, class T> R routine_ilogb(T x, uint) { return R(metal::ilogb(x)); }
template <class R, class T, class... Mode> R routine_frexp(R x, thread T* exponent, Mode...) {
  return air::frexp<R>(x, exponent);
}
template <class R, class T, class... Mode> R routine_modf(R x, thread T* whole, Mode...) {
  return air::modf<R>(x, whole);
}

// Integers.
SAME(abs) SAME(clamp) SAME(max) SAME(min) SAME(max3) SAME(min3) SAME(median3) SAME(hadd) SAME(rhadd) SAME(mul24)
SAME(mad24) SAME(popcount) SAME(reverse_bits) SAME(rotate) SAME(extract_bits) SAME(insert_bits)
AS(abs_diff, absdiff) AS(add_sat, addsat) AS(sub_sat, subsat) AS(mad_sat, madsat) AS(mul_hi, mulhi) AS(mad_hi, madhi)

// The flag would leave the result for 0 undefined.
template <class R, class... Flag> R clz(R x, Flag...) { return metal::clz(x); }
template <class R, class... Flag> R ctz(R x, Flag...) { return metal::ctz(x); }

#define PACKING(name, form) \
  template <class R, int N> R pack_##name(vec<float, N> x) { return pack_float_to_##form(x); } \
  template <class R, int N> R pack_##name(vec<half, N> x) { return pack_half_to_##form(x); } \
  template <class R, class T> R unpack_##name(T bits) { \
    if constexpr (is_same_v<typename forms::Shape<R>::Scalar, float>) return unpack_##form##_to_float(bits); \
    else return unpack_##form##_to_half(bits); \
  }

PACKING(unorm4x8, unorm4x8) PACKING(snorm4x8, snorm4x8) PACKING(unorm2x16, unorm2x16) PACKING(snorm2x16, snorm2x16)
PACKING(unorm_rgb10a2, unorm10a2) PACKING(unorm_rgb565, unorm565)

template <class R, int N> R pack_unorm4x8_srgb(vec<float, N> x) { return pack_float_to_srgb_unorm4x8(x); }
template <class R, int N> R pack_unorm4x8_srgb(vec<half, N> x) { return pack_half_to_srgb_unorm4x8(x); }
template <class R, class T> R unpack_unorm4x8_srgb(T bits) {
  if constexpr (is_same_v<R, float4>) return unpack_unorm4x8_srgb_to_float(bits);
  else return unpack_unorm4x8_srgb_to_half(bits);
}

// Barriers. The second argument is the scope, which the name has too.
template <class R, class... Scope> R wg_barrier(uint flags, Scope...) { threadgroup_barrier(mem_flags(flags)); }
template <class R, class... Scope> R simdgroup_barrier(uint flags, Scope...) {
  metal::simdgroup_barrier(mem_flags(flags));
}

// Atomics. After the order come the scope, which the address space has too, and whether the access is volatile.
template <class R> R atomic_fence(uint, uint order, uint) { forms::order(order); }

#define ORDERED(...) \
  forms::order(order); \
  T result = __VA_ARGS__; \
  forms::order(order); \
  return result;
#define UPDATE(space, Space, name, function) \
  template <class R, class T, class... Rest> R atomic_##space##_##name(Space T* object, T value, uint order, Rest...) { \
    if constexpr (is_same_v<R, void>) { \
      atomic_##name##_explicit((Space atomic<T>*)object, value, memory_order_relaxed); \
    } else { \
      ORDERED(function((Space atomic<T>*)object, value, memory_order_relaxed)) \
    } \
  }
#define FETCH(space, Space, name) UPDATE(space, Space, name, atomic_fetch_##name##_explicit)
#define ATOMICS(space, Space) \
  template <class R, class T, class... Rest> R atomic_##space##_load(Space T* object, uint order, Rest...) { \
    ORDERED(atomic_load_explicit((Space atomic<T>*)object, memory_order_relaxed)) \
  } \
  template <class R, class T, class... Rest> R atomic_##space##_store(Space T* object, T value, uint order, Rest...) { \
    forms::order(order); \
    atomic_store_explicit((Space atomic<T>*)object, value, memory_order_relaxed); \
    forms::order(order); \
  } \
  /* It returns the former value, and its caller compares that with the expected one. */ \
  template <class R, class T, class... Rest> \
  R atomic_##space##_cmpxchg_weak(Space T* object, thread T* expected, T value, uint order, Rest...) { \
    ORDERED((atomic_compare_exchange_weak_explicit((Space atomic<T>*)object, expected, value, memory_order_relaxed, \
                                                   memory_order_relaxed), *expected)) \
  } \
  UPDATE(space, Space, xchg, atomic_exchange_explicit) \
  FETCH(space, Space, add) FETCH(space, Space, sub) FETCH(space, Space, min) FETCH(space, Space, max) \
  FETCH(space, Space, and) FETCH(space, Space, or) FETCH(space, Space, xor)

ATOMICS(global, device)
ATOMICS(local, threadgroup)

// SIMD groups and quads.
#define LANES(group) \
  SAME(group##_all) SAME(group##_any) SAME(group##_broadcast) SAME(group##_broadcast_first) SAME(group##_shuffle) \
  SAME(group##_shuffle_down) SAME(group##_shuffle_up) SAME(group##_shuffle_xor) SAME(group##_shuffle_rotate_down) \
  SAME(group##_shuffle_rotate_up) SAME(group##_shuffle_and_fill_down) SAME(group##_shuffle_and_fill_up) \
  SAME(group##_sum) SAME(group##_product) SAME(group##_min) SAME(group##_max) SAME(group##_and) SAME(group##_or) \
  SAME(group##_xor) SAME(group##_prefix_exclusive_sum) SAME(group##_prefix_exclusive_product) \
  SAME(group##_prefix_inclusive_sum) SAME(group##_prefix_inclusive_product) \
  template <class R> R group##_is_first() { return metal::group##_is_first(); } \
  template <class R> R group##_is_helper_thread() { return false; } \
  template <class R> R group##_ballot(bool vote) { return R(group##_vote::vote_t(metal::group##_ballot(vote))); } \
  template <class R> R group##_active_threads_mask() { return air::group##_ballot<R>(true); } \
  template <class R, class T> R group##_vote_all(T bits) { return group##_vote(bits).all(); } \
  template <class R, class T> R group##_vote_any(T bits) { return group##_vote(bits).any(); }

LANES(simd)
LANES(quad)

template <class R> R get_simdgroup_size() { return 32; }

// SIMD-group matrices.
template <class R> R simdgroup_matrix_8x8_init_diag(typename R::Element value) {
  return forms::tile_of(simdgroup_matrix<typename R::Element, 8, 8>(value));
}
template <class R> R simdgroup_matrix_8x8_init_filled(typename R::Element value) {
  return forms::tile_of(make_filled_simdgroup_matrix<typename R::Element, 8, 8>(value));
}
template <class R, class A, class B, class C> R simdgroup_matrix_8x8_multiply_accumulate(Tile<A> a, Tile<B> b, Tile<C> c) {
  simdgroup_matrix<typename R::Element, 8, 8> sum;
  simdgroup_multiply_accumulate(sum, forms::matrix_of(a), forms::matrix_of(b), forms::matrix_of(c));
  return forms::tile_of(sum);
}
template <class R, class Pointer, class... A> R simdgroup_matrix_8x8_load(Pointer source, A... a) {
  forms::Layout layout = forms::layout(a...);
  simdgroup_matrix<typename R::Element, 8, 8> matrix;
  simdgroup_load(matrix, source, layout.stride, layout.origin, layout.transposed);
  return forms::tile_of(matrix);
}
template <class R, class T, class Pointer, class... A> R simdgroup_matrix_8x8_store(Tile<T> tile, Pointer target, A... a) {
  forms::Layout layout = forms::layout(a...);
  simdgroup_store(forms::matrix_of(tile), target, layout.stride, layout.origin, layout.transposed);
}

// Textures. Later versions of AIR append the texture's access, and give a read a sampler and an offset.
template <class R> R get_read_sampler() { return Sampler{0}; }

#define OPEN(kind, Color, how) __builtin_bit_cast(texture##kind<typename forms::Shape<Color>::Scalar, access::how>, t.handle)
#define SIZE(kind, name) \
  template <class R, class... Lod> R name##_texture_##kind(Texture t, Lod... lod) { \
    return R(OPEN(kind, float, sample).name(uint(lod)...)); \
  }
#define TEXTURE(kind) \
  template <class R> R get_null_texture_##kind() { return Texture{0}; } \
  template <class R> R is_null_texture_##kind(Texture t) { return is_null_texture(OPEN(kind, float, sample)); } \
  template <class R> R fence_texture_##kind(Texture t) { OPEN(kind, float, read_write).fence(); } \
  SIZE(kind, get_width) SIZE(kind, get_num_mip_levels)

// The arguments after the kind are an array's layer, as a parameter and as an argument, each with its comma.
#define BARE(...) __VA_ARGS__
#define PLANES(kind, Gradient, Layer, layer) \
  TEXTURE(kind) SIZE(kind, get_height) \
  template <class R, class At, class I, class... Access> \
  R read_texture_##kind(Texture t, At at, BARE Layer I lod, Access...) { \
    return OPEN(kind, R, read).read(forms::place(at), BARE layer uint(lod)); \
  } \
  template <class R, class At, class I, class Access> \
  R read_texture_##kind(Texture t, Sampler s, At at, BARE Layer At offset, I lod, Access) { \
    forms::require_plain(s); \
    return OPEN(kind, R, read).read(forms::place(At(at + offset)), BARE layer uint(lod)); \
  } \
  template <class R, class At, class Color, class I, class... Access> \
  R write_texture_##kind(Texture t, At at, BARE Layer Color color, I lod, Access...) { \
    OPEN(kind, Color, write).write(color, forms::place(at), BARE layer uint(lod)); \
  } \
  template <class R, class At, class By, class... Lod> \
  R sample_texture_##kind(Texture t, Sampler s, At at, BARE Layer bool shifted, By by, bool, Lod... lod) { \
    return OPEN(kind, R, sample) \
        .sample(forms::sampler_of(s), at, BARE layer forms::detail(lod...), forms::offset(shifted, by)); \
  } \
  template <class R, class At, class By, class Access> \
  R sample_texture_##kind##_grad(Texture t, Sampler s, At at, BARE Layer At along_x, At along_y, float least, \
                                 bool shifted, By by, Access) { \
    return OPEN(kind, R, sample).sample(forms::sampler_of(s), at, BARE layer Gradient(along_x, along_y), \
                                        min_lod_clamp(least), forms::offset(shifted, by)); \
  }
#define GATHER(kind, Layer, layer) \
  template <class R, class By, class... Access> \
  R gather_texture_##kind(Texture t, Sampler s, float2 at, BARE Layer bool shifted, By by, uint c, Access...) { \
    return OPEN(kind, R, sample).gather(forms::sampler_of(s), at, BARE layer forms::offset(shifted, by), component(c)); \
  }

PLANES(2d, gradient2d, (), ())
PLANES(2d_array, gradient2d, (uint layer,), (layer,))
PLANES(3d, gradient3d, (), ())
GATHER(2d, (), ())
GATHER(2d_array, (uint layer,), (layer,))
SIZE(2d_array, get_array_size)
SIZE(3d, get_depth)

// In one dimension MSL has neither offsets nor levels.
TEXTURE(1d)
template <class R, class At, class... Rest> R read_texture_1d(Texture t, At at, Rest...) {
  return OPEN(1d, R, read).read(uint(at));
}
template <class R, class At, class... Rest> R read_texture_1d(Texture t, Sampler s, At at, Rest...) {
  forms::require_plain(s);
  return OPEN(1d, R, read).read(uint(at));
}
template <class R, class At, class Color, class... Rest> R write_texture_1d(Texture t, At at, Color color, Rest...) {
  OPEN(1d, Color, write).write(color, uint(at));
}
template <class R, class... Rest> R sample_texture_1d(Texture t, Sampler s, float at, Rest...) {
  return OPEN(1d, R, sample).sample(forms::sampler_of(s), at);
}
}
