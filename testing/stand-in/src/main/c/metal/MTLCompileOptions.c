#include "compiler.h"

CLASS(MTLCompileOptions, NSObject, .exposure = ALLOCATABLE)

// Metal's default follows the SDK that the executable was built with, and that of a java launcher may be old.
NSUInteger options_language(const MTLCompileOptions *options) {
    return options && options->language ? options->language : MTLLanguageVersion2_3;
}

NSInteger options_math_mode(const MTLCompileOptions *options) {
    return options && options->has_math_mode ? options->math_mode : MTLMathModeFast;
}

METHOD(MTLCompileOptions, NSUInteger, "languageVersion") {
    return options_language(self);
}

METHOD(MTLCompileOptions, void, "setLanguageVersion:", (NSUInteger, version)) {
    if (!version) violation("invalid-enum-value", "0 is no language version");
    self->language = version;
}

METHOD(MTLCompileOptions, BOOL, "fastMathEnabled") {
    return options_math_mode(self) == MTLMathModeFast;
}

METHOD(MTLCompileOptions, void, "setFastMathEnabled:", (BOOL, enabled)) {
    self->has_math_mode = true;
    self->math_mode = enabled ? MTLMathModeFast : MTLMathModeSafe;
}

METHOD_SINCE(MACOS(15, 0), MTLCompileOptions, NSInteger, "mathMode") {
    return options_math_mode(self);
}

METHOD_SINCE(MACOS(15, 0), MTLCompileOptions, void, "setMathMode:", (NSInteger, mode)) {
    if (mode < MTLMathModeSafe || mode > MTLMathModeFast) {
        violation("invalid-enum-value", "%ld is no math mode", mode);
        return;
    }
    self->has_math_mode = true;
    self->math_mode = mode;
}

METHOD_SINCE(MACOS(15, 0), MTLCompileOptions, NSInteger, "mathFloatingPointFunctions") {
    return self->math_functions;
}

METHOD_SINCE(MACOS(15, 0), MTLCompileOptions, void, "setMathFloatingPointFunctions:", (NSInteger, functions)) {
    if (functions != MTLMathFloatingPointFunctionsFast && functions != MTLMathFloatingPointFunctionsPrecise) {
        violation("invalid-enum-value", "%ld is no set of math functions", functions);
        return;
    }
    self->math_functions = functions;
}

METHOD_SINCE(MACOS(15, 0), MTLCompileOptions, void, "setEnableLogging:", (BOOL, enabled)) {
    self->logs = enabled;
}
