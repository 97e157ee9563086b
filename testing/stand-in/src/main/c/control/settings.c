#include "settings.h"

_Atomic int macos_version = MACOS(13, 0);
_Atomic bool executes_kernels = true;
_Atomic bool checks_encoding = true;
_Atomic long blamed_encoder;

static _Atomic long page_size;
static _Atomic long pending[FAULT_COUNT];
static _Atomic NSUInteger command_buffer_error;
static _Atomic long commits_to_spare;

bool strikes(Fault fault) {
    long left = pending[fault];
    while (left > 0) {
        if (__c11_atomic_compare_exchange_weak(&pending[fault], &left, left - 1, __ATOMIC_SEQ_CST, __ATOMIC_SEQ_CST)) {
            return true;
        }
    }
    return false;
}

NSUInteger take_command_buffer_error(void) {
    if (command_buffer_error && commits_to_spare-- > 0) return 0;
    return __c11_atomic_exchange(&command_buffer_error, 0, __ATOMIC_SEQ_CST);
}

// Returns 0 for a name that is no fault.
EXPORT long standin_inject(const char *name, long times) {
#define FAULT_NAME(name) #name,
    static const char *const names[] = {FAULTS(FAULT_NAME)};
    for (size_t fault = 0; fault < FAULT_COUNT; fault++) {
        if (strcmp(names[fault], name) == 0) {
            pending[fault] = times;
            return 1;
        }
    }
    return 0;
}

EXPORT void standin_fail_command_buffer(long position, NSUInteger code) {
    commits_to_spare = position;
    command_buffer_error = code;
}

EXPORT void standin_blame_encoder(long index) {
    blamed_encoder = index;
}

EXPORT void standin_set_macos(long major, long minor) {
    macos_version = MACOS(major, minor);
}

EXPORT void standin_set_page_size(long size) {
    page_size = size;
}

// Only a caller that looks it up in this library gets this one. The rest of the process keeps libc's.
int getpagesize(void) {
    return __builtin_elementwise_max((long)page_size, sysconf(SC_PAGESIZE));
}

EXPORT void standin_set_execution(long executes, long checks) {
    executes_kernels = executes;
    checks_encoding = checks;
}
