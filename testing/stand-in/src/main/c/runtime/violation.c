#include "violation.h"
#include "../control/defects.h"
#include "../control/host.h"

static _Atomic bool is_fatal;

// In a child JVM no test would collect them.
EXPORT void standin_make_violations_fatal(void) {
    is_fatal = true;
}

bool violation(const char *label, const char *format, ...) {
    char detail[512];
    __builtin_va_list arguments;
    __builtin_va_start(arguments, format);
    vsnprintf(detail, sizeof detail, format, arguments);
    __builtin_va_end(arguments);
    if (is_fatal) fail_assertion(label, detail);
    if (host.report) {
        host.report(label, detail);
    } else {
        dprintf(STANDARD_ERROR, "Metal stand-in: %s: %s\n", label, detail);
    }
    return false;
}
