// The Metal objects that more than one class knows. Each holds what it was made from.
#pragma once
#include "../control/host.h"
#include "../control/settings.h"
#include "../foundation/foundation.h"

typedef struct {
    char name[128];
    Limits limits;
} Gpu;

typedef struct {
    Object object;
    Gpu *gpu;
    NSUInteger position, registry_id;
    _Atomic NSUInteger allocated;
} MTLDevice;

// The start of each object that a command buffer can use.
typedef struct {
    Object object;
    MTLDevice *device;
    // The serial number of the last command buffer that took hold of it.
    _Atomic NSUInteger last_user;
} Resource;

typedef struct {
    Resource resource;
    const Kernel *kernel;
    NSUInteger max_threads, static_threadgroup_bytes;
    // Its function, under shader validation.
    struct MTLFunction *instrumented;
    bool logs;
} MTLComputePipelineState;

typedef struct {
    Object object;
    MTLDevice *device;
    const Compilation *compilation;
    // The source or the file, in which a defect looks for its trigger.
    char *input;
    size_t input_size;
    bool logs;
} MTLLibrary;

typedef struct MTLFunction {
    Object object;
    MTLLibrary *library;
    const FunctionEntry *entry;
    const ConstantList *constants;
    // One for each constant, or null until the function is specialised.
    ConstantValue *values;
} MTLFunction;

extern Class MTLDevice_class, MTLComputePipelineState_class, MTLLibrary_class, MTLFunction_class;

EXPORT Owned MTLCreateSystemDefaultDevice(void);
EXPORT Owned MTLCopyAllDevices(void);

bool supports_family(const MTLDevice *device, NSInteger family);
bool has_feature(const MTLDevice *device, Feature feature);

static inline bool is_apple_gpu(const MTLDevice *device) {
    return supports_family(device, MTLGPUFamilyApple1);
}

static inline bool is_virtual(const MTLDevice *device) {
    return strstr(device->gpu->name, "Paravirtual");
}

// A virtual GPU reports Apple5, but nothing shows that it has what sets Apple's own GPUs apart.
static inline bool is_real_apple_gpu(const MTLDevice *device) {
    return is_apple_gpu(device) && !is_virtual(device);
}

bool has_residency_sets(const MTLDevice *device);

// Disposes of a failure and gives null for it.
const Allocation *granted(const Allocation *allocation);

void label_set(id object, id label);
id label_get(id object);

#define LABELLED(T)                                                                \
    METHOD(T, void, "setLabel:", (id, label)) { label_set((id)self, label); }      \
    METHOD(T, id, "label") { return label_get((id)self); }

// Reports an object that was made by a device other than the one that is to use it.
bool is_same_device(const MTLDevice *user, const MTLDevice *maker, const void *object);

// Called as a device is freed, so that the next request makes a new one.
void devices_remove(MTLDevice *device);
