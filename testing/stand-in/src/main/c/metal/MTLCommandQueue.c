#include "commands.h"

enum { DEFAULT_SLOTS = 64 };

static void dealloc(void *object) {
    drop(((MTLCommandQueue *)object)->device);
}

CLASS(MTLCommandQueue, NSObject, .dealloc = dealloc)
LABELLED(MTLCommandQueue)

static Owned queue_new(MTLDevice *device, NSUInteger slots) {
    if (strikes(NIL_QUEUE)) return nullptr;
    MTLCommandQueue *queue = NEW(MTLCommandQueue);
    queue->device = hold(device);
    queue->slots = slots;
    return owned(queue);
}

METHOD(MTLDevice, Owned, "newCommandQueue") {
    return queue_new(self, DEFAULT_SLOTS);
}

METHOD(MTLDevice, Owned, "newCommandQueueWithMaxCommandBufferCount:", (NSUInteger, slots)) {
    return queue_new(self, slots);
}

typedef struct {
    Object object;
    NSUInteger error_options;
} MTLCommandBufferDescriptor;

CLASS(MTLCommandBufferDescriptor, NSObject, .exposure = ALLOCATABLE)
SETTER(MTLCommandBufferDescriptor, "setErrorOptions:", NSUInteger, error_options)

static id command_buffer_new(MTLCommandQueue *queue, bool retains_references) {
    static _Atomic NSUInteger serial;
    if (strikes(NIL_COMMAND_BUFFER) || !schedule_reserve(queue)) return nullptr;
    MTLCommandBuffer *buffer = NEW(MTLCommandBuffer);
    buffer->queue = hold(queue);
    buffer->serial = ++serial;
    buffer->retains_references = retains_references;
    return autoreleased(buffer);
}

METHOD(MTLCommandQueue, id, "commandBuffer") {
    return command_buffer_new(self, true);
}

METHOD(MTLCommandQueue, id, "commandBufferWithUnretainedReferences") {
    return command_buffer_new(self, false);
}

METHOD(MTLCommandQueue, id, "commandBufferWithDescriptor:", (id, descriptor)) {
    const MTLCommandBufferDescriptor *given = EXPECT(MTLCommandBufferDescriptor, descriptor);
    MTLCommandBuffer *buffer = given ? (MTLCommandBuffer *)command_buffer_new(self, true) : nullptr;
    if (buffer) buffer->reports_encoders = given->error_options & MTLCommandBufferErrorOptionEncoderExecutionStatus;
    return (id)buffer;
}
