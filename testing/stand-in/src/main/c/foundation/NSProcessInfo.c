#include "../control/settings.h"
#include "foundation.h"

typedef struct { Object object; } NSProcessInfo;

CLASS(NSProcessInfo, NSObject, .exposure = NAMED)

static NSProcessInfo *shared;
static _Atomic unsigned build;

EXPORT void standin_set_build(unsigned long number) {
    build = number;
}

// It lives as long as the process, and is made before anything is counted.
[[gnu::constructor(103)]] static void make_shared(void) {
    shared = NEW(NSProcessInfo);
    objects_forget();
}

CLASS_METHOD(NSProcessInfo, id, "processInfo") {
    return (id)shared;
}

METHOD(NSProcessInfo, NSOperatingSystemVersion, "operatingSystemVersion") {
    int version = macos_version;
    return (NSOperatingSystemVersion){version / 100, version % 100, 0};
}

METHOD(NSProcessInfo, id, "operatingSystemVersionString") {
    char text[64];
    int version = macos_version;
    snprintf(text, sizeof text, "Version %d.%d (Build %X)", version / 100, version % 100, build);
    return autoreleased(string_new(text));
}

METHOD(NSProcessInfo, BOOL, "isOperatingSystemAtLeastVersion:", (NSOperatingSystemVersion, wanted)) {
    int version = macos_version;
    if (version / 100 != wanted.majorVersion) return version / 100 > wanted.majorVersion;
    if (version % 100 != wanted.minorVersion) return version % 100 > wanted.minorVersion;
    return wanted.patchVersion <= 0;
}
