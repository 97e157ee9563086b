// Reflection objects are views of what Java said about a kernel. Each holds the pipeline, which owns that memory.
#pragma once
#include "metal.h"

typedef struct {
    Object object;
    MTLComputePipelineState *pipeline;
    const Argument *argument;
    const Member *member;
    const Type *type;
    // Whether MTLPipelineOptionBufferTypeInfo was given.
    bool has_types;
} View;

extern Class MTLArgument_class;

// Returns a new object of the class that sees what the origin sees.
View *view_new(Class *class, const View *origin);
void view_dealloc(void *view);

id reflection_new(MTLComputePipelineState *pipeline, bool has_types);

// These return an autoreleased object. The first gives nil for a type that is no struct.
id struct_type(const View *origin, const Type *type);
id argument_pointer_type(const View *binding);

NSUInteger buffer_alignment(const View *binding);
NSUInteger buffer_data_size(const View *binding);
