// A call that is reported has no effect, so the CPU device never sees an illegal dispatch.
#include "compute.h"

enum { APPLE5_TEXTURE_TABLE_SIZE = 96, INDIRECT_SIZE = 3 * sizeof(unsigned) };

static void dealloc(void *object) {
    MTLComputeCommandEncoder *self = object;
    free(self->bindings);
    block_free(&self->declared);
    block_free(&self->since_barrier);
}

CLASS(MTLComputeCommandEncoder, MTLCommandEncoder, .dealloc = dealloc)

static id compute_encoder_new(MTLCommandBuffer *commands, NSUInteger type) {
    MTLComputeCommandEncoder *encoder = encoder_new(&MTLComputeCommandEncoder_class, commands);
    if (!encoder) return nullptr;
    encoder->bindings = zeroed(sizeof(Bindings));
    encoder->is_concurrent = type == MTLDispatchTypeConcurrent;
    return autoreleased(encoder);
}

METHOD(MTLCommandBuffer, id, "computeCommandEncoder") {
    return compute_encoder_new(self, MTLDispatchTypeSerial);
}

METHOD(MTLCommandBuffer, id, "computeCommandEncoderWithDispatchType:", (NSUInteger, type)) {
    if (type <= MTLDispatchTypeConcurrent) return compute_encoder_new(self, type);
    violation("invalid-enum-value", "%lu is no dispatch type", type);
    return nullptr;
}

static bool is_buffer_index(NSUInteger index) {
    return index < TABLE_SIZE || violation("buffer-index-out-of-range", "index %lu is above %d", index, TABLE_SIZE - 1);
}

static void bind(Slot *slot, MTLBuffer *buffer, NSUInteger offset) {
    if (offset < buffer->length) {
        *slot = (Slot){buffer, offset, buffer->length - offset};
    } else {
        violation("buffer-offset-out-of-range", "offset %lu in a buffer of %lu bytes", offset, buffer->length);
    }
}

static void set_pipeline(MTLComputeCommandEncoder *self, id pipeline) {
    MTLComputePipelineState *state = USE(MTLComputePipelineState, pipeline);
    if (state) self->bindings->pipeline = state;
}

static void set_buffer(MTLComputeCommandEncoder *self, id buffer, NSUInteger offset, NSUInteger index) {
    if (!is_buffer_index(index)) return;
    if (!buffer && offset) {
        violation("nil-buffer-with-offset", "nil was bound at offset %lu", offset);
    } else if (!buffer) {
        self->bindings->buffers[index] = (Slot){};
    } else if (USE(MTLBuffer, buffer)) {
        bind(&self->bindings->buffers[index], (MTLBuffer *)buffer, offset);
    }
}

static void set_buffers(MTLComputeCommandEncoder *self, const id *buffers, const NSUInteger *offsets, NSRange range) {
    if (range.length && (!is_buffer_index(range.location) || !is_buffer_index(range.location + range.length - 1))) return;
    for (NSUInteger i = 0; i < range.length; i++) set_buffer(self, buffers[i], offsets[i], range.location + i);
}

static void set_offset(MTLComputeCommandEncoder *self, NSUInteger offset, NSUInteger index) {
    if (!is_buffer_index(index)) return;
    Slot *slot = &self->bindings->buffers[index];
    if (slot->buffer) {
        bind(slot, slot->buffer, offset);
    } else {
        violation("set-offset-without-buffer", "index %lu holds no buffer", index);
    }
}

static void set_bytes(MTLComputeCommandEncoder *self, const void *bytes, NSUInteger length, NSUInteger index) {
    if (!is_buffer_index(index)) return;
    if (!bytes) {
        violation("set-bytes-null-pointer", "the bytes for index %lu are NULL", index);
    } else if (length > MAX_INLINE_BYTES) {
        violation("set-bytes-too-long", "%lu bytes exceed %d", length, MAX_INLINE_BYTES);
    } else {
        self->bindings->buffers[index] = (Slot){nullptr, self->base.commands->bytes.size, length};
        if (length) memcpy(block_extend(&self->base.commands->bytes, length), bytes, length);
    }
}

static void set_threadgroup_length(MTLComputeCommandEncoder *self, NSUInteger length, NSUInteger index) {
    NSUInteger limit = self->base.commands->queue->device->gpu->limits.max_threadgroup_memory;
    if (index >= TABLE_SIZE) {
        violation("threadgroup-index-out-of-range", "index %lu is above %d", index, TABLE_SIZE - 1);
    } else if (length % THREADGROUP_GRANULE) {
        violation("threadgroup-length-not-multiple-of-16", "a length of %lu", length);
    } else if (length > limit) {
        violation("threadgroup-length-over-limit", "%lu bytes exceed %lu", length, limit);
    } else {
        self->bindings->threadgroup_total += length - self->bindings->threadgroup_lengths[index];
        self->bindings->threadgroup_lengths[index] = length;
    }
}

static bool is_table_index(NSUInteger index, NSUInteger size) {
    return index < size ||
           violation("texture-or-sampler-index-out-of-range", "index %lu is above %lu", index, size - 1);
}

static void set_texture(MTLComputeCommandEncoder *self, id texture, NSUInteger index) {
    const MTLDevice *device = self->base.commands->queue->device;
    bool has_all = supports_family(device, MTLGPUFamilyApple6) || supports_family(device, MTLGPUFamilyMac1);
    if (!is_table_index(index, has_all ? TEXTURE_TABLE_SIZE : APPLE5_TEXTURE_TABLE_SIZE)) return;
    if (!texture || USE(MTLTexture, texture)) self->bindings->textures[index] = (MTLTexture *)texture;
}

