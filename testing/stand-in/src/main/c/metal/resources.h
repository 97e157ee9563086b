// Buffers, textures, samplers and heaps.
#pragma once
#include "metal.h"

// The parts of MTLResourceOptions.
enum { CACHE_MODE = 0xF, STORAGE_MODE = 0xF0, TRACKING_MODE = 0x300 };

typedef struct {
    Resource resource;
    const Allocation *allocation;
    NSUInteger size, options;
    bool is_placement;
    // What the resources of an automatic heap take up, as ranges in the order of their offsets.
    Block taken;
} MTLHeap;

typedef struct {
    Resource resource;
    // What the GPU sees.
    const Allocation *allocation;
    NSUInteger options;
    MTLHeap *heap;
    // Its part of the heap. With no heap, the location is 0.
    NSRange extent;
    // Whether the heap has that part back already.
    _Atomic bool is_aliasable;
} MTLResource;

typedef struct {
    MTLResource base;
    NSUInteger length;
    // What the host sees of a managed buffer, where memory is not unified.
    const Allocation *host_copy;
    // The caller's memory, for a no-copy buffer.
    void *pages;
    _Atomic bool has_told_address;
} MTLBuffer;

typedef struct {
    const char *name, *channels, *encoding;
    NSUInteger value, bits, byte_size, tier;
} PixelFormat;

typedef struct {
    Object object;
    NSUInteger type, pixel_format, array_length, options, usage;
    MTLSize size;
} MTLTextureDescriptor;

typedef struct {
    MTLResource base;
    const PixelFormat *format;
    NSUInteger type, array_length, usage;
    MTLSize size;
} MTLTexture;

typedef struct {
    Resource resource;
    const Allocation *allocation;
} MTLSamplerState;

extern Class MTLResource_class, MTLBuffer_class, MTLTextureDescriptor_class, MTLTexture_class, MTLSamplerState_class;
extern Class MTLHeap_class;

static inline NSUInteger handle_of(const MTLResource *resource) {
    return resource->allocation->answer.handle;
}

static inline NSUInteger storage_of(const MTLResource *resource) {
    return resource->options & STORAGE_MODE;
}

bool are_resource_options(NSUInteger options);

// Makes a buffer or texture that owns the allocation, or gives null if there is none. It holds the heap, if any.
void *resource_new(Class *class, MTLDevice *device, const Allocation *allocation, NSUInteger options, MTLHeap *heap,
                   NSRange extent);

bool is_legal_buffer(const MTLDevice *device, NSUInteger length, NSUInteger options);

// Returns the descriptor if it describes a texture that the device can make, and reports it otherwise.
const MTLTextureDescriptor *legal_descriptor(const MTLDevice *device, id descriptor);
NSUInteger max_texture_side(const MTLDevice *device, NSUInteger type);
const PixelFormat *format_of(const MTLTextureDescriptor *descriptor);
Shape shape_of(const MTLTextureDescriptor *descriptor);

// Completes a texture that resource_new made. It takes null.
Owned texture_described(MTLTexture *texture, const MTLTextureDescriptor *descriptor);

NSUInteger read_write_tier(const MTLDevice *device);

void heap_give_back(MTLHeap *heap, NSRange extent);

// Reports a no-copy buffer whose pages are unmapped. Any other object passes.
bool no_copy_check_pages(id object);

// Holds an object for a while longer, if it is a no-copy buffer.
bool no_copy_linger(id object);
