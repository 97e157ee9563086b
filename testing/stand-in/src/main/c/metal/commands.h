// Queues, command buffers and the schedule that runs them.
#pragma once
#include "resources.h"

// The counts are under the schedule's lock.
typedef struct {
    Object object;
    MTLDevice *device;
    NSUInteger slots, uncommitted, committed;
    // The one that has started and not ended.
    struct MTLCommandBuffer *current;
} MTLCommandQueue;

// A dispatch. The encoder is an index into the labels, and the command buffer holds the pipeline.
typedef struct {
    const MTLComputePipelineState *pipeline;
    NSUInteger encoder;
} Site;

typedef struct MTLCommandBuffer {
    Object object;
    MTLCommandQueue *queue;
    NSUInteger serial;
    bool retains_references, reports_encoders;

    // Set during each call that encodes, so that two at once are seen, and the second does no damage.
    _Atomic bool is_busy;
    _Atomic bool is_committed;
    // The thread that opened the encoder that has not ended, or 0.
    _Atomic uintptr_t encoding_thread;
    Block commands, bytes, resources;
    // For the order of untracked resources. Encoders are numbered from 1.
    NSUInteger encoder_count;
    Block untracked_touches, fence_updates;
    // The label, or null, of each encoder that has ended. Those of MPS are among them.
    Block encoder_labels, sites;
    long blamed_encoder;
    NSArray *logs;

    // From the commit on, these are under the schedule's lock.
    struct MTLCommandBuffer *next;
    NSUInteger status, error_code;
    bool fails, skips_dispatches;
    double start_time, end_time;
} MTLCommandBuffer;

extern Class MTLCommandQueue_class, MTLCommandBuffer_class;

// Brackets a call that encodes. There is nothing to leave if entering failed.
bool command_buffer_enter(MTLCommandBuffer *buffer);
void command_buffer_leave(MTLCommandBuffer *buffer);

void command_buffer_use(MTLCommandBuffer *buffer, Resource *resource);

// Reports a command buffer that is committed, or that has an encoder open.
bool command_buffer_may_open(const MTLCommandBuffer *buffer);

// Appends a command's header, and returns room for its struct.
void *command_buffer_record(MTLCommandBuffer *buffer, Command header, size_t size);
#define RECORD(buffer, kind, T) (*(T *)command_buffer_record(buffer, (Command){kind, false, 0}, sizeof(T)))

// Lets go of the recorded work and all that it used.
void command_buffer_clear(MTLCommandBuffer *buffer);

id encoder_infos_new(const MTLCommandBuffer *buffer);

void capture_note_commit(const MTLDevice *device);

// Waits for a free slot, unless the wait could never end.
bool schedule_reserve(MTLCommandQueue *queue);
void schedule_cancel(MTLCommandQueue *queue);
void schedule_commit(MTLCommandBuffer *buffer);
void schedule_await(MTLCommandBuffer *buffer);
NSUInteger schedule_status(MTLCommandBuffer *buffer);
