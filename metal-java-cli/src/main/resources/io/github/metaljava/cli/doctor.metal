kernel void square(device int* numbers  [[buffer(0)]],
                   constant uint& count [[buffer(1)]],
                   uint i               [[thread_position_in_grid]]) {
    if (i < count) {
        numbers[i] *= numbers[i];
    }
}
