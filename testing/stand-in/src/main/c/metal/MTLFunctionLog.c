// What shader validation reports, and the container of its reports, which is no array.
#include "diagnostics.h"

typedef struct {
    Object object;
    MTLFunction *function;
    NSString *encoder_label, *text;
} MTLFunctionLog;

typedef struct {
    Object object;
    NSArray *entries;
} NSFastEnumeration, MTLLogContainer;

static void dealloc_log(void *object) {
    MTLFunctionLog *self = object;
    drop(self->function);
    drop(self->encoder_label);
    drop(self->text);
}

static void dealloc_container(void *object) {
    drop(((MTLLogContainer *)object)->entries);
}

CLASS(MTLFunctionLog, NSObject, .dealloc = dealloc_log)
CLASS(NSFastEnumeration, NSObject)
CLASS(MTLLogContainer, NSFastEnumeration, .dealloc = dealloc_container)

void function_log_add(MTLCommandBuffer *buffer, MTLFunction *function, const char *encoder_label, const char *text) {
    MTLFunctionLog *log = NEW(MTLFunctionLog);
    log->function = hold(function);
    log->encoder_label = encoder_label ? string_new(encoder_label) : nullptr;
    log->text = string_new(text);
    if (!buffer->logs) buffer->logs = array_new();
    array_add(buffer->logs, log);
}

// The header promises an object, but without a report there is none.
METHOD(MTLCommandBuffer, id, "logs") {
    if (schedule_status(self) < MTLCommandBufferStatusCompleted || !self->logs) return nullptr;
    MTLLogContainer *container = NEW(MTLLogContainer);
    container->entries = hold(self->logs);
    return autoreleased(container);
}

// It gives one entry at a time, from its own memory, and leaves the caller's array alone.
METHOD(NSFastEnumeration, NSUInteger, "countByEnumeratingWithState:objects:count:", (NSFastEnumerationState *, state),
       (id *, objects), (NSUInteger, count)) {
    if (!objects || !count) return violation("enumeration-without-room", "the caller gave no array");
    if (state->state >= LENGTH(&self->entries->elements, id)) return 0;
    state->mutationsPtr = state->extra;
    state->itemsPtr = (id *)self->entries->elements.bytes + state->state++;
    return 1;
}

METHOD(MTLFunctionLog, NSUInteger, "type") {
    return MTLFunctionLogTypeValidation;
}

METHOD(MTLFunctionLog, id, "function") {
    return (id)self->function;
}

METHOD(MTLFunctionLog, id, "encoderLabel") {
    return (id)self->encoder_label;
}

METHOD(MTLFunctionLog, id, "description") {
    return (id)self->text;
}

METHOD(NSObject, id, "description") {
    return autoreleased(string_new(self->object.class->name));
}
