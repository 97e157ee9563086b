#include <metal_stdlib>
using namespace metal;

constant int TILE_SIZE [[function_constant(0)]];
constant bool has_bias [[function_constant(1)]];
constant half2 scale [[function_constant(7)]];

kernel void tiled(device int* out) { out[0] = TILE_SIZE; }

kernel void biased(device const float* bias [[function_constant(has_bias)]], device float* out) {
    out[0] = (has_bias ? bias[0] : 0) + (is_function_constant_defined(scale) ? scale.y : 0);
}

kernel void plain(device int* out) { out[0] = 5; }
