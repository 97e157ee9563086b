#include "../runtime/introspection.h"
#include "../runtime/selector.h"
#include "foundation.h"

Class NSObject_class = {.name = "NSObject", .exposure = ALLOCATABLE};

[[gnu::constructor(102)]] static void register_root(void) {
    class_register(&NSObject_class);
}

static id instance(Class *class) {
    if (class->exposure != ALLOCATABLE) {
        violation("not-modelled", "the stand-in does not let a caller allocate a %s", class->name);
        return nullptr;
    }
    id object = object_new(class);
    if (class->prepare) class->prepare(object);
    return object;
}

CLASS_METHOD(NSObject, Owned, "alloc") {
    id object = instance(self->class);
    if (object) object->awaits_init = true;
    return owned(object);
}

CLASS_METHOD(NSObject, Owned, "new") {
    return owned(instance(self->class));
}

// An initialiser consumes the reference that it returns, so the count does not change.
METHOD(NSObject, Owned, "init") {
    self->object.awaits_init = false;
    return (Owned)self;
}

Owned init_failed(void *self) {
    if (take_from_caller(self)) drop(self);
    return nullptr;
}

METHOD(NSObject, id, "retain") {
    return (id)owned(hold(self));
}

METHOD(NSObject, void, "release") {
    require_pool("releasing", (id)self);
    if (take_from_caller((id)self)) drop(self);
}

METHOD(NSObject, NSUInteger, "retainCount") {
    return self->object.references;
}

METHOD(NSObject, id, "autorelease") {
    return take_from_caller((id)self) ? autoreleased(self) : (id)self;
}

METHOD(NSObject, BOOL, "respondsToSelector:", (SEL, selector)) {
    if (!selector) return false;
    if (!is_selector(selector)) return violation("not-a-selector", "respondsToSelector: was given %p", selector);
    const Method *method = method_find((id)self, selector);
    return method && !method_has_defect(method, METHOD_MISSING);
}

METHOD(NSObject, id, "forwardingTargetForSelector:", (SEL, selector)) {
    if (!is_selector(selector)) violation("not-a-selector", "forwardingTargetForSelector: was given %p", selector);
    return nullptr;
}

// libobjc's functions for counting behave as the messages do.
void objc_msgSend(void);

static id send(id receiver, SEL _Atomic *cache, const char *name) {
    if (!*cache) *cache = sel_registerName(name);
    return ((id (*)(id, SEL))(void *)objc_msgSend)(receiver, *cache);
}

EXPORT id objc_retain(id object) {
    static SEL _Atomic selector;
    return send(object, &selector, "retain");
}

EXPORT void objc_release(id object) {
    static SEL _Atomic selector;
    send(object, &selector, "release");
}

EXPORT id objc_autorelease(id object) {
    static SEL _Atomic selector;
    return send(object, &selector, "autorelease");
}
