#include "foundation.h"

static void dealloc(void *object) {
    drop(((NSURL *)object)->path);
}

CLASS(NSURL, NSObject, .exposure = NAMED, .dealloc = dealloc)

CLASS_METHOD(NSURL, id, "fileURLWithPath:", (id, path)) {
    NSString *text = EXPECT(NSString, path);
    if (!text || !text->size) return nullptr;
    NSURL *url = NEW(NSURL);
    url->path = hold(text);
    return autoreleased(url);
}

bool path_inside(const NSURL *folder, const char *name, char path[static PATH_MAX]) {
    return snprintf(path, PATH_MAX, "%s/%s", string_text(folder->path), name) < PATH_MAX;
}
