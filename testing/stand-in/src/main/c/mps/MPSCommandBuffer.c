// It stands for its root, which MPS replaces whenever it commits.
#include "../runtime/selector.h"
#include "graph.h"

void objc_msgSend(void);

#define SEND(R, receiver, selector) ((R (*)(void *, SEL))(void *)objc_msgSend)(receiver, sel_registerName(selector))

static void dealloc(void *object) {
    drop(((MPSCommandBuffer *)object)->root);
}

CLASS(MPSCommandBuffer, NSObject, .exposure = NAMED, .dealloc = dealloc)

CLASS_METHOD(MPSCommandBuffer, id, "commandBufferWithCommandBuffer:", (id, buffer)) {
    MTLCommandBuffer *root = EXPECT(MTLCommandBuffer, buffer);
    if (!root) return nullptr;
    MPSCommandBuffer *wrapper = NEW(MPSCommandBuffer);
    wrapper->root = hold(root);
    return autoreleased(wrapper);
}

bool commit_and_continue(MPSCommandBuffer *buffer) {
    MTLCommandBuffer *next = SEND(MTLCommandBuffer *, buffer->root->queue, "commandBuffer");
    if (!next) return false;
    SEND(void, buffer->root, "commit");
    drop(buffer->root);
    buffer->root = hold(next);
    return true;
}

#define FORWARDED(R, selector) METHOD(MPSCommandBuffer, R, selector) { return SEND(R, self->root, selector); }

FORWARDED(void, "commit")
FORWARDED(void, "waitUntilCompleted")
FORWARDED(NSUInteger, "status")
FORWARDED(id, "error")
FORWARDED(double, "GPUStartTime")
FORWARDED(double, "GPUEndTime")
