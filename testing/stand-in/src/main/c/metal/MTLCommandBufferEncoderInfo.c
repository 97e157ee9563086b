// What the error of a command buffer says of its encoders, if its descriptor asked for that.
#include "commands.h"

typedef struct {
    Object object;
    NSInteger state;
} MTLCommandBufferEncoderInfo;

CLASS(MTLCommandBufferEncoderInfo, NSObject)

static NSInteger state_of(long encoder, long blamed) {
    if (blamed < 0) return MTLCommandEncoderErrorStateAffected;
    if (encoder == blamed) return MTLCommandEncoderErrorStateFaulted;
    return encoder < blamed ? MTLCommandEncoderErrorStateCompleted : MTLCommandEncoderErrorStatePending;
}

id encoder_infos_new(const MTLCommandBuffer *buffer) {
    NSArray *infos = array_new();
    EACH(char *, label, &buffer->encoder_labels) {
        MTLCommandBufferEncoderInfo *info = NEW(MTLCommandBufferEncoderInfo);
        info->object.label = *label ? copy_text(*label, strlen(*label)) : nullptr;
        info->state = state_of(LENGTH(&infos->elements, id), buffer->blamed_encoder);
        array_add(infos, info);
    }
    return (id)infos;
}

METHOD(MTLCommandBufferEncoderInfo, id, "label") {
    return autoreleased(string_new(self->object.label ? self->object.label : ""));
}

METHOD(MTLCommandBufferEncoderInfo, NSInteger, "errorState") {
    return self->state;
}
