// Every heap is a placement heap of the CPU device. For an automatic one, the offsets are chosen here, by first fit.
#include "resources.h"

// Examples, coarser than the CPU device's, so that a caller who does not ask is found out.
enum { BUFFER_ALIGNMENT = 512, TEXTURE_ALIGNMENT = 2048 };
static constexpr NSUInteger NOWHERE = ~0UL;

typedef struct {
    Object object;
    NSUInteger size, options;
    NSInteger type;
} MTLHeapDescriptor;

static Mutex lock;

static void prepare(void *object) {
    ((MTLHeapDescriptor *)object)->options = MTLResourceStorageModePrivate;
}

static void dealloc(void *object) {
    MTLHeap *self = object;
    host.dispose(self->allocation->answer.handle);
    block_free(&self->taken);
    self->resource.device->allocated -= self->size;
    drop(self->resource.device);
}

CLASS(MTLHeapDescriptor, NSObject, .exposure = ALLOCATABLE, .prepare = prepare)
SETTER(MTLHeapDescriptor, "setSize:", NSUInteger, size)
SETTER(MTLHeapDescriptor, "setType:", NSInteger, type)
SETTER(MTLHeapDescriptor, "setResourceOptions:", NSUInteger, options)

CLASS(MTLHeap, NSObject, .dealloc = dealloc)
LABELLED(MTLHeap)

static bool is_supported(const MTLDevice *device, const MTLHeapDescriptor *wanted) {
    NSUInteger storage = wanted->options & STORAGE_MODE;
    bool has_type = wanted->type == MTLHeapTypeAutomatic ||
                    (wanted->type == MTLHeapTypePlacement && has_feature(device, PLACEMENT_HEAPS));
    bool has_storage = storage == MTLResourceStorageModePrivate ||
                       (storage == MTLResourceStorageModeShared && is_apple_gpu(device));
    if (!wanted->size) return violation("heap-zero-size", "a heap of no bytes was requested");
    return (has_feature(device, HEAPS) && has_type && has_storage) ||
           violation("heap-descriptor-unsupported", "\"%s\" has no heap of type %ld with options %#lx",
                     device->gpu->name, wanted->type, wanted->options);
}

METHOD(MTLDevice, Owned, "newHeapWithDescriptor:", (id, descriptor)) {
    const MTLHeapDescriptor *wanted = EXPECT(MTLHeapDescriptor, descriptor);
    if (!wanted || !are_resource_options(wanted->options) || !is_supported(self, wanted)) return nullptr;
    if (wanted->size > self->gpu->limits.max_buffer_length || strikes(NIL_HEAP)) return nullptr;
    NSUInteger size = round_up(wanted->size, getpagesize());
    bool is_private = (wanted->options & STORAGE_MODE) == MTLResourceStorageModePrivate;
    const Allocation *allocation = granted(host.new_heap(size, is_private));
    if (!allocation) return nullptr;
    MTLHeap *heap = NEW(MTLHeap);
    heap->resource.device = hold(self);
    heap->allocation = allocation;
    heap->size = size;
    // Unlike a resource, a heap is untracked by default.
    heap->options = wanted->options | (wanted->options & TRACKING_MODE ? 0 : MTLResourceHazardTrackingModeUntracked);
    heap->is_placement = wanted->type == MTLHeapTypePlacement;
    self->allocated += size;
    return owned(heap);
}

// The size is 0 if the CPU device could not tell.
static MTLSizeAndAlign footprint(NSUInteger length, const Shape *shape) {
    const Measurement *measured = host.measure(length, shape);
    MTLSizeAndAlign result = {0, shape ? TEXTURE_ALIGNMENT : BUFFER_ALIGNMENT};
    if (!measured->answer.failure) {
        result.align = round_up(result.align, measured->footprint.align);
        result.size = round_up(measured->footprint.size, result.align);
    }
    host.dispose(measured->answer.handle);
    return result;
}

METHOD(MTLDevice, MTLSizeAndAlign, "heapBufferSizeAndAlignWithLength:options:", (NSUInteger, length),
       (NSUInteger, options)) {
    return is_legal_buffer(self, length, options) ? footprint(length, nullptr) : (MTLSizeAndAlign){};
}

METHOD(MTLDevice, MTLSizeAndAlign, "heapTextureSizeAndAlignWithDescriptor:", (id, descriptor)) {
    const MTLTextureDescriptor *wanted = legal_descriptor(self, descriptor);
    if (!wanted) return (MTLSizeAndAlign){};
    Shape shape = shape_of(wanted);
    return footprint(0, &shape);
}

// Returns the aligned part of the free range that ends at the taken one with this index, or at the end of the heap.
static NSRange gap_before(const MTLHeap *heap, size_t index, NSUInteger alignment) {
    const NSRange *taken = (NSRange *)heap->taken.bytes;
    NSUInteger start = index ? round_up(taken[index - 1].location + taken[index - 1].length, alignment) : 0;
    NSUInteger end = index < LENGTH(&heap->taken, NSRange) ? taken[index].location : heap->size;
    return (NSRange){start, end > start ? end - start : 0};
}

