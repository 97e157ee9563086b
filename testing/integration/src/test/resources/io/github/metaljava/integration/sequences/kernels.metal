#include <metal_stdlib>
using namespace metal;

// Kernel.java describes each of these, and computes the same.

#define POSITION uint3 id [[thread_position_in_grid]], uint3 size [[threads_per_grid]]
#define FLAT ((id.z * size.y + id.y) * size.x + id.x)

struct Item {
    int id;
    float weight;
    long tag;
};

constant uchar VALUE [[function_constant(0)]];

kernel void add(device uint* y [[buffer(0)]], const device uint* x [[buffer(1)]], constant int& k [[buffer(2)]],
                POSITION) {
    y[FLAT] += x[FLAT] * uint(k);
}

kernel void splat(const device float& value [[buffer(30)]], device float4* vectors [[buffer(0)]],
                  device int* spare [[buffer(3)]], POSITION) {
    vectors[FLAT] = float4(value);
}

kernel void stamp(device Item* items [[buffer(1)]], constant Item& item [[buffer(2)]], POSITION) {
    items[FLAT] = item;
}

kernel void reverse(device uint* data [[buffer(0)]], threadgroup uint* tile [[threadgroup(1)]],
                    uint3 id [[thread_position_in_grid]], uint3 local [[thread_position_in_threadgroup]],
                    uint3 groups [[threadgroup_position_in_grid]], uint3 size [[threads_per_threadgroup]]) {
    uint i = id.x, lane = local.x, group = groups.x, width = size.x;
    threadgroup uint marks[256];
    tile[lane] = data[i];
    if (lane == 0) {
        marks[group % 256] = group;
    }
    threadgroup_barrier(mem_flags::mem_threadgroup);
    data[i] = tile[width - 1 - lane] + marks[group % 256];
}

kernel void fill(device uchar* bytes [[buffer(0)]], POSITION) {
    bytes[FLAT] = VALUE;
}

kernel void paint(constant int& value [[buffer(2)]], texture2d<float, access::write> image [[texture(0)]], POSITION) {
    uint width = image.get_width();
    if (FLAT < width * image.get_height()) {
        image.write(float4(value & 1), uint2(FLAT % width, FLAT / width));
    }
}

kernel void fetch(device int* reds [[buffer(0)]], texture2d_array<int, access::read> image [[texture(1)]], POSITION) {
    uint width = image.get_width();
    uint height = image.get_height();
    reds[FLAT] = image.read(uint2(FLAT % width, FLAT / width % height), FLAT / width / height % image.get_array_size()).x;
}

kernel void probe(device float* reds [[buffer(0)]], texture3d<float> image [[texture(95)]],
                  sampler filter [[sampler(15)]], POSITION) {
    reds[FLAT] = image.sample(filter, float3(id) * 0.3f).x;
}

kernel void flip(constant int& value [[buffer(2)]], texture1d<uint, access::read_write> image [[texture(0)]],
                 POSITION) {
    if (FLAT < image.get_width()) {
        image.write(image.read(FLAT) ^ uint(value & 255), FLAT);
    }
}

struct Links {
    device uint* y;
    const device uint* x;
    int k;
};

kernel void follow(constant Links& links [[buffer(5)]], POSITION) {
    links.y[FLAT] += links.x[FLAT] * uint(links.k);
}
