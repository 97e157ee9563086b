#include <metal_stdlib>
using namespace metal;

// Starts a token's vector as a copy of its row of the embeddings.
kernel void embed(device const float* row [[buffer(0)]],
                  device float* x         [[buffer(1)]],
                  uint i                  [[thread_position_in_grid]]) {
    x[i] = row[i];
}
