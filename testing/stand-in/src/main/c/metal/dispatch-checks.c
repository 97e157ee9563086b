#include "bindings.h"

static constexpr NSUInteger MAX_THREADS_PER_SIDE = 0xFFFFFFFF;

#define SIZE_FORMAT "%lu x %lu x %lu"
#define SIDES(size) size.width, size.height, size.depth

static bool is_empty(MTLSize size) {
    return !size.width || !size.height || !size.depth;
}

static bool has_side_above(MTLSize size, NSUInteger limit) {
    return size.width > limit || size.height > limit || size.depth > limit;
}

static bool group_fits(const MTLComputePipelineState *pipeline, MTLSize group) {
    NSUInteger limit = pipeline->resource.device->gpu->limits.max_threads;
    NSUInteger threads = group.width * group.height * group.depth;
    if (is_empty(group)) return violation("empty-threadgroup", "a group of " SIZE_FORMAT, SIDES(group));
    MTLSize required = pipeline->kernel->required_group;
    if (!is_empty(required) && memcmp(&required, &group, sizeof group)) {
        return violation("required-threadgroup-size-mismatch", SIZE_FORMAT " is not " SIZE_FORMAT, SIDES(group),
                         SIDES(required));
    }
    // The sides come first, since the product of huge ones wraps.
    if (has_side_above(group, limit) || threads > limit) {
        return violation("threadgroup-over-device-limit", SIZE_FORMAT " threads exceed %lu", SIDES(group), limit);
    }
    return threads <= pipeline->max_threads ||
           violation("threadgroup-over-pipeline-limit", "%lu threads exceed %lu", threads, pipeline->max_threads);
}

static bool grid_fits(const MTLDevice *device, MTLSize grid, MTLSize group, bool counts_groups) {
    MTLSize unit = counts_groups ? group : (MTLSize){1, 1, 1};
    MTLSize threads = {grid.width * unit.width, grid.height * unit.height, grid.depth * unit.depth};
    if (is_empty(grid)) return violation("empty-grid", "a grid of " SIZE_FORMAT, SIDES(grid));
    if (has_side_above(grid, MAX_THREADS_PER_SIDE) || has_side_above(threads, MAX_THREADS_PER_SIDE)) {
        return violation("grid-too-large", "a grid of " SIZE_FORMAT " has more than 2^32 - 1 threads along a side",
                         SIDES(grid));
    }
    return counts_groups || supports_family(device, MTLGPUFamilyApple4) || supports_family(device, MTLGPUFamilyMac2) ||
           violation("non-uniform-dispatch-unsupported", "\"%s\" lacks dispatchThreads", device->gpu->name);
}

// The validation layer counts whole groups, also where the last ones are smaller.
static bool built_ins_suit(const Kernel *kernel, MTLSize grid, MTLSize group, bool counts_groups) {
    MTLSize unit = counts_groups ? (MTLSize){1, 1, 1} : group;
    MTLSize groups = {(grid.width + unit.width - 1) / unit.width, (grid.height + unit.height - 1) / unit.height,
                      (grid.depth + unit.depth - 1) / unit.depth};
    const MTLSize sizes[] = {
        [MEASURES_THREADS] = {groups.width * group.width, groups.height * group.height, groups.depth * group.depth},
        [MEASURES_GROUP] = group,
        [MEASURES_GROUPS] = groups};
    for (const BuiltIn *each = kernel->built_ins; each < kernel->built_ins + kernel->built_in_count; each++) {
        MTLSize size = sizes[each->measure], largest = each->largest;
        if (size.width <= largest.width && size.height <= largest.height && size.depth <= largest.depth) continue;
        return violation("built-in-type-too-small", "the type of [[%s]] cannot hold " SIZE_FORMAT, each->attribute,
                         SIDES(size));
    }
    return true;
}

static bool is_aligned(const Argument *argument, NSUInteger offset, const Limits *limits) {
    NSUInteger alignment = argument->alignment ? argument->alignment : 1;
    if (argument->in_constant_space && alignment < limits->constant_alignment) alignment = limits->constant_alignment;
    return offset % alignment == 0 ||
           violation(argument->in_constant_space ? "constant-offset-misaligned" : "device-offset-misaligned",
                     "the offset %lu of %s is no multiple of %lu", offset, argument->name, alignment);
}

static bool buffer_suits(const Argument *argument, const Slot *slot, const Limits *limits) {
    if (!slot->length) {
        return violation("buffer-binding-missing", "%s needs buffer %lu", argument->name, argument->index);
    }
    if (!slot->buffer && is_written(argument)) {
        return violation("set-bytes-to-writable-argument", "%s is writable", argument->name);
    }
    if (slot->length < argument->size) {
        return violation("binding-smaller-than-argument", "%s needs %lu bytes and has %lu", argument->name,
                         argument->size, slot->length);
    }
    return !slot->buffer || is_aligned(argument, slot->offset, limits);
}

