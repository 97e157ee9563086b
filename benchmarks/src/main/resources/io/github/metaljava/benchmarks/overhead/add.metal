kernel void add(device const float* a [[buffer(0)]],
                device const float* b [[buffer(1)]],
                device float* sum     [[buffer(2)]],
                constant int& bias    [[buffer(3)]],
                uint i                [[thread_position_in_grid]]) {
    sum[i] = a[i] + b[i] + bias;
}
