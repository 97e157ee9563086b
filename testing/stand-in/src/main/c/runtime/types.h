// The C types in Apple's signatures.
#pragma once
#include "libc.h"

typedef long NSInteger;
typedef unsigned long NSUInteger;

#ifdef __aarch64__
typedef bool BOOL;
#else
typedef signed char BOOL;
#endif

typedef struct Object *id;
typedef struct Selector *SEL;

// An object that the caller must release. It is a type of its own so that ownership is part of a method's C signature.
typedef struct OwnedObject *Owned;

// An Objective-C block. The stand-in calls none.
typedef struct BlockLiteral *Closure;

typedef struct { NSUInteger x, y, z; } MTLOrigin;
typedef struct { NSUInteger size, align; } MTLSizeAndAlign;
typedef struct { NSUInteger width, height, depth; } MTLSize;
typedef struct { NSUInteger location, length; } NSRange;
typedef struct { NSInteger majorVersion, minorVersion, patchVersion; } NSOperatingSystemVersion;
typedef struct { NSUInteger state; id *itemsPtr; NSUInteger *mutationsPtr, extra[5]; } NSFastEnumerationState;

// A macOS version as one number that can be compared.
#define MACOS(major, minor) ((major) * 100 + (minor))

// The Objective-C type encoding of a C type. The pointer lets it take void.
#define ENCODING(T)                                \
    _Generic((T *)nullptr,                         \
        void *: "v",                               \
        bool *: "B",                               \
        signed char *: "c",                        \
        unsigned char *: "C",                      \
        unsigned *: "I",                           \
        long *: "q",                               \
        unsigned long *: "Q",                      \
        double *: "d",                             \
        id *: "@",                                 \
        Owned *: "@",                              \
        SEL *: ":",                                \
        id **: "^@",                               \
        const id **: "r^@",                        \
        const unsigned long **: "r^Q",             \
        void **: "^v",                             \
        const void **: "r^v",                      \
        const char **: "r*",                       \
        Closure *: "@?",                           \
        MTLOrigin *: "{?=QQQ}",                    \
        MTLSizeAndAlign *: "{?=QQ}",               \
        MTLSize *: "{?=QQQ}",                      \
        NSFastEnumerationState **: "^{?=Q^@^Q[5Q]}", \
        NSRange *: "{_NSRange=QQ}",                \
        NSOperatingSystemVersion *: "{?=qqq}")

#define IS_OWNED(T) _Generic((T *)nullptr, Owned *: true, default: false)

// x86-64 returns a struct of more than 16 bytes through a hidden first argument. The size of void counts as 1.
#define IS_RETURNED_IN_MEMORY(T) (sizeof(T) > 16)
