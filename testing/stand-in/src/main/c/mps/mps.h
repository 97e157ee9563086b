// Metal Performance Shaders.
#pragma once
#include "../metal/encoder.h"

typedef struct {
    NSUInteger rows, columns, matrices, row_bytes, matrix_bytes;
    unsigned data_type;
} MatrixLayout;

typedef struct {
    Object object;
    MTLBuffer *buffer;
    // From the first element to the end of the last.
    NSRange range;
    MatrixLayout layout;
} MPSMatrix;

extern Class MPSMatrix_class;

EXPORT BOOL MPSSupportsMTLDevice(id device);

// Checks an MPSNDArray over a buffer. Its size includes the padding of the last row.
bool holds_array(const MTLBuffer *buffer, NSUInteger size);

// The low byte of an MPSDataType is its number of bits.
static inline NSUInteger element_size(unsigned data_type) {
    return (data_type & 0xFF) / 8;
}
