// MPSGraph.
#pragma once
#include "mps.h"

enum { MAX_RANK = 16 };

typedef struct {
    unsigned data_type;
    NSUInteger rank;
    long sides[MAX_RANK];
} Tensor;

typedef struct {
    Object object;
    Tensor tensor;
} MPSGraphShapedType;

typedef struct {
    Object object;
    Tensor tensor;
    MTLBuffer *buffer;
    NSUInteger row_bytes;
} MPSGraphTensorData;

typedef struct {
    Object object;
    MTLCommandBuffer *root;
} MPSCommandBuffer;

extern Class MPSGraphShapedType_class, MPSGraphTensorData_class, MPSCommandBuffer_class;

MPSGraphShapedType *shaped_type_new(Tensor tensor);

static inline NSUInteger tensor_columns(const Tensor *tensor) {
    return tensor->rank ? tensor->sides[tensor->rank - 1] : 1;
}

// All sides but the last.
NSUInteger tensor_rows(const Tensor *tensor);

// Commits the root and takes a new one from its queue. Returns false if there is none to take.
bool commit_and_continue(MPSCommandBuffer *buffer);
