// The benchmark's messages, sent as compiled Objective-C sends them.
typedef void *id;
typedef const void *SEL;
typedef unsigned long NSUInteger;
typedef struct { NSUInteger width, height, depth; } MTLSize;

static void (*send)(void);
static SEL command_buffer, compute_encoder, set_pipeline, set_buffer, set_bytes, dispatch, end_encoding, commit;

#define SEND(Result, ...) ((Result (*)(id, SEL __VA_OPT__(,) __VA_ARGS__))send)

void prepare(void (*objc_msgSend)(void), SEL (*sel_registerName)(const char *)) {
    send = objc_msgSend;
    command_buffer = sel_registerName("commandBuffer");
    compute_encoder = sel_registerName("computeCommandEncoder");
    set_pipeline = sel_registerName("setComputePipelineState:");
    set_buffer = sel_registerName("setBuffer:offset:atIndex:");
    set_bytes = sel_registerName("setBytes:length:atIndex:");
    dispatch = sel_registerName("dispatchThreads:threadsPerThreadgroup:");
    end_encoding = sel_registerName("endEncoding");
    commit = sel_registerName("commit");
}

// Returns the committed command buffer, which the caller's pool holds.
id submit(id queue, id pipeline, const id *ring, int ring_size, int dispatches, int step, int threads) {
    MTLSize size = {threads, 1, 1};
    id commands = SEND(id)(queue, command_buffer);
    id encoder = SEND(id)(commands, compute_encoder);
    SEND(void, id)(encoder, set_pipeline, pipeline);
    for (int i = 0, first = 0; i < dispatches; i++) {
        int bias = i * step;
        for (int index = 0; index < 3; index++) {
            SEND(void, id, NSUInteger, NSUInteger)(encoder, set_buffer, ring[first + index], 0, index);
        }
        SEND(void, const void *, NSUInteger, NSUInteger)(encoder, set_bytes, &bias, sizeof bias, 3);
        SEND(void, MTLSize, MTLSize)(encoder, dispatch, size, size);
        first = first + step == ring_size ? 0 : first + step;
    }
    SEND(void)(encoder, end_encoding);
    SEND(void)(commands, commit);
    return commands;
}
