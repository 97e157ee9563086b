// What compute and blit encoders share.
#pragma once
#include "commands.h"

typedef struct {
    Object object;
    MTLCommandBuffer *commands;
    bool is_open;
    // Its number in the command buffer, and that of the last encoder whose fence it has waited for.
    NSUInteger number, ordered_after;
} MTLCommandEncoder;

// The part of a resource that a command is taken to read or write.
typedef struct {
    const MTLResource *resource;
    NSRange range;
    bool is_written, is_atomic;
    NSUInteger encoder;
} Touch;

extern Class MTLCommandEncoder_class;

// Returns an open encoder with one reference, or null.
void *encoder_new(Class *class, MTLCommandBuffer *commands);

// Brackets a call on an encoder that is open and that no other thread is in.
bool encoder_enter(MTLCommandEncoder *encoder);

#define ENCODE(call)                                           \
    if (!checks_encoding) return call;                         \
    if (!encoder_enter((MTLCommandEncoder *)self)) return;     \
    call;                                                      \
    command_buffer_leave(((MTLCommandEncoder *)self)->commands)

// Returns an object of the encoder's device, which the command buffer now holds. Otherwise it gives null.
void *encoder_use(MTLCommandEncoder *encoder, Resource *resource);
#define USE(T, argument) \
    ((T *)encoder_use((MTLCommandEncoder *)self, (Resource *)(checks_encoding ? EXPECT(T, argument) : (T *)argument)))

void fence_update(MTLCommandEncoder *self, id fence);
void fence_wait(MTLCommandEncoder *self, id fence);

// Whether two ranges of resources are partly the same memory, which they can be through a heap too.
bool overlap(const MTLResource *a, NSRange in_a, const MTLResource *b, NSRange in_b);

// Whether the result depends on the order of the two.
bool conflict(const Touch *a, const Touch *b);

// Reports a touch of an untracked resource that no fence orders after a conflicting one of an earlier encoder.
bool is_fenced(MTLCommandEncoder *encoder, Touch touch);

static inline Touch whole(const MTLResource *resource, bool is_written) {
    return (Touch){.resource = resource, .range = {0, resource->extent.length}, .is_written = is_written};
}

static inline Touch part(const MTLBuffer *buffer, NSUInteger offset, NSUInteger length, bool is_written) {
    return (Touch){.resource = &buffer->base, .range = {offset, length}, .is_written = is_written};
}
