#pragma once
#include <metal_stdlib>
using namespace metal;

// c = alpha * a * b + beta * c, where a is rows x depth and b is depth x columns. Its twin is in Product.java.
struct Product {
    uint rows;
    uint columns;
    uint depth;
    float alpha;
    float beta;
};

// Where the sums go. With a beta of 0, c is not read, so it may hold anything.
template <typename T> struct Result {
    device T* c;
    uint columns;
    float alpha;
    float beta;

    void store(uint row, uint column, float sum) const {
        device T* element = c + (ulong(row) * columns + column);
        *element = T(beta == 0.0f ? alpha * sum : fma(beta, float(*element), alpha * sum));
    }
};