static void set_sampler(MTLComputeCommandEncoder *self, id sampler, NSUInteger index) {
    if (!is_table_index(index, SAMPLER_TABLE_SIZE)) return;
    if (!sampler || USE(MTLSamplerState, sampler)) self->bindings->samplers[index] = (MTLSamplerState *)sampler;
}

static void declare(MTLComputeCommandEncoder *self, id resource, NSUInteger usage) {
    if (!usage || usage > (MTLResourceUsageRead | MTLResourceUsageWrite)) {
        violation("invalid-enum-value", "%lu is no usage of a resource", usage);
    } else if (USE(MTLResource, resource) && resource->class == &MTLBuffer_class) {
        declare_buffer(&self->declared, (MTLBuffer *)resource, usage & MTLResourceUsageWrite);
    }
}

// A serial encoder ignores it, if the GPU has barriers at all. AMD GPUs ignore it in a concurrent one too.
static void barrier(MTLComputeCommandEncoder *self, NSUInteger scope) {
    if (!scope || scope > (MTLBarrierScopeBuffers | MTLBarrierScopeTextures)) {
        violation("invalid-enum-value", "%lu is no scope of a compute barrier", scope);
        return;
    }
    const MTLDevice *device = self->base.commands->queue->device;
    if (!is_real_apple_gpu(device)) {
        if (!supports_family(device, MTLGPUFamilyMac2)) violation("barrier-unsupported", "the GPU has no barriers");
        return;
    }
    Touch *kept = (Touch *)self->since_barrier.bytes;
    EACH(Touch, touch, &self->since_barrier) {
        bool is_buffer = touch->resource->resource.object.class == &MTLBuffer_class;
        if (!(scope & (is_buffer ? MTLBarrierScopeBuffers : MTLBarrierScopeTextures))) *kept++ = *touch;
    }
    self->since_barrier.size = (char *)kept - self->since_barrier.bytes;
    self->follows_dispatch = false;
}

static void dispatch_indirect(MTLComputeCommandEncoder *self, id buffer, NSUInteger offset, MTLSize group) {
    MTLBuffer *counts = USE(MTLBuffer, buffer);
    if (!counts) return;
    if (offset % sizeof(unsigned)) {
        violation("indirect-offset-misaligned", "the offset %lu is no multiple of 4", offset);
    } else if (!fits(offset, INDIRECT_SIZE, counts->length)) {
        violation("indirect-arguments-out-of-range", "offset %lu in a buffer of %lu bytes", offset, counts->length);
    } else {
        launch(self, (MTLSize){1, 1, 1}, group, true, (Slot){counts, offset, INDIRECT_SIZE});
    }
}

METHOD(MTLComputeCommandEncoder, void, "setComputePipelineState:", (id, pipeline)) {
    ENCODE(set_pipeline(self, pipeline));
}

METHOD(MTLComputeCommandEncoder, void, "setBuffer:offset:atIndex:", (id, buffer), (NSUInteger, offset),
       (NSUInteger, index)) {
    ENCODE(set_buffer(self, buffer, offset, index));
}

METHOD(MTLComputeCommandEncoder, void, "setBuffers:offsets:withRange:", (const id *, buffers),
       (const NSUInteger *, offsets), (NSRange, range)) {
    ENCODE(set_buffers(self, buffers, offsets, range));
}

METHOD(MTLComputeCommandEncoder, void, "setBufferOffset:atIndex:", (NSUInteger, offset), (NSUInteger, index)) {
    ENCODE(set_offset(self, offset, index));
}

METHOD(MTLComputeCommandEncoder, void, "setBytes:length:atIndex:", (const void *, bytes), (NSUInteger, length),
       (NSUInteger, index)) {
    ENCODE(set_bytes(self, bytes, length, index));
}

METHOD(MTLComputeCommandEncoder, void, "setThreadgroupMemoryLength:atIndex:", (NSUInteger, length),
       (NSUInteger, index)) {
    ENCODE(set_threadgroup_length(self, length, index));
}

METHOD(MTLComputeCommandEncoder, void, "dispatchThreads:threadsPerThreadgroup:", (MTLSize, grid), (MTLSize, group)) {
    ENCODE(launch(self, grid, group, false, (Slot){}));
}

METHOD(MTLComputeCommandEncoder, void, "dispatchThreadgroups:threadsPerThreadgroup:", (MTLSize, grid),
       (MTLSize, group)) {
    ENCODE(launch(self, grid, group, true, (Slot){}));
}

METHOD(MTLComputeCommandEncoder, void,
       "dispatchThreadgroupsWithIndirectBuffer:indirectBufferOffset:threadsPerThreadgroup:", (id, buffer),
       (NSUInteger, offset), (MTLSize, group)) {
    ENCODE(dispatch_indirect(self, buffer, offset, group));
}

METHOD(MTLComputeCommandEncoder, void, "setTexture:atIndex:", (id, texture), (NSUInteger, index)) {
    ENCODE(set_texture(self, texture, index));
}

METHOD(MTLComputeCommandEncoder, void, "setSamplerState:atIndex:", (id, sampler), (NSUInteger, index)) {
    ENCODE(set_sampler(self, sampler, index));
}

METHOD(MTLComputeCommandEncoder, void, "useResource:usage:", (id, resource), (NSUInteger, usage)) {
    ENCODE(declare(self, resource, usage));
}

METHOD(MTLComputeCommandEncoder, void, "memoryBarrierWithScope:", (NSUInteger, scope)) {
    ENCODE(barrier(self, scope));
}

METHOD(MTLComputeCommandEncoder, void, "updateFence:", (id, fence)) {
    ENCODE(fence_update(&self->base, fence));
}

METHOD(MTLComputeCommandEncoder, void, "waitForFence:", (id, fence)) {
    ENCODE(fence_wait(&self->base, fence));
}