static NSUInteger take(MTLHeap *heap, MTLSizeAndAlign need) {
    NSUInteger offset = NOWHERE;
    pthread_mutex_lock(&lock);
    size_t count = LENGTH(&heap->taken, NSRange);
    for (size_t i = 0; i <= count && offset == NOWHERE; i++) {
        NSRange gap = gap_before(heap, i, need.align);
        if (gap.length < need.size) continue;
        block_extend(&heap->taken, sizeof(NSRange));
        NSRange *slot = (NSRange *)heap->taken.bytes + i;
        memmove(slot + 1, slot, (count - i) * sizeof *slot);
        *slot = (NSRange){offset = gap.location, need.size};
    }
    pthread_mutex_unlock(&lock);
    return offset;
}

void heap_give_back(MTLHeap *heap, NSRange extent) {
    pthread_mutex_lock(&lock);
    NSRange *kept = (NSRange *)heap->taken.bytes;
    EACH(NSRange, range, &heap->taken) {
        if (range->location != extent.location) *kept++ = *range;
    }
    heap->taken.size = (char *)kept - heap->taken.bytes;
    pthread_mutex_unlock(&lock);
}

METHOD(MTLHeap, NSUInteger, "size") {
    return self->size;
}

METHOD(MTLHeap, NSUInteger, "maxAvailableSizeWithAlignment:", (NSUInteger, alignment)) {
    if (alignment & (alignment - 1)) return violation("heap-alignment-invalid", "%lu is no power of two", alignment);
    NSUInteger largest = 0;
    pthread_mutex_lock(&lock);
    for (size_t i = 0; i <= LENGTH(&self->taken, NSRange); i++) {
        largest = __builtin_elementwise_max(largest, gap_before(self, i, alignment ? alignment : 1).length);
    }
    pthread_mutex_unlock(&lock);
    return largest;
}

static bool suits(const MTLHeap *heap, NSUInteger options, const NSUInteger *offset, MTLSizeAndAlign need) {
    NSUInteger compared = CACHE_MODE | STORAGE_MODE | (options & TRACKING_MODE ? TRACKING_MODE : 0);
    if ((options ^ heap->options) & compared) {
        return violation("heap-mode-mismatch", "options %#lx in a heap with %#lx", options, heap->options);
    }
    if (heap->is_placement != (offset != nullptr)) {
        return violation("heap-type-mismatch", "a placement heap takes an offset, and no other heap does");
    }
    return !offset || (*offset % need.align == 0 && fits(*offset, need.size, heap->size)) ||
           violation("heap-placement-offset-invalid", "%lu bytes aligned to %lu at %lu of %lu", need.size, need.align,
                     *offset, heap->size);
}

// The offset is null where the heap is to choose.
static void *place(MTLHeap *heap, NSUInteger options, const NSUInteger *offset, NSUInteger length, const Shape *shape) {
    MTLSizeAndAlign need = footprint(length, shape);
    if (!need.size || !suits(heap, options, offset, need) || strikes(shape ? NIL_TEXTURE : NIL_BUFFER)) return nullptr;
    NSRange extent = {offset ? *offset : take(heap, need), need.size};
    if (extent.location == NOWHERE) return nullptr;
    const Allocation *allocation = granted(host.place(heap->allocation->answer.handle, extent.location, length, shape));
    if (!allocation) heap_give_back(heap, extent);
    Class *class = shape ? &MTLTexture_class : &MTLBuffer_class;
    return resource_new(class, heap->resource.device, allocation, heap->options, heap, extent);
}

static Owned buffer_new(MTLHeap *heap, NSUInteger length, NSUInteger options, const NSUInteger *offset) {
    if (!is_legal_buffer(heap->resource.device, length, options)) return nullptr;
    if (length > heap->size) {
        violation("heap-smaller-than-buffer", "%lu bytes were requested from a heap of %lu", length, heap->size);
        return nullptr;
    }
    MTLBuffer *buffer = place(heap, options, offset, length, nullptr);
    if (buffer) buffer->length = length;
    return owned(buffer);
}

static Owned texture_new(MTLHeap *heap, id descriptor, const NSUInteger *offset) {
    const MTLTextureDescriptor *wanted = legal_descriptor(heap->resource.device, descriptor);
    if (!wanted) return nullptr;
    if (!((wanted->options | heap->options) & STORAGE_MODE)) {
        violation("not-modelled", "a texture in a shared heap");
        return nullptr;
    }
    Shape shape = shape_of(wanted);
    return texture_described(place(heap, wanted->options, offset, 0, &shape), wanted);
}

METHOD(MTLHeap, Owned, "newBufferWithLength:options:", (NSUInteger, length), (NSUInteger, options)) {
    return buffer_new(self, length, options, nullptr);
}

METHOD(MTLHeap, Owned, "newBufferWithLength:options:offset:", (NSUInteger, length), (NSUInteger, options),
       (NSUInteger, offset)) {
    return buffer_new(self, length, options, &offset);
}

METHOD(MTLHeap, Owned, "newTextureWithDescriptor:", (id, descriptor)) {
    return texture_new(self, descriptor, nullptr);
}

METHOD(MTLHeap, Owned, "newTextureWithDescriptor:offset:", (id, descriptor), (NSUInteger, offset)) {
    return texture_new(self, descriptor, &offset);
}
