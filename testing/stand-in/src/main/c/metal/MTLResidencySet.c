// A set does not hold what is in it, so that an allocation which is released too early shows.
#include "resources.h"

typedef NSObject MTLResidencySetDescriptor;

typedef struct {
    Object object;
    MTLDevice *device;
    // What has been added, and the size of what was there at the last commit.
    Block allocations;
    NSUInteger committed_bytes;
    // What the set has wired.
    NSUInteger wired_bytes;
    _Atomic bool is_busy;
} MTLResidencySet;

static _Atomic NSUInteger wired_bytes;

static void wire(MTLResidencySet *self, NSUInteger bytes) {
    NSUInteger total = wired_bytes += bytes - self->wired_bytes;
    self->wired_bytes = bytes;
    if (bytes && total > self->device->gpu->limits.working_set) {
        violation("residency-over-working-set", "%lu bytes are wired", total);
    }
}

static void dealloc(void *object) {
    MTLResidencySet *self = object;
    if (self->wired_bytes || self->committed_bytes) violation("residency-set-released-full", "the set was not emptied");
    wire(self, 0);
    block_free(&self->allocations);
    drop(self->device);
}

CLASS(MTLResidencySetDescriptor, NSObject, .exposure = ALLOCATABLE)
CLASS(MTLResidencySet, NSObject, .dealloc = dealloc)

bool has_residency_sets(const MTLDevice *device) {
    return supports_family(device, MTLGPUFamilyApple6);
}

EXPORT NSUInteger standin_wired_bytes(void) {
    return wired_bytes;
}

METHOD_SINCE(MACOS(15, 0), MTLDevice, Owned, "newResidencySetWithDescriptor:error:", (id, descriptor), (id *, error)) {
    if (!has_residency_sets(self)) violation("residency-set-unsupported", "\"%s\" has none", self->gpu->name);
    if (error) *error = nullptr;
    if (!EXPECT(MTLResidencySetDescriptor, descriptor) || !has_residency_sets(self) || strikes(NIL_RESIDENCY_SET)) {
        return nullptr;
    }
    MTLResidencySet *set = NEW(MTLResidencySet);
    set->device = hold(self);
    return owned(set);
}

#define ALONE(call)                                                                       \
    if (__c11_atomic_exchange(&self->is_busy, true, __ATOMIC_ACQUIRE)) {                  \
        violation("residency-set-shared-by-threads", "two threads are in a set at once"); \
        return;                                                                           \
    }                                                                                     \
    call;                                                                                 \
    self->is_busy = false

// A resource of a heap brings the whole heap with it.
static void add(MTLResidencySet *self, id allocation) {
    bool is_heap = is_object(allocation) && allocation->class == &MTLHeap_class;
    if (!is_heap && !EXPECT(MTLResource, allocation)) return;
    if (!is_same_device(self->device, ((Resource *)allocation)->device, allocation)) return;
    if (!is_heap && ((MTLResource *)allocation)->heap) allocation = (id)((MTLResource *)allocation)->heap;
    EACH(id, known, &self->allocations) {
        if (*known == allocation) return;
    }
    APPEND(&self->allocations, id) = allocation;
}

static NSUInteger size_of_all(const MTLResidencySet *self) {
    NSUInteger total = 0;
    EACH(id, each, &self->allocations) {
        if (!(*each)->references) violation("resident-allocation-freed", "it was released before it left its set");
        total += (*each)->class == &MTLHeap_class ? ((MTLHeap *)*each)->size : ((MTLResource *)*each)->extent.length;
    }
    return total;
}

static void remove_all(MTLResidencySet *self) {
    size_of_all(self);
    block_free(&self->allocations);
}

METHOD_SINCE(MACOS(15, 0), MTLResidencySet, void, "addAllocation:", (id, allocation)) {
    ALONE(add(self, allocation));
}

METHOD_SINCE(MACOS(15, 0), MTLResidencySet, void, "removeAllAllocations") {
    ALONE(remove_all(self));
}

METHOD_SINCE(MACOS(15, 0), MTLResidencySet, void, "commit") {
    ALONE(self->committed_bytes = size_of_all(self));
}

METHOD_SINCE(MACOS(15, 0), MTLResidencySet, void, "requestResidency") {
    ALONE(wire(self, self->committed_bytes));
}

METHOD_SINCE(MACOS(15, 0), MTLResidencySet, void, "endResidency") {
    ALONE(wire(self, 0));
}
