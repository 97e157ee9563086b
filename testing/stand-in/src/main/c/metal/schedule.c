// Committed command buffers wait here for Java's worker threads. Those of one queue run one at a time, in the order of
// their commits, and those of different queues may overlap.
#include "commands.h"

static Mutex lock;
static Condition work_arrived, work_ended;
// All that are committed and have not ended.
static MTLCommandBuffer *waiting, **waiting_end = &waiting;
static NSUInteger unfinished;
static bool is_held;

static double now(void) {
    Timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return time.seconds + time.nanos * 1e-9;
}

bool schedule_reserve(MTLCommandQueue *queue) {
    pthread_mutex_lock(&lock);
    while (queue->committed && queue->committed + queue->uncommitted == queue->slots) {
        pthread_cond_wait(&work_ended, &lock);
    }
    bool has_room = queue->uncommitted < queue->slots;
    queue->uncommitted += has_room;
    pthread_mutex_unlock(&lock);
    return has_room ||
           violation("queue-slots-exhausted", "all %lu command buffers of the queue are uncommitted", queue->slots);
}

void schedule_cancel(MTLCommandQueue *queue) {
    pthread_mutex_lock(&lock);
    queue->uncommitted--;
    pthread_cond_broadcast(&work_ended);
    pthread_mutex_unlock(&lock);
}

void schedule_commit(MTLCommandBuffer *buffer) {
    pthread_mutex_lock(&lock);
    buffer->is_committed = true;
    buffer->status = MTLCommandBufferStatusCommitted;
    buffer->queue->uncommitted--;
    buffer->queue->committed++;
    unfinished++;
    *waiting_end = hold(buffer);
    waiting_end = &buffer->next;
    if (!buffer->queue->current) pthread_cond_signal(&work_arrived);
    pthread_mutex_unlock(&lock);
}

void schedule_await(MTLCommandBuffer *buffer) {
    pthread_mutex_lock(&lock);
    while (buffer->status < MTLCommandBufferStatusCompleted) pthread_cond_wait(&work_ended, &lock);
    pthread_mutex_unlock(&lock);
}

NSUInteger schedule_status(MTLCommandBuffer *buffer) {
    pthread_mutex_lock(&lock);
    NSUInteger status = buffer->status;
    pthread_mutex_unlock(&lock);
    return status;
}

static MTLCommandBuffer *take_runnable(void) {
    for (MTLCommandBuffer *buffer = waiting; buffer; buffer = buffer->next) {
        if (!buffer->queue->current && !is_held) {
            buffer->queue->current = buffer;
            buffer->status = MTLCommandBufferStatusScheduled;
            buffer->start_time = now();
            return buffer;
        }
    }
    return nullptr;
}

// Running work on pages that have gone would end the JVM.
static bool has_its_pages(const MTLCommandBuffer *buffer) {
    EACH(id, resource, &buffer->resources) {
        if (!no_copy_check_pages(*resource)) return false;
    }
    return true;
}

// Blocks until there is work. The worker runs it, and then passes the result of this call to standin_finish_work.
EXPORT MTLCommandBuffer *standin_take_work(Work *work) {
    pthread_mutex_lock(&lock);
    MTLCommandBuffer *buffer;
    while (!(buffer = take_runnable())) pthread_cond_wait(&work_arrived, &lock);
    // This worker may have been woken for other work than it took.
    if (unfinished > 1) pthread_cond_signal(&work_arrived);
    pthread_mutex_unlock(&lock);
    if (!has_its_pages(buffer)) {
        buffer->fails = true;
        buffer->error_code = MTLCommandBufferErrorPageFault;
    }
    *work = (Work){buffer->commands.bytes, buffer->fails ? 0 : buffer->commands.size, buffer->bytes.bytes,
                   buffer->bytes.size, buffer->skips_dispatches};
    return buffer;
}

static bool kept_its_resources(const MTLCommandBuffer *buffer) {
    if (buffer->retains_references) return true;
    EACH(id, resource, &buffer->resources) {
        if (!(*resource)->callers_references && !(*resource)->pooled_references) {
            return violation("resource-freed-in-flight", "a %s was released before work that did not retain it ended",
                             (*resource)->class->name);
        }
    }
    return true;
}

static void unlist(MTLCommandBuffer *buffer) {
    MTLCommandBuffer **link = &waiting;
    while (*link != buffer) link = &(*link)->next;
    *link = buffer->next;
    if (!*link) waiting_end = link;
}

// The schedule's references go before anyone can see the new status, so a leak check after a wait is exact. Returns
// whether a no-copy buffer lingers.
EXPORT long standin_finish_work(MTLCommandBuffer *buffer, long worker_failed) {
    NSUInteger error = !kept_its_resources(buffer) ? MTLCommandBufferErrorInvalidResource
                       : worker_failed             ? MTLCommandBufferErrorInternal
                                                   : 0;
    bool lingers = false;
    EACH(id, resource, &buffer->resources) lingers |= no_copy_linger(*resource);
    command_buffer_clear(buffer);
    pthread_mutex_lock(&lock);
    if (error) buffer->error_code = error;
    buffer->end_time = now();
    buffer->status = buffer->fails || error ? MTLCommandBufferStatusError : MTLCommandBufferStatusCompleted;
    buffer->queue->current = nullptr;
    buffer->queue->committed--;
    unfinished--;
    unlist(buffer);
    drop(buffer);
    pthread_cond_broadcast(&work_ended);
    pthread_mutex_unlock(&lock);
    return lingers;
}

EXPORT void standin_set_held(long held) {
    pthread_mutex_lock(&lock);
    is_held = held;
    pthread_cond_broadcast(&work_arrived);
    pthread_mutex_unlock(&lock);
}

EXPORT NSUInteger standin_unfinished(void) {
    pthread_mutex_lock(&lock);
    NSUInteger count = unfinished;
    pthread_mutex_unlock(&lock);
    return count;
}

EXPORT void standin_await_idle(void) {
    pthread_mutex_lock(&lock);
    while (unfinished) pthread_cond_wait(&work_ended, &lock);
    pthread_mutex_unlock(&lock);
}
