// The objects on the way from source to a pipeline.
#pragma once
#include "metal.h"

#define LIBRARY_DOMAIN "MTLLibraryErrorDomain"
#define SERVICE_FAILURE \
    "Compiler encountered an internal error: the connection was interrupted (XPC_ERROR_CONNECTION_INTERRUPTED)"

// Zero is Metal's default for each option.
typedef struct {
    Object object;
    NSUInteger language;
    bool has_math_mode, logs;
    NSInteger math_mode, math_functions;
} MTLCompileOptions;

typedef struct {
    Object object;
    Block settings;
} MTLFunctionConstantValues;

extern Class MTLCompileOptions_class, MTLFunctionConstantValues_class;

// These two take nil for the default options.
NSUInteger options_language(const MTLCompileOptions *options);
NSInteger options_math_mode(const MTLCompileOptions *options);

// Whether the system and the GPU have a version of MSL.
bool has_language(const MTLDevice *device, NSUInteger language);

// Fills in one value for each constant of the list, or reports why that cannot be done.
bool constants_resolve(const MTLFunctionConstantValues *given, const ConstantList *list, ConstantValue *values);

// If the answer is a failure, stores it as an error of the library domain and disposes of it.
bool is_library_failure(const Answer *answer, id *error);
