#include "foundation.h"

typedef struct {
    Object object;
    const char *domain;
    NSInteger code;
    char *description;
    // What the user info has beside the description, if anything.
    const char *key;
    id value;
} NSError;

static void dealloc(void *object) {
    free(((NSError *)object)->description);
    drop(((NSError *)object)->value);
}

CLASS(NSError, NSObject, .exposure = NAMED, .dealloc = dealloc)

id error_new(const char *domain, NSInteger code, const char *description) {
    NSError *error = NEW(NSError);
    error->domain = domain;
    error->code = code;
    error->description = copy_text(description, strlen(description));
    return (id)error;
}

void error_add(id error, const char *key, id value) {
    ((NSError *)error)->key = key;
    ((NSError *)error)->value = value;
}

void error_store(id *out, const char *domain, NSInteger code, const char *description) {
    if (out) *out = autoreleased(error_new(domain, code, description));
}

METHOD(NSError, id, "domain") {
    return autoreleased(string_new(self->domain));
}

METHOD(NSError, NSInteger, "code") {
    return self->code;
}

METHOD(NSError, id, "localizedDescription") {
    return autoreleased(string_new(self->description));
}

METHOD(NSError, id, "userInfo") {
    NSArray *keys = array_new(), *values = array_new();
    array_add(keys, string_new("NSLocalizedDescription"));
    array_add(values, string_new(self->description));
    if (self->key) {
        array_add(keys, string_new(self->key));
        array_add(values, hold(self->value));
    }
    return autoreleased(dictionary_new(keys, values));
}
