// A device's queries. Each of its factory methods is in the file of the class that it makes.
#include "resources.h"

static void dealloc(void *object) {
    MTLDevice *self = object;
    devices_remove(self);
    free(self->gpu);
}

CLASS(MTLDevice, NSObject, .dealloc = dealloc)

bool supports_family(const MTLDevice *device, NSInteger family) {
    // Version 16 is macOS 26 under its other number.
    if (family == MTLGPUFamilyMetal4 && macos_version < MACOS(16, 0)) return false;
    for (size_t i = 0; family && i < MAX_FAMILIES; i++) {
        if (device->gpu->limits.families[i] == family) return true;
    }
    return false;
}

bool has_feature(const MTLDevice *device, Feature feature) {
    return device->gpu->limits.features >> feature & 1;
}

const Allocation *granted(const Allocation *allocation) {
    if (!allocation->answer.failure) return allocation;
    host.dispose(allocation->answer.handle);
    return nullptr;
}

bool is_same_device(const MTLDevice *user, const MTLDevice *maker, const void *object) {
    return user == maker ||
           violation("object-of-another-device", "a %s of \"%s\" was used on \"%s\"",
                     ((const Object *)object)->class->name, maker->gpu->name, user->gpu->name);
}

METHOD(MTLDevice, id, "name") {
    return autoreleased(string_new(self->gpu->name));
}

METHOD(MTLDevice, NSUInteger, "registryID") {
    return self->registry_id;
}

METHOD(MTLDevice, BOOL, "supportsFamily:", (NSInteger, family)) {
    return supports_family(self, family);
}

METHOD(MTLDevice, BOOL, "hasUnifiedMemory") {
    return self->gpu->limits.has_unified_memory != 0;
}

NSUInteger read_write_tier(const MTLDevice *device) {
    if (has_feature(device, READ_WRITE_TEXTURES_TIER_2)) return MTLReadWriteTextureTier2;
    return has_feature(device, READ_WRITE_TEXTURES_TIER_1) ? MTLReadWriteTextureTier1 : MTLReadWriteTextureTierNone;
}

METHOD(MTLDevice, NSUInteger, "readWriteTextureSupport") {
    return read_write_tier(self);
}

METHOD(MTLDevice, BOOL, "supports32BitFloatFiltering") {
    return has_feature(self, FLOAT32_FILTERING);
}

METHOD(MTLDevice, NSUInteger, "argumentBuffersSupport") {
    return has_feature(self, ARGUMENT_BUFFERS_TIER_2) ? MTLArgumentBuffersTier2 : MTLArgumentBuffersTier1;
}

METHOD(MTLDevice, NSUInteger, "maxBufferLength") {
    return self->gpu->limits.max_buffer_length;
}

METHOD(MTLDevice, NSUInteger, "recommendedMaxWorkingSetSize") {
    return self->gpu->limits.working_set;
}

METHOD(MTLDevice, NSUInteger, "currentAllocatedSize") {
    return self->allocated;
}

METHOD(MTLDevice, NSUInteger, "maxThreadgroupMemoryLength") {
    return self->gpu->limits.max_threadgroup_memory;
}

METHOD(MTLDevice, MTLSize, "maxThreadsPerThreadgroup") {
    NSUInteger side = self->gpu->limits.max_threads;
    return (MTLSize){side, side, side};
}
