// The stand-in's signatures, constants and structs as tab-separated lines, taken from what was compiled.
#include "../mps/mps.h"

static Block text;

PRINTF(1, 2) static void print(const char *format, ...) {
    char line[512];
    __builtin_va_list arguments;
    __builtin_va_start(arguments, format);
    vsnprintf(line, sizeof line, format, arguments);
    __builtin_va_end(arguments);
    memcpy(block_extend(&text, strlen(line)), line, strlen(line));
}

static void describe_method(const Method *method) {
    print("method\t%s\t%c\t%s\t", method->owner->name, method->is_class_method ? '+' : '-', method->selector);
    for (const char *const *encoding = method->encodings; *encoding; encoding++) print("%s", *encoding);
    print("\t%s\t%d\n", method->returns_owned ? "yes" : "no", method->since);
}

#define CONSTANT(name, value, ...) print("constant\t%s\t%ld\t0\n", #name, (long)name);
#define VERSION(name, value, since) print("constant\t%s\t%ld\t%d\n", #name, (long)name, since);
#define FUNCTION(name, ...) print("function\t%s\t%s\n", #name, IS_OWNED(typeof(name(__VA_ARGS__))) ? "yes" : "no");
#define FIELD(T, field)                                                                                 \
    print("field\t%s\t%zu\t%zu\t%s\t%s\t%zu\n", #T, sizeof(T), alignof(T), #field,                      \
          _Generic((T){}.field, NSInteger: "NSInteger", NSUInteger: "NSUInteger"), __builtin_offsetof(T, field));

[[gnu::constructor(104)]] static void describe(void) {
    for (const Class *class = all_classes; class; class = class->next) {
        print("class\t%s\t%s\n", class->name, class->exposure == HIDDEN ? "protocol" : "class");
    }
    for (const Method *method = all_methods; method; method = method->next) describe_method(method);
    CONSTANTS(CONSTANT)
    PIXEL_FORMATS(CONSTANT)
    LANGUAGE_VERSIONS(VERSION)
    FUNCTION(MTLCreateSystemDefaultDevice)
    FUNCTION(MTLCopyAllDevices)
    FUNCTION(MPSSupportsMTLDevice, nullptr)
    FIELD(MTLOrigin, x) FIELD(MTLOrigin, y) FIELD(MTLOrigin, z)
    FIELD(MTLSizeAndAlign, size) FIELD(MTLSizeAndAlign, align)
    FIELD(MTLSize, width) FIELD(MTLSize, height) FIELD(MTLSize, depth)
    FIELD(NSRange, location) FIELD(NSRange, length)
    FIELD(NSOperatingSystemVersion, majorVersion)
    FIELD(NSOperatingSystemVersion, minorVersion)
    FIELD(NSOperatingSystemVersion, patchVersion)
    APPEND(&text, char) = 0;
}

EXPORT const char *standin_describe(void) {
    return text.bytes;
}
