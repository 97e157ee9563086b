#include "encoder.h"

typedef MTLCommandEncoder MTLBlitCommandEncoder;

enum { MAC_ALIGNMENT = 4 };

// From here on Metal.jl saw a copy leave part of its target untouched.
static constexpr NSUInteger BROKEN_COPY_SIZE = 1UL << 32;

CLASS(MTLBlitCommandEncoder, MTLCommandEncoder)

METHOD(MTLCommandBuffer, id, "blitCommandEncoder") {
    return autoreleased(encoder_new(&MTLBlitCommandEncoder_class, self));
}

static bool is_inside(const MTLBuffer *buffer, NSUInteger offset, NSUInteger size) {
    return fits(offset, size, buffer->length) ||
           violation("copy-out-of-range", "%lu bytes from %lu of %lu", size, offset, buffer->length);
}

static bool is_legal_range(const MTLBuffer *buffer, NSUInteger offset, NSUInteger size) {
    return is_inside(buffer, offset, size) &&
           (is_real_apple_gpu(buffer->base.resource.device) || (offset | size) % MAC_ALIGNMENT == 0 ||
            violation("copy-or-fill-not-multiple-of-4", "%lu bytes from %lu", size, offset));
}

static bool is_legal_size(NSUInteger size) {
    if (!size) return violation("copy-empty", "a copy of no bytes");
    return size < BROKEN_COPY_SIZE || violation("copy-4gib-or-more", "one copy of %lu bytes", size);
}

static void copy(MTLBlitCommandEncoder *self, id source, NSUInteger from, id target, NSUInteger to, NSUInteger size) {
    const MTLBuffer *in = USE(MTLBuffer, source), *out = in ? USE(MTLBuffer, target) : nullptr;
    if (!out || !is_legal_range(in, from, size) || !is_legal_range(out, to, size) || !is_legal_size(size)) return;
    if (overlap(&in->base, (NSRange){from, size}, &out->base, (NSRange){to, size})) {
        violation("copy-overlapping", "%lu bytes from %lu to %lu", size, from, to);
    } else if (is_fenced(self, part(in, from, size, false)) && is_fenced(self, part(out, to, size, true))) {
        RECORD(self->commands, COPY, Copy) = (Copy){handle_of(&in->base), from, handle_of(&out->base), to, size};
    }
}

static void fill(MTLBlitCommandEncoder *self, id buffer, NSRange range, unsigned char value) {
    const MTLBuffer *out = USE(MTLBuffer, buffer);
    if (!out || !is_legal_range(out, range.location, range.length)) return;
    if (!range.length) {
        violation("fill-empty-range", "a fill of no bytes");
    } else if (is_fenced(self, part(out, range.location, range.length, true))) {
        RECORD(self->commands, FILL, Fill) = (Fill){handle_of(&out->base), range.location, range.length, value};
    }
}

static void synchronize(MTLBlitCommandEncoder *self, id resource) {
    const MTLResource *managed = USE(MTLResource, resource);
    const MTLBuffer *buffer = (MTLBuffer *)managed;
    if (!managed) return;
    if (storage_of(managed) != MTLResourceStorageModeManaged) {
        violation("synchronize-not-managed", "the %s is not managed", resource->class->name);
    } else if (resource->class == &MTLBuffer_class && buffer->host_copy) {
        RECORD(self->commands, COPY, Copy) =
            (Copy){handle_of(managed), 0, buffer->host_copy->answer.handle, 0, buffer->length};
    }
}

// One copy reaches one layer, so the depth of an array is 1 here.
static bool is_legal_region(const MTLTexture *texture, NSUInteger slice, NSUInteger level, const TextureCopy *copy) {
    MTLOrigin at = copy->origin;
    MTLSize size = copy->size;
    if (!size.width || !size.height || !size.depth) return violation("copy-empty", "a copy of no texels");
    return (!level && slice < texture->array_length && fits(at.x, size.width, texture->size.width) &&
            fits(at.y, size.height, texture->size.height) && fits(at.z, size.depth, texture->size.depth)) ||
           violation("texture-copy-outside-level", "%lu x %lu x %lu texels at (%lu, %lu, %lu) of slice %lu, level %lu",
                     size.width, size.height, size.depth, at.x, at.y, at.z, slice, level);
}

