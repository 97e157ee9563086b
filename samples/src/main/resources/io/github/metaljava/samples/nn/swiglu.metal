#include <metal_stdlib>
using namespace metal;

// output = gate * sigmoid(gate) * up. Where exp overflows, the quotient is zero, as it should be.
kernel void swiglu(device const float* gate [[buffer(0)]],
                   device const float* up   [[buffer(1)]],
                   device float* output     [[buffer(2)]],
                   uint i                   [[thread_position_in_grid]]) {
    const float g = gate[i];
    output[i] = g / (1.0f + exp(-g)) * up[i];
}