static bool threadgroup_memory_suits(const Argument *argument, NSUInteger length) {
    if (!length) return violation("threadgroup-length-not-set", "%s has no length", argument->name);
    return length >= argument->size ||
           violation("threadgroup-length-below-element", "%s needs %lu bytes and has %lu", argument->name,
                     argument->size, length);
}

static bool has_texels_for(const Argument *argument, const PixelFormat *format) {
    bool is_unsigned = strcmp(format->encoding, "UINT") == 0, is_signed = strcmp(format->encoding, "SINT") == 0;
    switch (argument->texture_data_type) {
        case MTLDataTypeUInt:
        case MTLDataTypeUShort: return is_unsigned;
        case MTLDataTypeInt:
        case MTLDataTypeShort: return is_signed;
        default: return !is_unsigned && !is_signed;
    }
}

static bool allows(const MTLTexture *texture, NSUInteger usage) {
    return texture->usage == MTLTextureUsageUnknown || texture->usage & usage;
}

static bool texture_suits(const Argument *argument, const MTLTexture *texture) {
    const char *name = argument->name;
    if (!texture) return violation("texture-binding-missing", "%s is not bound", name);
    const PixelFormat *format = texture->format;
    if (texture->type != argument->texture_type) {
        return violation("texture-type-mismatch", "%s does not take a texture of type %lu", name, texture->type);
    }
    if (!has_texels_for(argument, format)) {
        return violation("texture-data-type-mismatch", "%s does not take %s", name, format->name);
    }
    if (is_written(argument) && !allows(texture, MTLTextureUsageShaderWrite)) {
        return violation("texture-write-without-usage", "%s is written", name);
    }
    if (argument->access != MTLBindingAccessWriteOnly && !allows(texture, MTLTextureUsageShaderRead)) {
        return violation("texture-read-without-usage", "%s is read", name);
    }
    return argument->access != MTLBindingAccessReadWrite ||
           (format->tier && format->tier <= read_write_tier(texture->base.resource.device)) ||
           violation("texture-read-write-unsupported", "the device cannot both read and write %s", format->name);
}

static bool textures_suit(const Argument *argument, const Bindings *bindings) {
    for (size_t index = argument->index; index < argument->index + argument->array_length; index++) {
        if (!texture_suits(argument, index < TEXTURE_TABLE_SIZE ? bindings->textures[index] : nullptr)) return false;
    }
    return true;
}

static bool samplers_are_bound(const Argument *argument, const Bindings *bindings) {
    for (size_t index = argument->index; index < argument->index + argument->array_length; index++) {
        if (index < SAMPLER_TABLE_SIZE && bindings->samplers[index]) continue;
        return violation("sampler-binding-missing", "%s needs sampler %lu", argument->name, index);
    }
    return true;
}

static bool is_satisfied(const Argument *argument, const Bindings *bindings, const Limits *limits) {
    if (argument->index < TABLE_SIZE && argument->binding_type == MTLBindingTypeBuffer) {
        return buffer_suits(argument, &bindings->buffers[argument->index], limits);
    }
    if (argument->index < TABLE_SIZE && argument->binding_type == MTLBindingTypeThreadgroupMemory) {
        return threadgroup_memory_suits(argument, bindings->threadgroup_lengths[argument->index]);
    }
    if (argument->binding_type == MTLBindingTypeTexture) return textures_suit(argument, bindings);
    if (argument->binding_type == MTLBindingTypeSampler) return samplers_are_bound(argument, bindings);
    return violation("not-modelled", "%s is of a kind that the encoder cannot bind", argument->name);
}

bool may_dispatch(const Bindings *bindings, MTLSize grid, MTLSize group, bool counts_groups) {
    const MTLComputePipelineState *pipeline = bindings->pipeline;
    if (!pipeline) return violation("dispatch-without-pipeline", "the encoder has no pipeline");
    const MTLDevice *device = pipeline->resource.device;
    const Limits *limits = &device->gpu->limits;
    const Kernel *kernel = pipeline->kernel;
    if (!group_fits(pipeline, group) || !grid_fits(device, grid, group, counts_groups)) return false;
    if (!built_ins_suit(kernel, grid, group, counts_groups)) return false;
    for (const Argument *argument = kernel->arguments; argument < kernel->arguments + kernel->count; argument++) {
        if (argument->used && !is_satisfied(argument, bindings, limits)) return false;
    }
    // Every length that is set counts, even one left over from another pipeline.
    return pipeline->static_threadgroup_bytes + bindings->threadgroup_total <= limits->max_threadgroup_memory ||
           violation("threadgroup-total-over-limit", "%lu static and %lu dynamic bytes exceed %lu",
                     pipeline->static_threadgroup_bytes, bindings->threadgroup_total, limits->max_threadgroup_memory);
}