// A stride that is not needed may be 0, and is then filled in. Apple documents rows of up to 32,767 texels, but the
// validation layer allows only those of the widest texture.
static bool has_legal_layout(const MTLBuffer *buffer, const MTLTexture *texture, TextureCopy *copy) {
    NSUInteger texel = texture->format->byte_size;
    MTLSize size = copy->size;
    if (!copy->bytes_per_row && size.height == 1 && size.depth == 1) copy->bytes_per_row = size.width * texel;
    NSUInteger row = copy->bytes_per_row, rows = span(row, size.height, 0);
    if (!copy->bytes_per_image && size.depth == 1) copy->bytes_per_image = rows;
    NSUInteger image = copy->bytes_per_image;
    if (copy->offset % texel) {
        return violation("texture-copy-offset-misaligned", "offset %lu with texels of %lu bytes", copy->offset, texel);
    }
    if (row % texel || image % texel || row < size.width * texel || image < rows ||
        row > max_texture_side(texture->base.resource.device, texture->type) * texel) {
        return violation("texture-copy-stride-invalid", "strides %lu and %lu for %lu x %lu texels of %lu bytes", row,
                         image, size.width, size.height, texel);
    }
    NSUInteger reach = span(image, size.depth - 1, span(row, size.height - 1, size.width * texel));
    if (!is_inside(buffer, copy->offset, reach) || !is_legal_size(size.width * size.height * size.depth * texel)) {
        return false;
    }
    // Dawn splits its copies because the validation layer counts the padding after the last texel too.
    return fits(copy->offset, span(image, size.depth, 0), buffer->length) ||
           violation("texture-copy-padding-out-of-range", "%lu images of %lu bytes from %lu of %lu", size.depth, image,
                     copy->offset, buffer->length);
}

static void copy_texels(MTLBlitCommandEncoder *self, id texture, NSUInteger slice, NSUInteger level, id buffer,
                        TextureCopy copy) {
    const MTLTexture *texels = USE(MTLTexture, texture);
    const MTLBuffer *bytes = texels ? USE(MTLBuffer, buffer) : nullptr;
    if (!bytes || !is_legal_region(texels, slice, level, &copy)) return;
    if (!has_legal_layout(bytes, texels, &copy)) return;
    Touch of_bytes = part(bytes, copy.offset, copy.bytes_per_image * copy.size.depth, !copy.fills_texture);
    if (!is_fenced(self, whole(&texels->base, copy.fills_texture)) || !is_fenced(self, of_bytes)) return;
    copy.texture = handle_of(&texels->base);
    copy.buffer = handle_of(&bytes->base);
    copy.origin.z += slice;
    RECORD(self->commands, TEXTURE_COPY, TextureCopy) = copy;
}

METHOD(MTLBlitCommandEncoder, void, "copyFromBuffer:sourceOffset:toBuffer:destinationOffset:size:", (id, source),
       (NSUInteger, from), (id, target), (NSUInteger, to), (NSUInteger, size)) {
    ENCODE(copy(self, source, from, target, to, size));
}

METHOD(MTLBlitCommandEncoder, void, "fillBuffer:range:value:", (id, buffer), (NSRange, range), (unsigned char, value)) {
    ENCODE(fill(self, buffer, range, value));
}

METHOD(MTLBlitCommandEncoder, void, "synchronizeResource:", (id, resource)) {
    ENCODE(synchronize(self, resource));
}

METHOD(MTLBlitCommandEncoder, void,
       "copyFromBuffer:sourceOffset:sourceBytesPerRow:sourceBytesPerImage:sourceSize:toTexture:destinationSlice:"
       "destinationLevel:destinationOrigin:",
       (id, buffer), (NSUInteger, offset), (NSUInteger, row), (NSUInteger, image), (MTLSize, size), (id, texture),
       (NSUInteger, slice), (NSUInteger, level), (MTLOrigin, origin)) {
    TextureCopy copy = {true, 0, origin, size, 0, offset, row, image};
    ENCODE(copy_texels(self, texture, slice, level, buffer, copy));
}

METHOD(MTLBlitCommandEncoder, void,
       "copyFromTexture:sourceSlice:sourceLevel:sourceOrigin:sourceSize:toBuffer:destinationOffset:"
       "destinationBytesPerRow:destinationBytesPerImage:",
       (id, texture), (NSUInteger, slice), (NSUInteger, level), (MTLOrigin, origin), (MTLSize, size), (id, buffer),
       (NSUInteger, offset), (NSUInteger, row), (NSUInteger, image)) {
    TextureCopy copy = {false, 0, origin, size, 0, offset, row, image};
    ENCODE(copy_texels(self, texture, slice, level, buffer, copy));
}

METHOD(MTLBlitCommandEncoder, void, "updateFence:", (id, fence)) {
    ENCODE(fence_update(self, fence));
}

METHOD(MTLBlitCommandEncoder, void, "waitForFence:", (id, fence)) {
    ENCODE(fence_wait(self, fence));
}
