#include "encoder.h"

static void end(MTLCommandEncoder *self) {
    const char *label = self->object.label;
    APPEND(&self->commands->encoder_labels, char *) = label ? copy_text(label, strlen(label)) : nullptr;
    self->is_open = false;
    self->commands->encoding_thread = 0;
}

static void dealloc(void *object) {
    MTLCommandEncoder *self = object;
    if (self->is_open) {
        violation("encoder-released-open", "an encoder was freed without endEncoding");
        end(self);
    }
    drop(self->commands);
}

CLASS(MTLCommandEncoder, NSObject, .dealloc = dealloc)
LABELLED(MTLCommandEncoder)

void *encoder_new(Class *class, MTLCommandBuffer *commands) {
    if (!command_buffer_enter(commands)) return nullptr;
    MTLCommandEncoder *encoder = nullptr;
    if (command_buffer_may_open(commands) && !strikes(NIL_ENCODER)) {
        encoder = object_new(class);
        encoder->commands = hold(commands);
        encoder->is_open = true;
        encoder->number = ++commands->encoder_count;
        commands->encoding_thread = thread_number();
    }
    command_buffer_leave(commands);
    return encoder;
}

bool encoder_enter(MTLCommandEncoder *encoder) {
    if (!command_buffer_enter(encoder->commands)) return false;
    if (encoder->is_open) return true;
    command_buffer_leave(encoder->commands);
    return violation("encode-after-end", "the encoder has ended");
}

static bool may_use(const MTLCommandEncoder *encoder, Resource *resource) {
    if (!resource || !is_same_device(encoder->commands->queue->device, resource->device, resource)) return false;
    return resource->object.class != &MTLBuffer_class || ((MTLBuffer *)resource)->length ||
           violation("nocopy-empty-on-vm", "a no-copy buffer that came back empty was used");
}

void *encoder_use(MTLCommandEncoder *encoder, Resource *resource) {
    if (checks_encoding && !may_use(encoder, resource)) return nullptr;
    command_buffer_use(encoder->commands, resource);
    return resource;
}

METHOD(MTLCommandEncoder, void, "endEncoding") {
    ENCODE(end(self));
}
