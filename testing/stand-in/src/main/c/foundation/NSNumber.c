#include "foundation.h"

CLASS(NSNumber, NSObject, .exposure = NAMED)

NSNumber *number_new(long value) {
    NSNumber *number = NEW(NSNumber);
    number->value = value;
    return number;
}

CLASS_METHOD(NSNumber, id, "numberWithLongLong:", (long, value)) {
    return autoreleased(number_new(value));
}

METHOD(NSNumber, long, "longLongValue") {
    return self->value;
}
