#include "diagnostics.h"

static void dealloc(void *object) {
    MTLCommandBuffer *self = object;
    if (!self->is_committed) schedule_cancel(self->queue);
    command_buffer_clear(self);
    EACH(char *, label, &self->encoder_labels) free(*label);
    block_free(&self->encoder_labels);
    drop(self->logs);
    drop(self->queue);
}

CLASS(MTLCommandBuffer, NSObject, .dealloc = dealloc)
LABELLED(MTLCommandBuffer)

bool command_buffer_enter(MTLCommandBuffer *buffer) {
    return !__c11_atomic_exchange(&buffer->is_busy, true, __ATOMIC_ACQUIRE) ||
           violation("command-buffer-shared-by-threads", "two threads are encoding at once");
}

void command_buffer_leave(MTLCommandBuffer *buffer) {
    __c11_atomic_store(&buffer->is_busy, false, __ATOMIC_RELEASE);
}

// Without retained references too, or a caller's mistake would crash the JVM. The schedule reports that mistake.
void command_buffer_use(MTLCommandBuffer *buffer, Resource *resource) {
    if (resource->last_user == buffer->serial) return;
    resource->last_user = buffer->serial;
    APPEND(&buffer->resources, id) = hold(resource);
}

bool command_buffer_may_open(const MTLCommandBuffer *buffer) {
    uintptr_t opener = buffer->encoding_thread;
    if (buffer->is_committed) return violation("encode-after-commit", "the command buffer is committed");
    return !opener ||
           violation(opener == thread_number() ? "second-encoder-while-open" : "command-buffer-shared-by-threads",
                     "the command buffer has an open encoder");
}

void *command_buffer_record(MTLCommandBuffer *buffer, Command header, size_t size) {
    if (header.kind == PRODUCT) {
        APPEND(&buffer->encoder_labels, char *) = nullptr;
        if (strikes(FUNCTION_LOG_OF_MPS)) function_log_add(buffer, nullptr, "1", "Invalid device load");
    }
    APPEND(&buffer->commands, Command) = header;
    return block_extend(&buffer->commands, size);
}

void command_buffer_clear(MTLCommandBuffer *buffer) {
    EACH(id, resource, &buffer->resources) drop(*resource);
    block_free(&buffer->resources);
    block_free(&buffer->commands);
    block_free(&buffer->untracked_touches);
    block_free(&buffer->fence_updates);
    block_free(&buffer->bytes);
    block_free(&buffer->sites);
}

METHOD(MTLCommandBuffer, void, "commit") {
    if (!command_buffer_enter(self)) return;
    if (self->is_committed) {
        violation("commit-twice", "the command buffer is committed already");
    } else if (self->encoding_thread) {
        violation("commit-with-open-encoder", "an encoder has not been ended");
    } else {
        self->error_code = take_command_buffer_error();
        self->blamed_encoder = blamed_encoder;
        diagnostics_watch(self);
        self->fails = self->error_code || strikes(COMMAND_BUFFER_WITHOUT_ERROR);
        self->skips_dispatches = !executes_kernels;
        capture_note_commit(self->queue->device);
        schedule_commit(self);
    }
    command_buffer_leave(self);
}

METHOD(MTLCommandBuffer, void, "waitUntilCompleted") {
    if (self->is_committed) {
        schedule_await(self);
    } else {
        violation("wait-without-commit", "the command buffer is not committed, so the wait would not end");
    }
}

METHOD(MTLCommandBuffer, NSUInteger, "status") {
    return schedule_status(self);
}

static bool has_ended(MTLCommandBuffer *buffer) {
    return schedule_status(buffer) >= MTLCommandBufferStatusCompleted;
}

METHOD(MTLCommandBuffer, id, "error") {
    if (!has_ended(self) || !self->error_code) return nullptr;
    char text[64];
    snprintf(text, sizeof text, "The command buffer was aborted (code %lu)", self->error_code);
    id error = error_new("MTLCommandBufferErrorDomain", self->error_code, text);
    if (self->reports_encoders) error_add(error, "MTLCommandBufferEncoderInfoErrorKey", encoder_infos_new(self));
    return autoreleased(error);
}

static bool has_times(MTLCommandBuffer *buffer) {
    return has_ended(buffer) && !is_virtual(buffer->queue->device);
}

METHOD(MTLCommandBuffer, double, "GPUStartTime") {
    return has_times(self) ? self->start_time : 0;
}

METHOD(MTLCommandBuffer, double, "GPUEndTime") {
    return has_times(self) ? self->end_time : 0;
}
