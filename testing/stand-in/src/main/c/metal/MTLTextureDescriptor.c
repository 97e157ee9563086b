#include "resources.h"

enum { MAX_SIDE = 16384, MAX_APPLE10_SIDE = 32768, MAX_3D_SIDE = 2048, MAX_LAYERS = 2048 };

#define FORMAT_ROW(name, value, channels, bits, encoding, tier) \
    {#name, #channels, #encoding, name, bits, (sizeof #channels - 1) * bits / 8, tier},
static const PixelFormat formats[] = {PIXEL_FORMATS(FORMAT_ROW)};

static void prepare(void *object) {
    MTLTextureDescriptor *self = object;
    self->type = MTLTextureType2D;
    self->pixel_format = MTLPixelFormatRGBA8Unorm;
    self->size = (MTLSize){1, 1, 1};
    self->array_length = 1;
    self->options = MTLResourceStorageModeManaged;
    self->usage = MTLTextureUsageShaderRead;
}

CLASS(MTLTextureDescriptor, NSObject, .exposure = ALLOCATABLE, .prepare = prepare)
SETTER(MTLTextureDescriptor, "setTextureType:", NSUInteger, type)
SETTER(MTLTextureDescriptor, "setPixelFormat:", NSUInteger, pixel_format)
SETTER(MTLTextureDescriptor, "setWidth:", NSUInteger, size.width)
SETTER(MTLTextureDescriptor, "setHeight:", NSUInteger, size.height)
SETTER(MTLTextureDescriptor, "setDepth:", NSUInteger, size.depth)
SETTER(MTLTextureDescriptor, "setArrayLength:", NSUInteger, array_length)
SETTER(MTLTextureDescriptor, "setResourceOptions:", NSUInteger, options)
SETTER(MTLTextureDescriptor, "setUsage:", NSUInteger, usage)

const PixelFormat *format_of(const MTLTextureDescriptor *descriptor) {
    for (size_t i = 0; i < COUNT_OF(formats); i++) {
        if (formats[i].value == descriptor->pixel_format) return &formats[i];
    }
    return nullptr;
}

static const char *kind_of(const MTLTextureDescriptor *descriptor) {
    switch (descriptor->type) {
        case MTLTextureType1D: return "TEXTURE_1D";
        case MTLTextureType2D: return "TEXTURE_2D";
        case MTLTextureType2DArray: return "TEXTURE_2D_ARRAY";
        case MTLTextureType3D: return "TEXTURE_3D";
        default: return nullptr;
    }
}

Shape shape_of(const MTLTextureDescriptor *descriptor) {
    const PixelFormat *format = format_of(descriptor);
    MTLSize size = {descriptor->size.width, descriptor->size.height, descriptor->size.depth * descriptor->array_length};
    return (Shape){kind_of(descriptor), format->channels, format->encoding, format->bits, size};
}

NSUInteger max_texture_side(const MTLDevice *device, NSUInteger type) {
    if (type == MTLTextureType3D) return MAX_3D_SIDE;
    return supports_family(device, MTLGPUFamilyApple10) ? MAX_APPLE10_SIDE : MAX_SIDE;
}

static bool has_legal_size(const MTLDevice *device, const MTLTextureDescriptor *self) {
    MTLSize size = self->size;
    NSUInteger layers = self->array_length;
    NSUInteger side = max_texture_side(device, self->type);
    bool is_consistent = size.width && size.height && size.depth && layers &&
                         (size.height == 1 || self->type != MTLTextureType1D) &&
                         (size.depth == 1 || self->type == MTLTextureType3D) &&
                         (layers == 1 || self->type == MTLTextureType2DArray);
    bool is_small = size.width <= side && size.height <= side && size.depth <= side && layers <= MAX_LAYERS;
    return (is_consistent && is_small) ||
           violation(is_consistent ? "texture-too-large" : "texture-descriptor-inconsistent",
                     "type %lu with %lu x %lu x %lu texels and %lu layers", self->type, size.width, size.height,
                     size.depth, layers);
}

static bool is_legal(const MTLDevice *device, const MTLTextureDescriptor *self) {
    const PixelFormat *format = format_of(self);
    if (!format || !kind_of(self) || self->usage > (MTLTextureUsageShaderRead | MTLTextureUsageShaderWrite)) {
        return violation("not-modelled", "a texture of type %lu, format %lu and usage %#lx", self->type,
                         self->pixel_format, self->usage);
    }
    if (!are_resource_options(self->options) || !has_legal_size(device, self)) return false;
    if (is_real_apple_gpu(device)) return true;
    // Apple's feature tables give these two to its own GPUs alone.
    if ((self->options & STORAGE_MODE) == MTLResourceStorageModeShared) {
        return violation("texture-storage-unsupported", "\"%s\" has no shared textures", device->gpu->name);
    }
    return !(self->usage & MTLTextureUsageShaderWrite) || strcmp(format->encoding, "SRGB") != 0 ||
           violation("texture-format-not-writable", "\"%s\" cannot write %s", device->gpu->name, format->name);
}

const MTLTextureDescriptor *legal_descriptor(const MTLDevice *device, id descriptor) {
    const MTLTextureDescriptor *given = EXPECT(MTLTextureDescriptor, descriptor);
    return given && is_legal(device, given) ? given : nullptr;
}
