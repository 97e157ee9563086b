// The origins are zero, and the batch is all of the result's matrices.
#include "mps.h"

static constexpr NSUInteger BROKEN_OFFSET = 1UL << 31;

typedef struct {
    Object object;
    MTLDevice *device;
    bool transposes_left, transposes_right;
    NSUInteger rows, columns, interior;
    double alpha, beta;
} MPSMatrixMultiplication;

static void dealloc(void *object) {
    drop(((MPSMatrixMultiplication *)object)->device);
}

CLASS(MPSMatrixMultiplication, NSObject, .exposure = ALLOCATABLE, .dealloc = dealloc)

BOOL MPSSupportsMTLDevice(id device) {
    return device && EXPECT(MTLDevice, device) && has_feature((MTLDevice *)device, PERFORMANCE_SHADERS);
}

static bool is_legal(const MTLDevice *device, NSUInteger rows, NSUInteger columns, NSUInteger interior) {
    if (!rows || !columns || !interior) return violation("matrix-empty", "a product with a side of 0");
    return has_feature(device, PERFORMANCE_SHADERS) ||
           violation("mps-unsupported", "\"%s\" has no Metal Performance Shaders", device->gpu->name);
}

METHOD(MPSMatrixMultiplication, Owned,
       "initWithDevice:transposeLeft:transposeRight:resultRows:resultColumns:interiorColumns:alpha:beta:", (id, device),
       (BOOL, transposes_left), (BOOL, transposes_right), (NSUInteger, rows), (NSUInteger, columns),
       (NSUInteger, interior), (double, alpha), (double, beta)) {
    if (!self->object.awaits_init) {
        violation("init-twice", "a multiplication was initialised again");
        return (Owned)self;
    }
    MTLDevice *gpu = EXPECT(MTLDevice, device);
    if (!gpu || !is_legal(gpu, rows, columns, interior)) return init_failed(self);
    self->object.awaits_init = false;
    self->device = hold(gpu);
    self->transposes_left = transposes_left;
    self->transposes_right = transposes_right;
    self->rows = rows;
    self->columns = columns;
    self->interior = interior;
    self->alpha = alpha;
    self->beta = beta;
    return (Owned)self;
}

static const MPSMatrix *matrix_of(const MTLDevice *device, id matrix) {
    const MPSMatrix *given = EXPECT(MPSMatrix, matrix);
    if (!given || !(given->buffer || violation("missing-init", "a matrix has no buffer"))) return nullptr;
    return is_same_device(device, given->buffer->base.resource.device, given) ? given : nullptr;
}

static bool is_float(unsigned type) {
    return type == MPSDataTypeFloat32 || type == MPSDataTypeFloat16;
}

static bool is_input(unsigned type) {
    return is_float(type) || type == MPSDataTypeInt8 || type == MPSDataTypeInt16 ||
           violation("matmul-input-type-unsupported", "an input of type %#x", type);
}

static bool are_legal_types(unsigned left, unsigned right, unsigned result) {
    if (!is_input(left) || !is_input(right)) return false;
    if (left != right && !(left == MPSDataTypeFloat32 && right == MPSDataTypeFloat16 && result == left)) {
        return violation("matmul-mixed-input-types", "%#x times %#x into %#x", left, right, result);
    }
    return (is_float(left) && (result == left || result == MPSDataTypeFloat32)) ||
           violation("not-modelled", "a product of %#x into %#x", left, result);
}

// Takes the sides that the product sees, and fills in the factor if the matrix has them.
static bool holds(const MPSMatrix *matrix, NSUInteger rows, NSUInteger columns, bool is_transposed, NSUInteger batch,
                  Factor *factor) {
    MatrixLayout layout = matrix->layout;
    *factor = (Factor){handle_of(&matrix->buffer->base), matrix->range.location, layout.data_type == MPSDataTypeFloat16,
                       is_transposed ? columns : rows, is_transposed ? rows : columns, layout.row_bytes,
                       layout.matrix_bytes, is_transposed};
    return (factor->rows <= layout.rows && factor->columns <= layout.columns && batch <= layout.matrices) ||
           violation("matmul-exceeds-matrix", "%lu of %lu x %lu are needed, and there are %lu of %lu x %lu", batch,
                     factor->rows, factor->columns, layout.matrices, layout.rows, layout.columns);
}

