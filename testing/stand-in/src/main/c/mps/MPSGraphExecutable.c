// The stand-in cannot run MLIR. It looks in the graph file for the name of one of Java's GraphPackage.Program.
#include "../control/defects.h"
#include "graph.h"

enum { MAX_TENSORS = 8 };

typedef enum { IDENTITY, MATMUL, NON_ZERO, PROGRAM_COUNT } Program;

typedef struct {
    Object object;
    Program program;
    NSUInteger options;
} MPSGraphExecutable;

typedef struct {
    Object object;
    MTLDevice *device;
} MPSGraphDevice;

typedef struct {
    size_t count;
    Tensor tensors[MAX_TENSORS];
} Signature;

typedef struct {
    Object object;
    NSUInteger level;
} MPSGraphCompilationDescriptor;

static void prepare_descriptor(void *object) {
    ((MPSGraphCompilationDescriptor *)object)->level = MPSGraphOptimizationLevel1;
}

CLASS(MPSGraphCompilationDescriptor, NSObject, .exposure = ALLOCATABLE, .prepare = prepare_descriptor)
SETTER(MPSGraphCompilationDescriptor, "setOptimizationLevel:", NSUInteger, level)

// The default level may move work to the Neural Engine, where it has been seen to hang.
static void check_level(id descriptor) {
    const MPSGraphCompilationDescriptor *given = descriptor ? EXPECT(MPSGraphCompilationDescriptor, descriptor) : nullptr;
    if (!given || given->level != MPSGraphOptimizationLevel0) violation("graph-may-leave-gpu", "the level is not 0");
}

static void dealloc_device(void *object) {
    drop(((MPSGraphDevice *)object)->device);
}

CLASS(MPSGraphExecutable, NSObject, .exposure = ALLOCATABLE)
CLASS(MPSGraphDevice, NSObject, .exposure = NAMED, .dealloc = dealloc_device)

CLASS_METHOD(MPSGraphDevice, id, "deviceWithMTLDevice:", (id, device)) {
    MTLDevice *given = EXPECT(MTLDevice, device);
    if (!given) return nullptr;
    if (!has_feature(given, PERFORMANCE_SHADERS)) {
        violation("mps-unsupported", "\"%s\" has no Metal Performance Shaders", given->gpu->name);
        return nullptr;
    }
    MPSGraphDevice *wrapper = NEW(MPSGraphDevice);
    wrapper->device = hold(given);
    return autoreleased(wrapper);
}

// Returns false for a file that is missing or empty.
static bool read_file(const NSURL *package, const char *name, Block *content) {
    char path[PATH_MAX], piece[4096];
    int file = path_inside(package, name, path) ? open(path, O_RDONLY) : -1;
    if (file < 0) return false;
    for (long size; (size = read(file, piece, sizeof piece)) > 0;) memcpy(block_extend(content, size), piece, size);
    close(file);
    return content->size;
}

static bool find_program(const Block *graph, Program *program) {
    static const char *const names[] = {"stand-in.IDENTITY", "stand-in.MATMUL", "stand-in.NON_ZERO"};
    if (is_triggered(PACKAGE_ABORT, graph->bytes, graph->size)) {
        fail_assertion("MPSGraphExecutable.mm:1419", "Error: could not load the module from the package");
    }
    hang_if(PACKAGE_HANG, graph->bytes, graph->size);
    for (*program = 0; *program < PROGRAM_COUNT; ++*program) {
        if (memmem(graph->bytes, graph->size, names[*program], strlen(names[*program]))) return true;
    }
    return violation("not-modelled", "the package holds a real graph");
}

static bool load(const NSURL *package, Program *program) {
    Block manifest = {}, graph = {};
    bool is_loaded = read_file(package, "manifest.plist", &manifest) && read_file(package, "model_0.mpsgraph", &graph)
                         ? find_program(&graph, program)
                         : violation("graph-package-unloadable", "%s is incomplete", string_text(package->path));
    block_free(&manifest);
    block_free(&graph);
    return is_loaded;
}

METHOD_SINCE(MACOS(14, 0), MPSGraphExecutable, Owned, "initWithMPSGraphPackageAtURL:compilationDescriptor:", (id, url),
             (id, descriptor)) {
    const NSURL *package = EXPECT(NSURL, url);
    check_level(descriptor);
    if (!package || !load(package, &self->program) || strikes(NIL_GRAPH)) return init_failed(self);
    self->object.awaits_init = false;
    self->options = MPSGraphOptionsSynchronizeResults;
    return (Owned)self;
}

SETTER(MPSGraphExecutable, "setOptions:", NSUInteger, options)

// Both classes start with their tensor.
static bool read_signature(id array, Class *class, Signature *signature) {
    const NSArray *elements = EXPECT(NSArray, array);
    if (!elements) return false;
    signature->count = 0;
    EACH(id, element, &elements->elements) {
        const MPSGraphShapedType *typed = expect(*element, class, "a tensor");
        if (!typed) return false;
        if (signature->count == MAX_TENSORS) return violation("not-modelled", "more than %d tensors", MAX_TENSORS);
        signature->tensors[signature->count++] = typed->tensor;
    }
    return true;
}

static bool is_matrix(const Tensor *tensor) {
    return tensor->rank == 2 && tensor->data_type == MPSDataTypeFloat32;
}

static bool infer(Program program, const Signature *in, Signature *out) {
    if (program == IDENTITY) {
        *out = *in;
    } else if (program == NON_ZERO && in->count == 1) {
        *out = (Signature){1, {{MPSDataTypeInt32, 2, {-1, in->tensors[0].rank}}}};
    } else if (program == MATMUL && in->count == 2 && is_matrix(&in->tensors[0]) && is_matrix(&in->tensors[1])) {
        *out = (Signature){1, {{MPSDataTypeFloat32, 2, {in->tensors[0].sides[0], in->tensors[1].sides[1]}}}};
    } else {
        return violation("graph-shapes-incompatible", "the function does not take these %zu inputs", in->count);
    }
    return true;
}

