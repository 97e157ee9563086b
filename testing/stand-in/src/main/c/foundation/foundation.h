// What Metal's classes need of Foundation. Each constructor returns one reference of the stand-in's own.
#pragma once
#include "../runtime/class.h"
#include "../runtime/constants.h"
#include "../runtime/pool.h"
#include "../runtime/violation.h"

typedef struct {
    Object object;
    char *bytes;
    size_t size;
} NSString;

typedef struct {
    Object object;
    Block elements;
    // Replaces the usual label of a bad index, if set.
    const char *out_of_range_label;
} NSArray;

typedef struct {
    Object object;
    long value;
} NSNumber;

typedef struct {
    Object object;
    NSString *path;
} NSURL;

extern Class NSString_class, NSArray_class, NSNumber_class, NSURL_class;

// An initialiser that fails releases its receiver. This returns nil.
Owned init_failed(void *self);

NSString *string_new(const char *text);
const char *string_text(const NSString *string);

NSNumber *number_new(long value);

// Writes the path of a file in the folder, unless it is too long.
bool path_inside(const NSURL *folder, const char *name, char path[static PATH_MAX]);

NSArray *array_new(void);

// These two take over the references that they are given. The keys are strings.
void array_add(NSArray *array, void *element);
id dictionary_new(NSArray *keys, NSArray *values);

id error_new(const char *domain, NSInteger code, const char *description);

// Puts one entry into an error's user info, and takes over the value's reference.
void error_add(id error, const char *key, id value);

// Stores an autoreleased error, if the caller asked for one.
void error_store(id *out, const char *domain, NSInteger code, const char *description);
