#include <metal_stdlib>
using namespace metal;

enum class Mode : uchar { add, scale = 200, negate };
enum Flags { first = 1, second = 2 };

typedef struct {
    half gain;
    packed_float3 offset;
    Mode mode;
    Flags flags;
    ushort2 size;
    long2 range;
    float2x3 matrix;
    short table[2][2];
} step_args;

struct alignas(32) Particle {
    int id;
    alignas(8) float mass;
    Mode mode;
    atomic_uint hits;
    array<half, 2> pair;
};

struct Bits { uint low : 4; uint high : 28; };
struct __attribute__((packed)) Tight { uchar tag; int value; };
struct Job { device const float* from; device float* to; uint count; };
template <typename T, int N> struct Window { T values[N]; };

kernel void read_args(constant step_args& args, device float* out) {
    out[0] = args.gain; out[1] = args.offset[2]; out[2] = uchar(args.mode); out[3] = args.flags;
    out[4] = args.size.y; out[5] = args.range.y; out[6] = args.matrix[1][2]; out[7] = args.table[1][0];
}

kernel void advance(device Particle* particles, uint i [[thread_position_in_grid]]) {
    particles[i].mass += particles[i].id + particles[i].pair[1];
    particles[i].mode = Mode::negate;
    atomic_fetch_add_explicit(&particles[i].hits, 1, memory_order_relaxed);
}

kernel void raw(constant Bits& bits, device const Tight* tight, device const void* memory, device char* out) {
    *(device int*)out = bits.high + tight[1].value + *(device const int*)memory;
}

kernel void work(constant Job& job) {
    for (uint i = 0; i < job.count; i++) job.to[i] = job.from[i];
}

kernel void small(constant float (&weights)[2][2], constant float2 (&points)[2], constant Window<int, 2>& window,
                  constant Mode& mode, constant bool& flag, constant uint* sizes, device float4* out) {
    *out = float4(weights[1][0] + points[1].y, window.values[1], uchar(mode) + flag, sizes[1]);
}
