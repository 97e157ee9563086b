#include "graph.h"

static constexpr NSUInteger LARGEST_ARRAY = 1UL << 32;

static void dealloc(void *object) {
    drop(((MPSGraphTensorData *)object)->buffer);
}

CLASS(MPSGraphShapedType, NSObject, .exposure = ALLOCATABLE)
CLASS(MPSGraphTensorData, NSObject, .exposure = ALLOCATABLE, .dealloc = dealloc)

NSUInteger tensor_rows(const Tensor *tensor) {
    NSUInteger rows = 1;
    for (size_t i = 0; i + 1 < tensor->rank; i++) rows = span(rows, tensor->sides[i], 0);
    return rows;
}

static bool is_data_type(unsigned type) {
    static const unsigned types[] = {MPSDataTypeBool,   MPSDataTypeInt8,    MPSDataTypeUInt8,   MPSDataTypeInt16,
                                     MPSDataTypeUInt16, MPSDataTypeInt32,   MPSDataTypeUInt32,  MPSDataTypeInt64,
                                     MPSDataTypeUInt64, MPSDataTypeFloat16, MPSDataTypeFloat32, MPSDataTypeBFloat16};
    for (size_t i = 0; i < COUNT_OF(types); i++) {
        if (types[i] == type) return true;
    }
    return violation("invalid-enum-value", "%#x is no MPSDataType of whole bytes", type);
}

static bool read_tensor(const Object *receiver, id shape, unsigned type, Tensor *tensor) {
    if (!receiver->awaits_init) return violation("init-twice", "a %s was initialised again", receiver->class->name);
    const NSArray *sides = EXPECT(NSArray, shape);
    if (!sides || !is_data_type(type)) return false;
    *tensor = (Tensor){.data_type = type};
    EACH(id, element, &sides->elements) {
        const NSNumber *side = EXPECT(NSNumber, *element);
        if (!side) return false;
        if (tensor->rank == MAX_RANK || side->value < 1 || side->value > __INT_MAX__) {
            return violation("ndarray-shape-invalid", "side %lu is %ld", tensor->rank, side->value);
        }
        tensor->sides[tensor->rank++] = side->value;
    }
    return true;
}

MPSGraphShapedType *shaped_type_new(Tensor tensor) {
    MPSGraphShapedType *type = NEW(MPSGraphShapedType);
    type->tensor = tensor;
    return type;
}

METHOD(MPSGraphShapedType, Owned, "initWithShape:dataType:", (id, shape), (unsigned, type)) {
    if (!read_tensor(&self->object, shape, type, &self->tensor)) return init_failed(self);
    self->object.awaits_init = false;
    return (Owned)self;
}

METHOD(MPSGraphShapedType, unsigned, "dataType") {
    return self->tensor.data_type;
}

METHOD(MPSGraphShapedType, id, "shape") {
    NSArray *sides = array_new();
    for (size_t i = 0; i < self->tensor.rank; i++) array_add(sides, number_new(self->tensor.sides[i]));
    return autoreleased(sides);
}

bool holds_array(const MTLBuffer *buffer, NSUInteger size) {
    if (size > LARGEST_ARRAY) return violation("ndarray-too-large", "total bytes of NDArray > 2**32");
    return size <= buffer->length ||
           violation("ndarray-buffer-too-small", "buffer is not large enough. Must be %lu bytes", size);
}

static bool covers(const MTLBuffer *buffer, const Tensor *tensor, NSUInteger row_bytes) {
    NSUInteger element = element_size(tensor->data_type), size = span(tensor_rows(tensor), row_bytes, 0);
    if (row_bytes % element || row_bytes < tensor_columns(tensor) * element) {
        return violation("ndarray-stride-invalid", "%lu bytes for a row of %lu", row_bytes, tensor_columns(tensor));
    }
    return holds_array(buffer, size);
}

METHOD(MPSGraphTensorData, Owned, "initWithMTLBuffer:shape:dataType:rowBytes:", (id, buffer), (id, shape),
       (unsigned, type), (NSUInteger, row_bytes)) {
    MTLBuffer *data = EXPECT(MTLBuffer, buffer);
    if (!data || !read_tensor(&self->object, shape, type, &self->tensor) || !covers(data, &self->tensor, row_bytes)) {
        return init_failed(self);
    }
    self->object.awaits_init = false;
    self->buffer = hold(data);
    self->row_bytes = row_bytes;
    return (Owned)self;
}
