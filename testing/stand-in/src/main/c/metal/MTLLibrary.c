#include "../control/defects.h"
#include "../dispatch/data.h"
#include "compiler.h"
#include "validation-layer.h"

static void dealloc(void *object) {
    MTLLibrary *self = object;
    host.dispose(self->compilation->answer.handle);
    free(self->input);
    drop(self->device);
}

CLASS(MTLLibrary, NSObject, .dealloc = dealloc)
LABELLED(MTLLibrary)

bool is_library_failure(const Answer *answer, id *error) {
    if (!answer->failure) return false;
    NSInteger code = answer->is_compilers_fault ? MTLLibraryErrorInternal : MTLLibraryErrorCompileFailure;
    error_store(error, LIBRARY_DOMAIN, code, answer->failure);
    host.dispose(answer->handle);
    return true;
}

// Returns 0 for a version that the tables lack.
static int first_macos_of(NSUInteger language) {
#define VERSION_ROW(name, value, since) {name, since},
    static const struct { NSUInteger value; int since; } versions[] = {LANGUAGE_VERSIONS(VERSION_ROW)};
    for (size_t i = 0; i < COUNT_OF(versions); i++) {
        if (versions[i].value == language) return versions[i].since;
    }
    // The tables end with macOS 27, and each system has brought a language of its own.
    return language > MTLLanguageVersion4_1 ? MACOS(27, 0) : 0;
}

bool has_language(const MTLDevice *device, NSUInteger language) {
    return first_macos_of(language) <= macos_version &&
           (language < MTLLanguageVersion4_0 || supports_family(device, MTLGPUFamilyMetal4));
}

static bool is_available(const MTLDevice *device, NSUInteger language) {
    if (!first_macos_of(language)) return violation("invalid-enum-value", "%#lx is no language version", language);
    return has_language(device, language) ||
           violation("language-version-too-new", "MSL %lu.%lu needs macOS %d, and from 4.0 the family Metal4",
                     language >> 16, language & 0xFFFF, first_macos_of(language) / 100);
}

static void meet_defects(const char *input, size_t size) {
    segfault_if(LIBRARY_SEGFAULT, input, size);
    hang_if(LIBRARY_HANG, input, size);
    layer_inspect(input, size);
}

static Owned library_new(MTLDevice *device, const Compilation *compilation, const char *input, size_t size,
                         bool logs) {
    MTLLibrary *library = NEW(MTLLibrary);
    library->device = hold(device);
    library->compilation = compilation;
    library->input = copy_text(input, size);
    library->input_size = size;
    library->logs = logs;
    return owned(library);
}

METHOD(MTLDevice, Owned, "newLibraryWithSource:options:error:", (id, source), (id, options), (id *, error)) {
    NSString *text = EXPECT(NSString, source);
    if (!text || (options && !EXPECT(MTLCompileOptions, options))) return nullptr;
    const MTLCompileOptions *chosen = (MTLCompileOptions *)options;
    if (!is_available(self, options_language(chosen))) {
        error_store(error, LIBRARY_DOMAIN, MTLLibraryErrorUnsupported, "The language version is not supported");
        return nullptr;
    }
    if (strikes(LIBRARY_WITHOUT_ERROR)) return nullptr;
    if (strikes(LIBRARY_SERVICE_ERROR)) {
        error_store(error, LIBRARY_DOMAIN, MTLLibraryErrorInternal, SERVICE_FAILURE);
        return nullptr;
    }
    const Compilation *compiled = host.compile(string_text(text), options_language(chosen), options_math_mode(chosen));
    if (is_library_failure(&compiled->answer, error)) return nullptr;
    // Only source that the front end accepts gets as far as the bugs.
    meet_defects(text->bytes, text->size);
    if (strikes(LIBRARY_WARNING)) {
        error_store(error, LIBRARY_DOMAIN, MTLLibraryErrorCompileWarning, "program_source:1:1: warning: injected");
    }
    return library_new(self, compiled, text->bytes, text->size, chosen && chosen->logs);
}

METHOD(MTLDevice, Owned, "newLibraryWithData:error:", (id, data), (id *, error)) {
    const dispatch_data *file = EXPECT(dispatch_data, data);
    if (!file || strikes(LIBRARY_WITHOUT_ERROR)) return nullptr;
    const Compilation *loaded = host.load(file->bytes, file->size, macos_version);
    if (is_library_failure(&loaded->answer, error)) return nullptr;
    meet_defects(file->bytes, file->size);
    if (is_available(self, loaded->language)) return library_new(self, loaded, file->bytes, file->size, false);
    host.dispose(loaded->answer.handle);
    error_store(error, LIBRARY_DOMAIN, MTLLibraryErrorUnsupported, "The language version is not supported");
    return nullptr;
}

METHOD(MTLLibrary, id, "functionNames") {
    NSArray *names = array_new();
    for (size_t i = 0; i < self->compilation->count; i++) {
        array_add(names, string_new(self->compilation->functions[i].name));
    }
    return autoreleased(names);
}
