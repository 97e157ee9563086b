#include "../runtime/selector.h"
#include "reflection.h"

typedef View MTLComputePipelineReflection, MTLBinding, MTLBufferBinding, MTLThreadgroupBinding, MTLTextureBinding;

// On macOS 13 isUsed is always NO, and it is MTLArgument's isActive that tells.
static bool has_broken_is_used(void) {
    return macos_version < MACOS(14, 0);
}

// Metal's bindings are MTLArguments too. Only what the protocols cannot tell is answered that way here.
static const Method *borrow(SEL selector) {
    bool is_borrowed = strcmp(selector->name, "arrayLength") == 0 ||
                       (has_broken_is_used() && strcmp(selector->name, "isActive") == 0);
    return is_borrowed ? MTLArgument_class.methods[false][selector->number] : nullptr;
}

CLASS(MTLComputePipelineReflection, NSObject, .exposure = NAMED, .dealloc = view_dealloc)
CLASS(MTLBinding, NSObject, .dealloc = view_dealloc, .borrow = borrow)
CLASS(MTLBufferBinding, MTLBinding)
CLASS(MTLThreadgroupBinding, MTLBinding)
CLASS(MTLTextureBinding, MTLBinding)

View *view_new(Class *class, const View *origin) {
    View *view = object_new(class);
    view->pipeline = hold(origin->pipeline);
    view->has_types = origin->has_types;
    return view;
}

void view_dealloc(void *view) {
    drop(((View *)view)->pipeline);
}

id reflection_new(MTLComputePipelineState *pipeline, bool has_types) {
    return (id)view_new(&MTLComputePipelineReflection_class, &(View){.pipeline = pipeline, .has_types = has_types});
}

// Intel and AMD GPUs fold what they ask of an offset into the constant address space into this number.
NSUInteger buffer_alignment(const View *binding) {
    const MTLDevice *device = binding->pipeline->resource.device;
    NSUInteger own = binding->argument->alignment;
    if (!binding->argument->in_constant_space || is_apple_gpu(device)) return own;
    return __builtin_elementwise_max(own, device->gpu->limits.constant_alignment);
}

// Void has all ones.
NSUInteger buffer_data_size(const View *binding) {
    return binding->argument->size ? binding->argument->size : ~0UL;
}

static Class *class_for(const Argument *argument) {
    switch (argument->binding_type) {
        case MTLBindingTypeBuffer: return &MTLBufferBinding_class;
        case MTLBindingTypeThreadgroupMemory: return &MTLThreadgroupBinding_class;
        case MTLBindingTypeTexture: return &MTLTextureBinding_class;
        default: return &MTLBinding_class;
    }
}

// It looks like a used parameter in all but its array length of 0.
static const Type TRACE_BYTE = {.data_type = MTLDataTypeChar};
static const Type TRACE_POINTER = {.data_type = MTLDataTypePointer, .element = &TRACE_BYTE, .stride = 1, .alignment = 1};
static const Argument TRACE_BUFFER = {
    .name = "__resource_tracking_impl_trace_buffer", .binding_type = MTLBindingTypeBuffer, .index = 30, .used = true,
    .access = MTLBindingAccessReadWrite, .size = 1, .alignment = 1, .type = &TRACE_BYTE, .pointer = &TRACE_POINTER};

METHOD(MTLComputePipelineReflection, id, "bindings") {
    const Kernel *kernel = self->pipeline->kernel;
    if (!kernel->count) return nullptr;
    bool is_old = strikes(BINDINGS_AS_ARGUMENTS);
    NSArray *bindings = array_new();
    for (size_t i = 0; i < kernel->count; i++) {
        View *binding = view_new(is_old ? &MTLArgument_class : class_for(&kernel->arguments[i]), self);
        binding->argument = &kernel->arguments[i];
        array_add(bindings, binding);
    }
    if (strikes(TRACE_BUFFER_BINDING)) {
        View *binding = view_new(&MTLBufferBinding_class, self);
        binding->argument = &TRACE_BUFFER;
        array_add(bindings, binding);
    }
    return autoreleased(bindings);
}

METHOD(MTLBinding, id, "name") {
    return autoreleased(string_new(self->argument->name));
}

METHOD(MTLBinding, NSInteger, "type") {
    return self->argument->binding_type;
}

METHOD(MTLBinding, NSUInteger, "index") {
    return self->argument->index;
}

METHOD(MTLBinding, NSUInteger, "access") {
    return self->argument->access;
}

METHOD(MTLBinding, BOOL, "isUsed") {
    return self->argument->used && !has_broken_is_used();
}

// Only a member of an argument buffer is not an argument, and none is listed.
METHOD(MTLBinding, BOOL, "isArgument") {
    return true;
}

METHOD(MTLBufferBinding, NSUInteger, "bufferAlignment") {
    return buffer_alignment(self);
}

METHOD(MTLBufferBinding, NSUInteger, "bufferDataSize") {
    return buffer_data_size(self);
}

METHOD(MTLBufferBinding, NSUInteger, "bufferDataType") {
    return self->argument->type->data_type;
}

METHOD(MTLBufferBinding, id, "bufferStructType") {
    return self->has_types ? struct_type(self, self->argument->type) : nullptr;
}

METHOD(MTLBufferBinding, id, "bufferPointerType") {
    return self->has_types ? argument_pointer_type(self) : nullptr;
}

METHOD(MTLThreadgroupBinding, NSUInteger, "threadgroupMemoryAlignment") {
    return self->argument->alignment;
}

METHOD(MTLThreadgroupBinding, NSUInteger, "threadgroupMemoryDataSize") {
    return self->argument->size;
}

METHOD(MTLTextureBinding, NSUInteger, "textureType") {
    return self->argument->texture_type;
}

METHOD(MTLTextureBinding, NSUInteger, "textureDataType") {
    return self->argument->texture_data_type;
}

// The CPU device compiles no depth textures.
METHOD(MTLTextureBinding, BOOL, "isDepthTexture") {
    return false;
}

METHOD(MTLTextureBinding, NSUInteger, "arrayLength") {
    return self->argument->array_length;
}
