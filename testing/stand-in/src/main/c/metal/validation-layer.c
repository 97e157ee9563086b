#include "validation-layer.h"
#include "../control/defects.h"

static bool is_set_to(const char *variable, const char *value) {
    const char *found = getenv(variable);
    return found && strcmp(found, value) == 0;
}

// In the form of NSLog.
static void log_line(const char *text) {
    dprintf(STANDARD_ERROR, "2001-01-01 00:00:00.000 java[%d:1] %s\n", getpid(), text);
}

void layer_announce(const char *gpu_name) {
    static _Atomic bool announced;
    if (!is_set_to("MTL_DEBUG_LAYER", "1") || is_triggered(VALIDATION_ABSENT, gpu_name, strlen(gpu_name))) return;
    if (!__c11_atomic_exchange(&announced, true, __ATOMIC_SEQ_CST)) log_line("Metal API Validation Enabled");
}

void layer_inspect(const char *input, size_t size) {
    if (!is_set_to("MTL_DEBUG_LAYER", "1")) return;
    if (is_set_to("MTL_DEBUG_LAYER_WARNING_MODE", "nslog") && is_triggered(VALIDATION_WARNING, input, size)) {
        log_line("-[MTLDebugDevice newLibrary]: warning `a planted warning'");
    }
    if (is_triggered(VALIDATION_ERROR, input, size)) fail_assertion("-[MTLDebugDevice newLibrary]", "a planted error");
}
