#include "../control/defects.h"
#include "compiler.h"
#include "diagnostics.h"
#include "reflection.h"

// No header names a domain or codes for these errors. So here they tell nothing, and only the text does.
#define DRIVER_DOMAIN "StandInDriverErrorDomain"
enum { DRIVER_ERROR = 2 };

static void dealloc(void *object) {
    MTLComputePipelineState *self = object;
    host.dispose(self->kernel->answer.handle);
    drop(self->instrumented);
    drop(self->resource.device);
}

CLASS(MTLComputePipelineState, NSObject, .dealloc = dealloc)

static bool is_ready(const MTLDevice *device, id function) {
    if (!function) return violation("pipeline-nil-function", "a pipeline was requested for nil");
    const MTLFunction *given = EXPECT(MTLFunction, function);
    if (!given || !is_same_device(device, given->library->device, given)) return false;
    if (given->entry->type != MTLFunctionTypeKernel) {
        return violation("pipeline-not-a-kernel", "%s is no compute function", given->entry->name);
    }
    if (given->constants->count && !given->values) {
        return violation("pipeline-unspecialised-function", "%s has function constants", given->entry->name);
    }
    return true;
}

// Instrumented code has been seen to need twice the threadgroup memory, and to allow fewer threads.
static NSUInteger overhead(void) {
    return diagnostics.validates_shaders ? 2 : 1;
}

static const Kernel *build(const MTLDevice *device, const MTLFunction *function, id *error) {
    const Kernel *kernel = host.build(function->library->compilation->answer.handle, function->entry->name,
                                      function->constants->answer.handle, function->values);
    NSUInteger limit = device->gpu->limits.max_threadgroup_memory;
    if (kernel->answer.failure) {
        error_store(error, DRIVER_DOMAIN, DRIVER_ERROR, kernel->answer.failure);
    } else if (kernel->static_threadgroup_bytes * overhead() > limit) {
        char text[128];
        snprintf(text, sizeof text, "The kernel declares %lu bytes of threadgroup memory, and the device has %lu",
                 kernel->static_threadgroup_bytes * overhead(), limit);
        error_store(error, DRIVER_DOMAIN, DRIVER_ERROR, text);
    } else {
        return kernel;
    }
    host.dispose(kernel->answer.handle);
    return nullptr;
}

static MTLComputePipelineState *pipeline_new(MTLDevice *device, id function, id *error) {
    if (!is_ready(device, function) || strikes(PIPELINE_WITHOUT_ERROR)) return nullptr;
    const MTLLibrary *library = ((MTLFunction *)function)->library;
    if (!has_language(device, ((MTLFunction *)function)->entry->language)) {
        error_store(error, DRIVER_DOMAIN, DRIVER_ERROR, "The function's language version is not supported");
        return nullptr;
    }
    segfault_if(PIPELINE_SEGFAULT, library->input, library->input_size);
    hang_if(PIPELINE_HANG, library->input, library->input_size);
    if (strikes(PIPELINE_SERVICE_ERROR) || is_triggered(PIPELINE_INTERNAL_ERROR, library->input, library->input_size)) {
        error_store(error, DRIVER_DOMAIN, DRIVER_ERROR, SERVICE_FAILURE);
        return nullptr;
    }
    const Kernel *kernel = build(device, (MTLFunction *)function, error);
    if (!kernel) return nullptr;
    MTLComputePipelineState *pipeline = NEW(MTLComputePipelineState);
    pipeline->resource.device = hold(device);
    pipeline->kernel = kernel;
    pipeline->max_threads =
        __builtin_elementwise_min(kernel->max_threads, device->gpu->limits.max_pipeline_threads / overhead());
    pipeline->static_threadgroup_bytes = kernel->static_threadgroup_bytes * overhead();
    pipeline->instrumented = diagnostics.validates_shaders ? hold(function) : nullptr;
    pipeline->logs = library->logs;
    return pipeline;
}

METHOD(MTLDevice, Owned, "newComputePipelineStateWithFunction:error:", (id, function), (id *, error)) {
    return owned(pipeline_new(self, function, error));
}

METHOD(MTLDevice, Owned, "newComputePipelineStateWithFunction:options:reflection:error:", (id, function),
       (NSUInteger, options), (id *, reflection), (id *, error)) {
    MTLComputePipelineState *pipeline = pipeline_new(self, function, error);
    if (pipeline && reflection) {
        bool has_types = options & MTLPipelineOptionBufferTypeInfo;
        bool has_bindings = options & MTLPipelineOptionBindingInfo;
        *reflection = has_bindings ? autoreleased(reflection_new(pipeline, has_types)) : nullptr;
    }
    return owned(pipeline);
}

METHOD(MTLComputePipelineState, NSUInteger, "maxTotalThreadsPerThreadgroup") {
    return self->max_threads;
}

METHOD(MTLComputePipelineState, NSUInteger, "threadExecutionWidth") {
    return self->kernel->simd_width;
}

METHOD(MTLComputePipelineState, NSUInteger, "staticThreadgroupMemoryLength") {
    return self->static_threadgroup_bytes;
}

// An instrumented pipeline may repeat what it was asked for, which is the default.
METHOD_SINCE(MACOS(15, 0), MTLComputePipelineState, NSInteger, "shaderValidation") {
    return self->instrumented ? MTLShaderValidationDefault : MTLShaderValidationDisabled;
}

METHOD_SINCE(MACOS(26, 0), MTLComputePipelineState, MTLSize, "requiredThreadsPerThreadgroup") {
    return self->kernel->required_group;
}
