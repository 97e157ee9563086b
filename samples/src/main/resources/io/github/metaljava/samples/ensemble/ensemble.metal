// Every thread trains a network of its own, and needs an array for its activations whose size only the host knows.
// MSL has no such arrays: `float hidden[width]` is refused, even if the width is a function constant. These are two
// legal ways to get one.
#include <metal_stdlib>
using namespace metal;

struct Sizes {
    uint members;
    uint width;
    uint weights;
    uint examples;
};

// One member's share of a buffer that is indexed [element][member], so that neighbouring threads use neighbouring floats.
template <typename T> struct Share {
    device T* first;
    uint members;

    device T& operator[](uint i) const { return first[ulong(i) * members]; }
};

// Where a member's weights are.
constant constexpr uint OUTPUT_BIAS = 0;
inline uint inputWeight(uint unit) { return 3 * unit + 1; }
inline uint unitBias(uint unit) { return 3 * unit + 2; }
inline uint outputWeight(uint unit) { return 3 * unit + 3; }

template <typename T> float activation(Share<T> w, uint unit, float x) {
    return precise::tanh(fma(w[inputWeight(unit)], x, w[unitBias(unit)]));
}

// One step of gradient descent on the squared error for each example. The backward pass needs the activations of the
// forward pass. They are kept in `hidden`, which is a thread pointer or a Share.
template <typename Scratch>
void train(Scratch hidden, uint width, Share<float> w, device const float* inputs, device const float* targets,
           uint examples, float rate) {
    for (uint example = 0; example < examples; example++) {
        const float x = inputs[example];
        float output = w[OUTPUT_BIAS];
        for (uint unit = 0; unit < width; unit++) {
            const float h = activation(w, unit, x);
            hidden[unit] = h;
            output = fma(w[outputWeight(unit)], h, output);
        }

        const float change = rate * (targets[example] - output);
        w[OUTPUT_BIAS] += change;
        for (uint unit = 0; unit < width; unit++) {
            const float h = hidden[unit];
            const float unitChange = change * w[outputWeight(unit)] * (1.0f - h * h);
            w[outputWeight(unit)] += change * h;
            w[inputWeight(unit)] += unitChange * x;
            w[unitBias(unit)] += unitChange;
        }
    }
}

// The first way: a function constant chooses among arrays of fixed sizes. When the pipeline is built the other branches
// go, and the loops have known lengths, so the array can live in registers.
constant uint fixedWidth [[function_constant(0)]];

template <uint CAPACITY>
void trainInArray(Share<float> w, device const float* inputs, device const float* targets, uint examples, float rate) {
    float hidden[CAPACITY];
    thread float* scratch = hidden;
    train(scratch, fixedWidth, w, inputs, targets, examples, rate);
}

kernel void train_with_local_scratch(device float* weights       [[buffer(0)]],
                                     device const float* inputs  [[buffer(1)]],
                                     device const float* targets [[buffer(2)]],
                                     constant Sizes& sizes       [[buffer(3)]],
                                     constant float& rate        [[buffer(4)]],
                                     uint member                 [[thread_position_in_grid]]) {
    const Share<float> w = {weights + member, sizes.members};
    if (fixedWidth <= 4) {
        trainInArray<4>(w, inputs, targets, sizes.examples, rate);
    } else if (fixedWidth <= 16) {
        trainInArray<16>(w, inputs, targets, sizes.examples, rate);
    } else if (fixedWidth <= 64) {
        trainInArray<64>(w, inputs, targets, sizes.examples, rate);
    }
}

// The second way: the host allocates the space for all threads. Any width works, and may change with each dispatch.
kernel void train_with_buffer_scratch(device float* weights       [[buffer(0)]],
                                      device const float* inputs  [[buffer(1)]],
                                      device const float* targets [[buffer(2)]],
                                      constant Sizes& sizes       [[buffer(3)]],
                                      constant float& rate        [[buffer(4)]],
                                      device float* scratch       [[buffer(5)]],
                                      uint member                 [[thread_position_in_grid]]) {
    const Share<float> w = {weights + member, sizes.members};
    const Share<float> hidden = {scratch + member, sizes.members};
    train(hidden, sizes.width, w, inputs, targets, sizes.examples, rate);
}

kernel void predict(device const float* weights [[buffer(0)]],
                    device float* outputs       [[buffer(1)]],
                    constant Sizes& sizes       [[buffer(2)]],
                    constant float& input       [[buffer(3)]],
                    uint member                 [[thread_position_in_grid]]) {
    const Share<const float> w = {weights + member, sizes.members};
    float output = w[OUTPUT_BIAS];
    for (uint unit = 0; unit < sizes.width; unit++) {
        output = fma(w[outputWeight(unit)], activation(w, unit, input), output);
    }
    outputs[member] = output;
}
