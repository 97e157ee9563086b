// A HIDDEN class stands for two things here: the protocol of its name, and the private class that adopts it.
#include "introspection.h"
#include "selector.h"
#include "violation.h"

typedef struct {
    SEL selector;
    const char *types;
} MethodDescription;

static bool has_defect(const char *source, const Method *method, Defect defect) {
    char name[256];
    snprintf(name, sizeof name, "%s %c[%s %s]", source, method->is_class_method ? '+' : '-', method->owner->name,
             method->selector);
    return is_triggered(defect, name, strlen(name));
}

bool method_has_defect(const Method *method, Defect defect) {
    return has_defect("class", method, defect);
}

// As in Apple's runtime, a number follows each type, and the text is never freed. The numbers mean nothing.
static const char *types_of(const char *source, Class *class, SEL selector, bool is_class_method) {
    if (!is_selector(selector)) {
        violation("not-a-selector", "the runtime was asked about %p", selector);
        return nullptr;
    }
    const Method *method = method_find(&(Object){.class = class, .is_class = is_class_method}, selector);
    if (!method || has_defect(source, method, METHOD_MISSING) || has_defect(source, method, METHOD_FORWARDED)) {
        return nullptr;
    }
    char types[256];
    size_t size = 0;
    for (size_t i = 0; method->encodings[i]; i++) {
        const char *type = i == 0 && has_defect(source, method, METHOD_RETURNS_FLOAT) ? "f" : method->encodings[i];
        size += snprintf(types + size, sizeof types - size, "%s%zu", type, 8 * i);
    }
    return copy_text(types, size);
}

static Class *class_of(id object) {
    if (is_object(object) && object->is_class) return object->class;
    if (object) violation("wrong-class", "%p is no class", object);
    return nullptr;
}

// A caller's Method is its types, since nothing else can be asked of it.
EXPORT const char *class_getInstanceMethod(id class, SEL selector) {
    return types_of("class", class_of(class), selector, false);
}

EXPORT const char *class_getClassMethod(id class, SEL selector) {
    return types_of("class", class_of(class), selector, true);
}

EXPORT const char *method_getTypeEncoding(const char *method) {
    return method;
}

EXPORT id object_getClass(id object) {
    return object && expect(object, &NSObject_class, "object") ? object->class->object : nullptr;
}

EXPORT const char *class_getName(id object) {
    const Class *class = class_of(object);
    if (!class) return "nil";
    if (class->exposure != HIDDEN) return class->name;
    char name[128];
    return copy_text(name, snprintf(name, sizeof name, "StandIn%s", class->name));
}

EXPORT id class_getSuperclass(id object) {
    const Class *class = class_of(object);
    return class && class->super ? class->super->object : nullptr;
}

EXPORT int objc_getClassList(id *classes, int capacity) {
    int count = 0;
    for (const Class *class = all_classes; class; class = class->next, count++) {
        if (classes && count < capacity) classes[count] = class->object;
    }
    return count;
}

EXPORT Class *objc_getProtocol(const char *name) {
    for (Class *class = all_classes; class && name; class = class->next) {
        if (class->exposure == HIDDEN && strcmp(class->name, name) == 0) return class;
    }
    return nullptr;
}

// Every method of a protocol is required.
EXPORT MethodDescription protocol_getMethodDescription(Class *protocol, SEL selector, BOOL required, BOOL of_instances) {
    const char *types = required ? types_of("protocol", protocol, selector, !of_instances) : nullptr;
    return (MethodDescription){types ? selector : nullptr, types};
}
