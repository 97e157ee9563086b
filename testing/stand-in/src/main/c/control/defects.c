#include "defects.h"
#include "../runtime/memory.h"

static Mutex lock;
static Condition changed;
static char *triggers[DEFECT_COUNT];
static _Atomic long hanging;

static bool holds_trigger(Defect defect, const void *input, size_t size) {
    return triggers[defect] && memmem(input, size, triggers[defect], strlen(triggers[defect]));
}

bool is_triggered(Defect defect, const void *input, size_t size) {
    pthread_mutex_lock(&lock);
    bool triggered = holds_trigger(defect, input, size);
    pthread_mutex_unlock(&lock);
    return triggered;
}

void segfault_if(Defect defect, const void *input, size_t size) {
    if (!is_triggered(defect, input, size)) return;
    dprintf(STANDARD_ERROR, "MTLCompiler: cannot select an instruction\n");
    int *volatile nowhere = nullptr;
    *nowhere = 0;
}

void hang_if(Defect defect, const void *input, size_t size) {
    pthread_mutex_lock(&lock);
    if (holds_trigger(defect, input, size)) {
        dprintf(STANDARD_ERROR, "MTLCompiler: waiting for the compiler service\n");
        hanging++;
        while (holds_trigger(defect, input, size)) pthread_cond_wait(&changed, &lock);
        hanging--;
    }
    pthread_mutex_unlock(&lock);
}

void fail_assertion(const char *place, const char *text) {
    dprintf(STANDARD_ERROR, "%s: failed assertion `%s'\n", place, text);
    abort();
}

// A null text removes the defect. Returns 0 for a name that is no defect.
EXPORT long standin_set_defect(const char *name, const char *text) {
#define DEFECT_NAME(name) #name,
    static const char *const names[] = {DEFECTS(DEFECT_NAME)};
    for (size_t defect = 0; defect < DEFECT_COUNT; defect++) {
        if (strcmp(names[defect], name) != 0) continue;
        pthread_mutex_lock(&lock);
        free(triggers[defect]);
        triggers[defect] = text ? copy_text(text, strlen(text)) : nullptr;
        pthread_cond_broadcast(&changed);
        pthread_mutex_unlock(&lock);
        return 1;
    }
    return 0;
}

EXPORT long standin_hanging(void) {
    return hanging;
}
