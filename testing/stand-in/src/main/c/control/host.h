// What the stand-in asks of Java, where the CPU device compiles and runs kernels. Every field here is one 64-bit word,
// and Java reads or writes them in this order.
#pragma once
#include "../runtime/types.h"

// The start of every answer. All that the answer points to is valid until its handle is disposed of.
typedef struct {
    NSUInteger handle;
    // Null after success. Otherwise, what follows this struct is absent.
    const char *failure;
    NSUInteger is_compilers_fault;
} Answer;

typedef struct {
    Answer answer;
    // Null for what the host cannot see.
    void *contents;
} Allocation;

typedef struct {
    Answer answer;
    MTLSizeAndAlign footprint;
} Measurement;

// The texts are the names of Java's enum constants. The depth of an array is its length.
typedef struct {
    const char *kind, *channels, *encoding;
    NSUInteger bits;
    MTLSize size;
} Shape;

typedef struct {
    const char *name;
    NSUInteger type, language;
} FunctionEntry;

typedef struct {
    Answer answer;
    NSUInteger count;
    const FunctionEntry *functions;
    // The oldest of its functions' versions.
    NSUInteger language;
} Compilation;

typedef struct {
    const char *name;
    NSUInteger index, type, required;
} ConstantEntry;

typedef struct {
    Answer answer;
    NSUInteger count;
    const ConstantEntry *entries;
} ConstantList;

typedef struct {
    NSUInteger is_set;
    char bytes[32];
} ConstantValue;

typedef struct Type {
    NSUInteger data_type;
    // The members of a struct, or the elements of an array.
    NSUInteger count;
    const struct Member *members;
    // Of an array or a pointer. The stride of a pointer is the size of its element.
    const struct Type *element;
    NSUInteger stride;
    // Of a pointer.
    NSUInteger access, alignment;
} Type;

typedef struct Member {
    const char *name;
    NSUInteger offset;
    const Type *type;
} Member;

typedef struct {
    const char *name;
    NSUInteger binding_type, index, used, access, in_constant_space, size, alignment;
    const Type *type, *pointer;
    // Of a texture. An array of textures or samplers takes as many indices as it is long.
    NSUInteger texture_type, texture_data_type, array_length;
} Argument;

enum { MEASURES_THREADS, MEASURES_GROUP, MEASURES_GROUPS };

// A parameter such as a thread's position, and the largest size that its type can hold.
typedef struct {
    const char *attribute;
    NSUInteger measure;
    MTLSize largest;
} BuiltIn;

typedef struct {
    Answer answer;
    NSUInteger max_threads, simd_width, static_threadgroup_bytes, count;
    const Argument *arguments;
    NSUInteger built_in_count;
    const BuiltIn *built_ins;
    // Zeros if the kernel requires no size.
    MTLSize required_group;
} Kernel;

typedef struct {
    void (*report)(const char *label, const char *detail);
    const Allocation *(*allocate)(NSUInteger length);
    const Compilation *(*compile)(const char *source, NSUInteger language, NSInteger math_mode);
    const ConstantList *(*list_constants)(NSUInteger library, const char *function);
    // There is one value for each entry of the list.
    const Kernel *(*build)(NSUInteger library, const char *function, NSUInteger list, const ConstantValue *values);
    void (*dispose)(NSUInteger handle);
    const Compilation *(*load)(const void *file, NSUInteger size, NSInteger macos);
    void (*note_label)(const char *class_name, const char *label);
    const Allocation *(*wrap)(void *pages, NSUInteger length);
    NSUInteger (*address)(NSUInteger buffer);
    // These two are about a texture if there is a shape, and otherwise about a buffer of that length.
    const Measurement *(*measure)(NSUInteger length, const Shape *shape);
    const Allocation *(*place)(NSUInteger heap, NSUInteger offset, NSUInteger length, const Shape *shape);
    const Allocation *(*new_heap)(NSUInteger size, NSUInteger is_private);
    const Allocation *(*new_texture)(const Shape *shape);
    const Allocation *(*new_sampler)(NSUInteger is_linear, const char *addressing, NSUInteger is_normalized);
} Host;

extern Host host;

// Work is a run of commands. Each is this header, then the struct for its kind. Objects are given by their handles.
enum { DISPATCH, COPY, FILL, TEXTURE_COPY, PRODUCT };

typedef struct {
    NSUInteger kind;
    // Whether nothing orders it after the command before it.
    NSUInteger is_unordered;
    // The number of a dispatch within its command buffer.
    NSUInteger site;
} Command;

// Its operands follow it. With an indirect buffer, the grid is read from there.
typedef struct {
    NSUInteger kernel, counts_groups;
    MTLSize grid, group;
    NSUInteger indirect_buffer, indirect_offset, operand_count;
} Dispatch;

enum { BUFFER, BYTES, THREADGROUP_MEMORY, TEXTURE, SAMPLER, DECLARED_READABLE, DECLARED_WRITABLE };

// The offset of inline bytes is into the work's own bytes.
typedef struct {
    NSUInteger kind, index, object, offset, length;
} Operand;

typedef struct {
    NSUInteger source, source_offset, target, target_offset, length;
} Copy;

typedef struct {
    NSUInteger buffer, offset, length, value;
} Fill;

// In an array, z is the layer.
typedef struct {
    NSUInteger fills_texture, texture;
    MTLOrigin origin;
    MTLSize size;
    NSUInteger buffer, offset, bytes_per_row, bytes_per_image;
} TextureCopy;

typedef struct {
    NSUInteger buffer, offset, is_half, rows, columns, row_bytes, matrix_bytes, is_transposed;
} Factor;

typedef struct {
    Factor left, right, result;
    NSUInteger batch;
    double alpha, beta;
} Product;

typedef struct {
    const void *commands;
    NSUInteger commands_size;
    const void *bytes;
    NSUInteger bytes_size;
    NSUInteger skips_dispatches;
} Work;
