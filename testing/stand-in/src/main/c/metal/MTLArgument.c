// The reflection class that MTLBinding replaced in macOS 13. It has isActive, and neither isUsed nor isArgument.
#include "../runtime/selector.h"
#include "reflection.h"

typedef View MTLArgument;

CLASS(MTLArgument, NSObject, .exposure = NAMED, .dealloc = view_dealloc)

METHOD(MTLArgument, id, "name") {
    return autoreleased(string_new(self->argument->name));
}

// MTLArgumentType has the values of MTLBindingType.
METHOD(MTLArgument, NSUInteger, "type") {
    return self->argument->binding_type;
}

METHOD(MTLArgument, NSUInteger, "index") {
    return self->argument->index;
}

METHOD(MTLArgument, NSUInteger, "access") {
    return self->argument->access;
}

METHOD(MTLArgument, BOOL, "isActive") {
    return self->argument->used != 0;
}

static bool is_a(const MTLArgument *self, NSUInteger type, SEL selector) {
    return self->argument->binding_type == type ||
           violation("wrong-kind-of-argument", "%s does not apply to %s", selector->name, self->argument->name);
}

METHOD(MTLArgument, NSUInteger, "bufferAlignment") {
    return is_a(self, MTLBindingTypeBuffer, _cmd) ? buffer_alignment(self) : 0;
}

METHOD(MTLArgument, NSUInteger, "bufferDataSize") {
    return is_a(self, MTLBindingTypeBuffer, _cmd) ? buffer_data_size(self) : 0;
}

METHOD(MTLArgument, NSUInteger, "bufferDataType") {
    return is_a(self, MTLBindingTypeBuffer, _cmd) ? self->argument->type->data_type : 0;
}

METHOD(MTLArgument, id, "bufferStructType") {
    bool has_type = is_a(self, MTLBindingTypeBuffer, _cmd) && self->has_types;
    return has_type ? struct_type(self, self->argument->type) : nullptr;
}

METHOD(MTLArgument, id, "bufferPointerType") {
    return is_a(self, MTLBindingTypeBuffer, _cmd) && self->has_types ? argument_pointer_type(self) : nullptr;
}

METHOD(MTLArgument, NSUInteger, "threadgroupMemoryAlignment") {
    return is_a(self, MTLBindingTypeThreadgroupMemory, _cmd) ? self->argument->alignment : 0;
}

METHOD(MTLArgument, NSUInteger, "threadgroupMemoryDataSize") {
    return is_a(self, MTLBindingTypeThreadgroupMemory, _cmd) ? self->argument->size : 0;
}

METHOD(MTLArgument, NSUInteger, "textureType") {
    return is_a(self, MTLBindingTypeTexture, _cmd) ? self->argument->texture_type : 0;
}

METHOD(MTLArgument, NSUInteger, "textureDataType") {
    return is_a(self, MTLBindingTypeTexture, _cmd) ? self->argument->texture_data_type : 0;
}

METHOD(MTLArgument, BOOL, "isDepthTexture") {
    is_a(self, MTLBindingTypeTexture, _cmd);
    return false;
}

METHOD(MTLArgument, NSUInteger, "arrayLength") {
    return self->argument->array_length;
}
