// What a test has chosen: the Mac to imitate, and the faults to come.
#pragma once
#include "../runtime/types.h"

enum { MAX_DEVICES = 8, MAX_FAMILIES = 16 };

// The bits of a GPU's features, in the order of Java's Gpu.Feature.
typedef enum {
    HEAPS, PLACEMENT_HEAPS, NO_COPY_BUFFERS, READ_WRITE_TEXTURES_TIER_1, READ_WRITE_TEXTURES_TIER_2, FLOAT32_FILTERING,
    ARGUMENT_BUFFERS_TIER_2, PERFORMANCE_SHADERS
} Feature;

// Java writes these words in this order. Unused families are 0.
typedef struct {
    NSUInteger has_unified_memory, max_buffer_length, working_set, max_threads, max_pipeline_threads;
    NSUInteger max_threadgroup_memory, constant_alignment, features;
    NSInteger families[MAX_FAMILIES];
} Limits;

extern _Atomic int macos_version;
extern _Atomic bool executes_kernels;

// If not, a message is only looked up, and an encoder only notes what is bound and holds on to it.
extern _Atomic bool checks_encoding;

EXPORT int getpagesize(void);

#define FAULTS(X)                                                                                        \
    X(NIL_BUFFER) X(NIL_QUEUE) X(NIL_COMMAND_BUFFER) X(NIL_ENCODER) X(BINDINGS_AS_ARGUMENTS)             \
    X(NIL_HEAP) X(NIL_TEXTURE) X(NIL_SAMPLER) X(NIL_FENCE) X(NIL_GRAPH) X(NIL_RESIDENCY_SET)             \
    X(TRACE_BUFFER_BINDING) X(FUNCTION_LOG_WITHOUT_FUNCTION) X(FUNCTION_LOG_OF_MPS)                      \
    X(LIBRARY_WARNING) X(LIBRARY_SERVICE_ERROR) X(PIPELINE_SERVICE_ERROR)                                \
    X(LIBRARY_WITHOUT_ERROR) X(FUNCTION_WITHOUT_ERROR) X(PIPELINE_WITHOUT_ERROR) X(COMMAND_BUFFER_WITHOUT_ERROR)

#define FAULT_ENUMERATOR(name) name,
typedef enum { FAULTS(FAULT_ENUMERATOR) FAULT_COUNT } Fault;

// Uses up one injection of the fault, if there is one.
bool strikes(Fault fault);

// Returns the error that the next committed command buffer is to end with, once, or 0.
NSUInteger take_command_buffer_error(void);

// The index of the encoder that a failed command buffer blames, or -1 for none.
extern _Atomic long blamed_encoder;
