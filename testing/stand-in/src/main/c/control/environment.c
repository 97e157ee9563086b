// The environment and the other system calls of the Apple backend. Only a caller that looks them up in this library gets
// these, so a test changes nothing for the rest of its process.
#include "environment.h"
#include "../runtime/memory.h"
#include "../runtime/violation.h"

typedef struct {
    const char *name;
    char *value;
} Variable;

static Mutex lock;
// The newest comes last. No text is ever freed, because a caller may still be reading it.
static Block variables;
static _Atomic NSUInteger read_ahead_bytes;

char *getenv(const char *name) {
    char *value = nullptr;
    size_t length = strlen(name);
    for (char **entry = environ; *entry; entry++) {
        if (strncmp(*entry, name, length) == 0 && (*entry)[length] == '=') value = *entry + length + 1;
    }
    pthread_mutex_lock(&lock);
    EACH(Variable, variable, &variables) {
        if (strcmp(variable->name, name) == 0) value = variable->value;
    }
    pthread_mutex_unlock(&lock);
    return value;
}

EXPORT int setenv(const char *name, const char *value, int overwrite) {
    const char *old = getenv(name);
    if (old && (!overwrite || strcmp(old, value) == 0)) return 0;
    pthread_mutex_lock(&lock);
    APPEND(&variables, Variable) = (Variable){copy_text(name, strlen(name)), copy_text(value, strlen(value))};
    pthread_mutex_unlock(&lock);
    return 0;
}

EXPORT void standin_set_variable(const char *name, const char *value) {
    setenv(name, value, true);
}

void environment_reset(void) {
    pthread_mutex_lock(&lock);
    block_free(&variables);
    pthread_mutex_unlock(&lock);
}

bool environment_flag(const char *name, bool by_default) {
    const char *value = getenv(name);
    return value ? atoi(value) != 0 : by_default;
}

EXPORT int madvise(void *address, size_t size, int advice) {
    if (advice != MADV_WILLNEED) violation("not-modelled", "the advice %d", advice);
    int failure = posix_madvise(address, size, advice);
    if (!failure) read_ahead_bytes += size;
    return failure ? -1 : 0;
}

EXPORT NSUInteger standin_read_ahead_bytes(void) {
    return read_ahead_bytes;
}
