#include "foundation.h"

static void dealloc(void *object) {
    NSArray *self = object;
    EACH(id, element, &self->elements) drop(*element);
    block_free(&self->elements);
}

CLASS(NSArray, NSObject, .exposure = ALLOCATABLE, .dealloc = dealloc)

NSArray *array_new(void) {
    return NEW(NSArray);
}

void array_add(NSArray *array, void *element) {
    APPEND(&array->elements, id) = element;
}

CLASS_METHOD(NSArray, id, "arrayWithObjects:count:", (const id *, objects), (NSUInteger, count)) {
    for (size_t i = 0; i < count; i++) {
        if (!EXPECT(NSObject, objects[i])) return nullptr;
    }
    NSArray *array = array_new();
    for (size_t i = 0; i < count; i++) array_add(array, hold(objects[i]));
    return autoreleased(array);
}

METHOD(NSArray, NSUInteger, "count") {
    return LENGTH(&self->elements, id);
}

// The element is only borrowed: it goes when the array does.
METHOD(NSArray, id, "objectAtIndex:", (NSUInteger, index)) {
    NSUInteger count = LENGTH(&self->elements, id);
    if (index < count) return ((id *)self->elements.bytes)[index];
    violation(self->out_of_range_label ? self->out_of_range_label : "array-index-out-of-range",
              "index %lu of an array of %lu", index, count);
    return nullptr;
}
