// The kernels of kernels.metal, in OpenCL C.

kernel void saxpy(global const float* x, global const float* unused, global float* y, uint n) {
    const size_t i = get_global_id(0);
    if (i < n) {
        y[i] = fma(0.75f, x[i], y[i]);
    }
}

#define TILE 16

kernel void matmul(global const float* a, global const float* b, global float* c, uint n) {
    local float tileA[TILE][TILE];
    local float tileB[TILE][TILE];
    const size_t column = get_global_id(0), row = get_global_id(1), x = get_local_id(0), y = get_local_id(1);
    float sum = 0.0f;
    for (uint start = 0; start < n; start += TILE) {
        tileA[y][x] = a[row * n + start + x];
        tileB[y][x] = b[(start + y) * n + column];
        barrier(CLK_LOCAL_MEM_FENCE);
        for (uint k = 0; k < TILE; k++) {
            sum = fma(tileA[y][k], tileB[k][x], sum);
        }
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    c[row * n + column] = sum;
}

__attribute__((intel_reqd_sub_group_size(32)))
kernel void softmax(global const float* input, global const float* unused, global float* output, uint n) {
    local float maxima[32];
    local float sums[32];
    const size_t own = get_local_id(0), size = get_local_size(0);
    const uint lane = get_sub_group_local_id(), subgroup = get_sub_group_id(), subgroups = get_num_sub_groups();
    global const float* x = input + get_group_id(0) * n;
    global float* y = output + get_group_id(0) * n;

    float largest = -INFINITY;
    for (size_t i = own; i < n; i += size) {
        largest = fmax(largest, x[i]);
    }
    largest = sub_group_reduce_max(largest);
    if (lane == 0) {
        maxima[subgroup] = largest;
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    largest = sub_group_reduce_max(lane < subgroups ? maxima[lane] : -INFINITY);

    float sum = 0.0f;
    for (size_t i = own; i < n; i += size) {
        const float power = exp(x[i] - largest);
        y[i] = power;
        sum += power;
    }
    sum = sub_group_reduce_add(sum);
    if (lane == 0) {
        sums[subgroup] = sum;
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    const float scale = 1.0f / sub_group_reduce_add(lane < subgroups ? sums[lane] : 0.0f);

    for (size_t i = own; i < n; i += size) {
        y[i] *= scale;
    }
}