METHOD_SINCE(MACOS(13, 2), MPSGraphExecutable, id, "getOutputTypesWithDevice:inputTypes:compilationDescriptor:",
             (id, device), (id, types), (id, descriptor)) {
    Signature in, out;
    check_level(descriptor);
    if ((device && !EXPECT(MPSGraphDevice, device)) || !read_signature(types, &MPSGraphShapedType_class, &in) ||
        !infer(self->program, &in, &out)) {
        return nullptr;
    }
    NSArray *results = array_new();
    for (size_t i = 0; i < out.count; i++) array_add(results, shaped_type_new(out.tensors[i]));
    return autoreleased(results);
}

static const MPSGraphTensorData *data_at(id array, size_t index) {
    return ((MPSGraphTensorData **)((NSArray *)array)->elements.bytes)[index];
}

static NSRange range_of(const MPSGraphTensorData *data) {
    return (NSRange){0, tensor_rows(&data->tensor) * data->row_bytes};
}

static bool is_apart(const MPSGraphTensorData *result, id others, size_t count) {
    for (size_t i = 0; i < count; i++) {
        const MPSGraphTensorData *other = data_at(others, i);
        if (overlap(&result->buffer->base, range_of(result), &other->buffer->base, range_of(other))) {
            return violation("graph-result-overlaps", "a result shares memory with another tensor");
        }
    }
    return true;
}

// Some mismatches come to light only when the graph runs, as they do on a Mac.
static bool can_run(const MPSGraphExecutable *self, id inputs, id results) {
    Signature in, wanted, given;
    if (!read_signature(inputs, &MPSGraphTensorData_class, &in) || !infer(self->program, &in, &wanted) ||
        !read_signature(results, &MPSGraphTensorData_class, &given)) {
        return false;
    }
    if (self->program == MATMUL && in.tensors[0].sides[1] != in.tensors[1].sides[0]) {
        return violation("graph-shapes-incompatible", "Incompatible shape for parameter at index 1");
    }
    if (given.count != wanted.count) return violation("graph-shapes-incompatible", "%zu results", given.count);
    for (size_t i = 0; i < given.count; i++) {
        const Tensor *a = &given.tensors[i], *b = &wanted.tensors[i];
        if (a->data_type != b->data_type || a->rank != b->rank || memcmp(a->sides, b->sides, sizeof a->sides)) {
            return violation("graph-shapes-incompatible", "result %zu has another type", i);
        }
        const MPSGraphTensorData *result = data_at(results, i);
        if (!is_apart(result, inputs, in.count) || !is_apart(result, results, i)) return false;
    }
    return true;
}

static bool use_all(MTLCommandBuffer *commands, id tensors) {
    EACH(MPSGraphTensorData *, data, &((NSArray *)tensors)->elements) {
        Resource *buffer = &(*data)->buffer->base.resource;
        if (!is_same_device(commands->queue->device, buffer->device, buffer)) return false;
        command_buffer_use(commands, buffer);
    }
    return true;
}

static Factor factor_of(const MPSGraphTensorData *data) {
    return (Factor){handle_of(&data->buffer->base), 0, false, data->tensor.sides[0], data->tensor.sides[1],
                    data->row_bytes, range_of(data).length, false};
}

static void record_result(const MPSGraphExecutable *self, MTLCommandBuffer *commands, id inputs, id results, size_t i) {
    const MPSGraphTensorData *in = data_at(inputs, i), *out = data_at(results, i);
    NSUInteger target = handle_of(&out->buffer->base);
    if (self->program == MATMUL) {
        RECORD(commands, PRODUCT, Product) =
            (Product){factor_of(in), factor_of(data_at(inputs, 1)), factor_of(out), 1, 1, 0};
    } else {
        NSUInteger length = tensor_columns(&in->tensor) * element_size(in->tensor.data_type);
        for (NSUInteger row = 0; row < tensor_rows(&in->tensor); row++) {
            RECORD(commands, COPY, Copy) =
                (Copy){handle_of(&in->buffer->base), row * in->row_bytes, target, row * out->row_bytes, length};
        }
    }
    if ((self->options & MPSGraphOptionsSynchronizeResults) && out->buffer->host_copy) {
        RECORD(commands, COPY, Copy) = (Copy){target, 0, out->buffer->host_copy->answer.handle, 0, out->buffer->length};
    }
}

// It commits before each result, so the caller's own command buffer always ends up with none of the work.
METHOD(MPSGraphExecutable, id, "encodeToCommandBuffer:inputsArray:resultsArray:executionDescriptor:", (id, buffer),
       (id, inputs), (id, results), (id, descriptor)) {
    require_pool("encoding", (id)self);
    MPSCommandBuffer *commands = EXPECT(MPSCommandBuffer, buffer);
    if (descriptor || !results) violation("not-modelled", "an execution descriptor, or results that MPS allocates");
    if (!commands || !results || !command_buffer_may_open(commands->root) || !can_run(self, inputs, results)) {
        return nullptr;
    }
    if (strikes(NIL_ENCODER)) return nullptr;
    for (size_t i = 0; i < LENGTH(&((NSArray *)results)->elements, id); i++) {
        if (!commit_and_continue(commands) || !use_all(commands->root, inputs) || !use_all(commands->root, results)) {
            return nullptr;
        }
        if (executes_kernels) record_result(self, commands->root, inputs, results, i);
    }
    return autoreleased(hold(results));
}
