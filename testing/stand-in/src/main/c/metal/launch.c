// Turns what a compute encoder has bound into a command for the CPU device.
#include "compute.h"
#include "diagnostics.h"

#define EACH_USED(argument, kernel)                                                                          \
    for (const Argument *argument = kernel->arguments; argument < kernel->arguments + kernel->count; argument++) \
        if (argument->used)

void declare_buffer(Block *declared, const MTLBuffer *buffer, bool is_written) {
    NSUInteger handle = handle_of(&buffer->base), kind = is_written ? DECLARED_WRITABLE : DECLARED_READABLE;
    EACH(Operand, operand, declared) {
        if (operand->object != handle || operand->kind < DECLARED_READABLE) continue;
        if (is_written) operand->kind = kind;
        return;
    }
    APPEND(declared, Operand) = (Operand){.kind = kind, .object = handle};
}

static bool is_atomic(const Type *type) {
    return type->data_type == MTLDataTypeStruct && type->count == 1 && strcmp(type->members->name, "__s") == 0;
}

// Metal is not told where a binding ends, and dispatches may share a buffer by working on different parts of it. So
// only the first element counts as touched.
static void list_touches(const Bindings *bindings, Block *touches) {
    const Kernel *kernel = bindings->pipeline->kernel;
    EACH_USED(argument, kernel) {
        if (argument->binding_type == MTLBindingTypeTexture) {
            for (size_t i = 0; i < argument->array_length; i++) {
                APPEND(touches, Touch) = whole(&bindings->textures[argument->index + i]->base, is_written(argument));
            }
        } else if (argument->binding_type == MTLBindingTypeBuffer && bindings->buffers[argument->index].buffer) {
            const Slot *slot = &bindings->buffers[argument->index];
            Touch touch = part(slot->buffer, slot->offset, argument->size ? argument->size : 1, is_written(argument));
            touch.is_atomic = is_atomic(argument->type);
            APPEND(touches, Touch) = touch;
        }
    }
}

static bool is_ordered(MTLComputeCommandEncoder *encoder, const Block *touches) {
    EACH(Touch, touch, touches) {
        EACH(Touch, earlier, &encoder->since_barrier) {
            if (!conflict(earlier, touch)) continue;
            return violation("concurrent-dispatch-without-barrier", "two dispatches share a %s that one of them writes",
                             touch->resource->resource.object.class->name);
        }
        if (!is_fenced(&encoder->base, *touch)) return false;
    }
    if (encoder->is_concurrent) {
        EACH(Touch, touch, touches) APPEND(&encoder->since_barrier, Touch) = *touch;
    }
    return true;
}

// A bound buffer is resident, so it can be reached by its address too.
static void list_buffer(const Argument *argument, const Slot *slot, Block *operands) {
    NSUInteger handle = slot->buffer ? handle_of(&slot->buffer->base) : 0;
    if (slot->buffer && slot->buffer->has_told_address) declare_buffer(operands, slot->buffer, is_written(argument));
    APPEND(operands, Operand) = (Operand){handle ? BUFFER : BYTES, argument->index, handle, slot->offset, slot->length};
}

static void list_operands(const Bindings *bindings, Block *operands) {
    const Kernel *kernel = bindings->pipeline->kernel;
    EACH_USED(argument, kernel) {
        NSUInteger index = argument->index;
        if (argument->binding_type == MTLBindingTypeBuffer) {
            list_buffer(argument, &bindings->buffers[index], operands);
        } else if (argument->binding_type == MTLBindingTypeThreadgroupMemory) {
            NSUInteger length = bindings->threadgroup_lengths[index];
            APPEND(operands, Operand) = (Operand){THREADGROUP_MEMORY, index, 0, 0, length};
        } else if (argument->binding_type == MTLBindingTypeTexture) {
            for (size_t i = index; i < index + argument->array_length; i++) {
                APPEND(operands, Operand) = (Operand){TEXTURE, i, handle_of(&bindings->textures[i]->base), 0, 0};
            }
        } else if (argument->binding_type == MTLBindingTypeSampler) {
            for (size_t i = index; i < index + argument->array_length; i++) {
                APPEND(operands, Operand) = (Operand){SAMPLER, i, bindings->samplers[i]->allocation->answer.handle, 0, 0};
            }
        }
    }
}

static void record(MTLComputeCommandEncoder *encoder, Dispatch dispatch) {
    MTLCommandBuffer *commands = encoder->base.commands;
    Block operands = {};
    EACH(Operand, operand, &encoder->declared) APPEND(&operands, Operand) = *operand;
    list_operands(encoder->bindings, &operands);
    dispatch.operand_count = LENGTH(&operands, Operand);
    Command header = {DISPATCH, encoder->is_concurrent && encoder->follows_dispatch,
                      diagnostics_note_dispatch(commands, encoder->bindings->pipeline)};
    *(Dispatch *)command_buffer_record(commands, header, sizeof dispatch) = dispatch;
    EACH(Operand, operand, &operands) APPEND(&commands->commands, Operand) = *operand;
    block_free(&operands);
    encoder->follows_dispatch = true;
}

void launch(MTLComputeCommandEncoder *encoder, MTLSize grid, MTLSize group, bool counts_groups, Slot indirect) {
    if (!checks_encoding || !may_dispatch(encoder->bindings, grid, group, counts_groups)) return;
    Block touches = {};
    list_touches(encoder->bindings, &touches);
    if (indirect.buffer) APPEND(&touches, Touch) = part(indirect.buffer, indirect.offset, indirect.length, false);
    if (is_ordered(encoder, &touches)) {
        NSUInteger kernel = encoder->bindings->pipeline->kernel->answer.handle;
        NSUInteger counts = indirect.buffer ? handle_of(&indirect.buffer->base) : 0;
        record(encoder, (Dispatch){kernel, counts_groups, grid, group, counts, indirect.offset, 0});
    }
    block_free(&touches);
}