static bool is_apart(const MPSMatrix *input, const MPSMatrix *result) {
    return !overlap(&input->buffer->base, input->range, &result->buffer->base, result->range) ||
           violation("matmul-result-overlaps-input", "the result shares memory with an input");
}

// The formula is a fit to wrong results that Metal.jl's users saw on the M1 and M2.
static bool has_small_offsets(const MPSMatrixMultiplication *self, const MPSMatrix *left) {
    NSUInteger rows = span(2, self->interior, self->rows);
    NSUInteger offset = span(span(rows, self->columns, 0), element_size(left->layout.data_type), 0);
    return offset < BROKEN_OFFSET || !supports_family(self->device, MTLGPUFamilyApple7) ||
           supports_family(self->device, MTLGPUFamilyApple9) ||
           violation("matmul-offset-overflow", "%lu x %lu x %lu", self->rows, self->interior, self->columns);
}

// Some GPUs wrap each operand in an MPSNDArray, whose size is compared with the whole buffer's, whatever the offset.
static bool makes_array(const MPSMatrix *matrix) {
    MatrixLayout layout = matrix->layout;
    return holds_array(matrix->buffer, span(span(layout.matrices, layout.rows, 0), layout.row_bytes, 0));
}

// Others read the right operand as a texture of four elements to a texel. MPS does that if the strides suit it, and
// does not look at the offset. The stand-in leaves out the conditions on the other operands.
static bool makes_texture(const MPSMatrixMultiplication *self, const MPSMatrix *right) {
    NSUInteger offset = right->range.location, row_bytes = right->layout.row_bytes;
    if (self->transposes_left || self->transposes_right || self->columns < 4 || row_bytes % 64) return true;
    return (offset % 16 == 0 && fits(offset, span(self->interior, row_bytes, 0), right->buffer->length)) ||
           violation("matmul-linear-texture-invalid", "%lu rows of %lu bytes from %lu", self->interior, row_bytes, offset);
}

static void encode(const MPSMatrixMultiplication *self, MTLCommandBuffer *commands, const MPSMatrix *left,
                   const MPSMatrix *right, const MPSMatrix *result) {
    NSUInteger batch = result->layout.matrices;
    Product product = {.batch = batch, .alpha = self->alpha, .beta = self->beta};
    bool is_legal = command_buffer_may_open(commands) &&
                    are_legal_types(left->layout.data_type, right->layout.data_type, result->layout.data_type) &&
                    holds(left, self->rows, self->interior, self->transposes_left, batch, &product.left) &&
                    holds(right, self->interior, self->columns, self->transposes_right, batch, &product.right) &&
                    holds(result, self->rows, self->columns, false, batch, &product.result) &&
                    is_apart(left, result) && is_apart(right, result) && has_small_offsets(self, left) &&
                    makes_array(left) && makes_array(right) && makes_array(result) && makes_texture(self, right);
    if (!is_legal) return;
    command_buffer_use(commands, &left->buffer->base.resource);
    command_buffer_use(commands, &right->buffer->base.resource);
    command_buffer_use(commands, &result->buffer->base.resource);
    if (executes_kernels) RECORD(commands, PRODUCT, Product) = product;
}

METHOD(MPSMatrixMultiplication, void, "encodeToCommandBuffer:leftMatrix:rightMatrix:resultMatrix:", (id, buffer),
       (id, left), (id, right), (id, result)) {
    // It makes an encoder of its own, which is autoreleased.
    require_pool("encoding", (id)self);
    if (!self->device) {
        violation("missing-init", "a multiplication has no device");
        return;
    }
    MTLCommandBuffer *commands = EXPECT(MTLCommandBuffer, buffer);
    if (!commands || !is_same_device(commands->queue->device, self->device, self)) return;
    const MPSMatrix *a = matrix_of(self->device, left);
    const MPSMatrix *b = a ? matrix_of(self->device, right) : nullptr;
    const MPSMatrix *c = b ? matrix_of(self->device, result) : nullptr;
    if (!c || !command_buffer_enter(commands)) return;
    encode(self, commands, a, b, c);
    command_buffer_leave(commands);
}
