#include "resources.h"

static void dealloc(void *object) {
    MTLBuffer *self = object;
    no_copy_check_pages(object);
    if (self->host_copy) host.dispose(self->host_copy->answer.handle);
}

CLASS(MTLBuffer, MTLResource, .dealloc = dealloc)

bool is_legal_buffer(const MTLDevice *device, NSUInteger length, NSUInteger options) {
    NSUInteger limit = device->gpu->limits.max_buffer_length;
    if (length == 0) return violation("buffer-zero-length", "a buffer of no bytes was requested");
    if (length > limit) return violation("buffer-over-max-length", "%lu bytes exceed the device's %lu", length, limit);
    return are_resource_options(options);
}

METHOD(MTLDevice, Owned, "newBufferWithLength:options:", (NSUInteger, length), (NSUInteger, options)) {
    if (!is_legal_buffer(self, length, options) || strikes(NIL_BUFFER)) return nullptr;
    const Allocation *allocation = granted(host.allocate(length));
    MTLBuffer *buffer = resource_new(&MTLBuffer_class, self, allocation, options, nullptr, (NSRange){0, length});
    if (!buffer) return nullptr;
    buffer->length = length;
    // Nothing is known to clear private memory. Only the start is soiled, so that a huge buffer stays cheap.
    if (storage_of(&buffer->base) == MTLResourceStorageModePrivate) {
        memset(allocation->contents, 0xA5, __builtin_elementwise_min(length, 1UL << 16));
    }
    bool has_two_copies =
        storage_of(&buffer->base) == MTLResourceStorageModeManaged && !self->gpu->limits.has_unified_memory;
    if (has_two_copies && !(buffer->host_copy = granted(host.allocate(length)))) {
        drop(buffer);
        return nullptr;
    }
    return owned(buffer);
}

METHOD(MTLBuffer, NSUInteger, "length") {
    return self->length;
}

METHOD(MTLBuffer, void *, "contents") {
    if (storage_of(&self->base) == MTLResourceStorageModePrivate) {
        violation("private-buffer-contents", "a private buffer has no contents on the host");
        return nullptr;
    }
    return self->length ? (self->host_copy ? self->host_copy : self->base.allocation)->contents : nullptr;
}

METHOD(MTLBuffer, void, "didModifyRange:", (NSRange, range)) {
    if (storage_of(&self->base) != MTLResourceStorageModeManaged) {
        violation("did-modify-not-managed", "the buffer is not managed");
    } else if (!range.length || !fits(range.location, range.length, self->length)) {
        violation("did-modify-out-of-range", "%lu bytes from %lu of %lu", range.length, range.location, self->length);
    } else if (self->host_copy) {
        memcpy((char *)self->base.allocation->contents + range.location,
               (char *)self->host_copy->contents + range.location, range.length);
    }
}

// Metal.jl finds that the virtual Apple GPU follows addresses from macOS 15 on.
static bool follows_addresses(const MTLDevice *device) {
    return (has_feature(device, ARGUMENT_BUFFERS_TIER_2) && supports_family(device, MTLGPUFamilyMetal3)) ||
           (is_virtual(device) && is_apple_gpu(device) && macos_version >= MACOS(15, 0)) ||
           violation("gpu-address-unsupported", "the kernels of \"%s\" cannot follow addresses", device->gpu->name);
}

METHOD(MTLBuffer, NSUInteger, "gpuAddress") {
    if (!follows_addresses(self->base.resource.device) || !self->length) return 0;
    self->has_told_address = true;
    return host.address(handle_of(&self->base));
}
