#include "class.h"
#include "../control/settings.h"
#include "../metal/diagnostics.h"
#include "selector.h"

Class *all_classes;
Method *all_methods;

void class_register(Class *class) {
    class->object = object_new(class);
    class->object->is_class = true;
    class->methods[false] = zeroed(MAX_SELECTORS * sizeof(Method *));
    class->methods[true] = zeroed(MAX_SELECTORS * sizeof(Method *));
    class->next = all_classes;
    all_classes = class;
}

void method_register(Method *method) {
    method->owner->methods[method->is_class_method][sel_registerName(method->selector)->number] = method;
    method->next = all_methods;
    all_methods = method;
}

const Method *method_find(id receiver, SEL selector) {
    for (Class *class = receiver->class; class; class = class->super) {
        const Method *method = class->methods[receiver->is_class][selector->number];
        if (!method && class->borrow && !receiver->is_class) method = class->borrow(selector);
        if (method) return method->since <= macos_version ? method : nullptr;
    }
    return nullptr;
}

EXPORT id objc_getClass(const char *name) {
    // The framework that has this class is loaded with shader validation. Only its presence is imitated.
    if (name && strcmp(name, "MTLGPUDebugDevice") == 0) return diagnostics.validates_shaders ? NSObject_class.object : nullptr;
    for (Class *class = all_classes; class && name; class = class->next) {
        if (class->exposure != HIDDEN && strcmp(class->name, name) == 0) return class->object;
    }
    return nullptr;
}
