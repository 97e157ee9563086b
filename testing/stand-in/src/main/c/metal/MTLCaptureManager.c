// A trace is a folder, as Metal's is. Its one file tells how many command buffers were committed during the capture.
#include "commands.h"

#define CAPTURE_DOMAIN "MTLCaptureErrorDomain"

// How often a stopped capture still says that it is running. Only then is its trace written.
enum { LINGERING = 3 };

typedef struct { Object object; } MTLCaptureManager;

typedef struct {
    Object object;
    id target;
    NSInteger destination;
    NSURL *url;
} MTLCaptureDescriptor;

static void prepare_descriptor(void *object) {
    ((MTLCaptureDescriptor *)object)->destination = MTLCaptureDestinationDeveloperTools;
}

static void dealloc_descriptor(void *object) {
    MTLCaptureDescriptor *self = object;
    drop(self->target);
    drop(self->url);
}

CLASS(MTLCaptureManager, NSObject, .exposure = NAMED)
CLASS(MTLCaptureDescriptor, NSObject, .exposure = ALLOCATABLE, .prepare = prepare_descriptor,
      .dealloc = dealloc_descriptor)

static MTLCaptureManager *shared;
static Mutex lock;
static bool is_enabled;
static MTLDevice *captured;
static char trace_file[PATH_MAX];
static unsigned long commits;
static int lingering;

// It lives as long as the process, and is made before anything is counted.
[[gnu::constructor(103)]] static void make_shared(void) {
    shared = NEW(MTLCaptureManager);
    objects_forget();
}

// This also forgets a capture that is running.
EXPORT void standin_set_capture_enabled(long enabled) {
    pthread_mutex_lock(&lock);
    is_enabled = enabled;
    MTLDevice *device = captured;
    captured = nullptr;
    lingering = 0;
    pthread_mutex_unlock(&lock);
    drop(device);
}

void capture_note_commit(const MTLDevice *device) {
    pthread_mutex_lock(&lock);
    commits += device == captured;
    pthread_mutex_unlock(&lock);
}

METHOD(MTLCaptureDescriptor, void, "setCaptureObject:", (id, target)) {
    hold(target);
    drop(self->target);
    self->target = target;
}

SETTER(MTLCaptureDescriptor, "setDestination:", NSInteger, destination)

METHOD(MTLCaptureDescriptor, void, "setOutputURL:", (id, url)) {
    NSURL *given = url ? hold(EXPECT(NSURL, url)) : nullptr;
    drop(self->url);
    self->url = given;
}

CLASS_METHOD(MTLCaptureManager, id, "sharedCaptureManager") {
    return (id)shared;
}

// No Xcode is attached, so a file is the only destination.
METHOD(MTLCaptureManager, BOOL, "supportsDestination:", (NSInteger, destination)) {
    pthread_mutex_lock(&lock);
    bool supports = is_enabled && destination == MTLCaptureDestinationGPUTraceDocument;
    pthread_mutex_unlock(&lock);
    return supports;
}

METHOD(MTLCaptureManager, BOOL, "isCapturing") {
    pthread_mutex_lock(&lock);
    bool is_capturing = captured || lingering;
    if (lingering && !--lingering) {
        int file = creat(trace_file, 0644);
        dprintf(file, "%lu", commits);
        close(file);
    }
    pthread_mutex_unlock(&lock);
    return is_capturing;
}

static bool is_trace_name(const NSString *path) {
    static const char suffix[] = ".gputrace";
    return path->size >= strlen(suffix) && strcmp(path->bytes + path->size - strlen(suffix), suffix) == 0;
}

// Metal makes the missing folders above a trace too.
static bool make_folders(const char *trace) {
    char folder[PATH_MAX];
    for (int end = 0; trace[end]; end++) {
        if (trace[end] != '/') continue;
        snprintf(folder, sizeof folder, "%.*s", end, trace);
        mkdir(folder, 0755);
    }
    return mkdir(trace, 0755) == 0;
}

static bool start(const MTLCaptureDescriptor *wanted, MTLDevice *device, id *error) {
    if (!is_enabled || wanted->destination != MTLCaptureDestinationGPUTraceDocument) {
        error_store(error, CAPTURE_DOMAIN, MTLCaptureErrorNotSupported, "Capture layer is not inserted.");
        return false;
    }
    if (captured || lingering) return violation("capture-already-running", "the last capture has not ended");
    if (!wanted->url || !is_trace_name(wanted->url->path) || access(string_text(wanted->url->path), F_OK) == 0) {
        return violation("capture-output-invalid", "the URL is nil, is no .gputrace, or exists");
    }
    if (!path_inside(wanted->url, "command-buffers", trace_file) || !make_folders(string_text(wanted->url->path))) {
        error_store(error, CAPTURE_DOMAIN, MTLCaptureErrorInvalidDescriptor, "The trace could not be created.");
        return false;
    }
    captured = hold(device);
    commits = 0;
    return true;
}

METHOD(MTLCaptureManager, BOOL, "startCaptureWithDescriptor:error:", (id, descriptor), (id *, error)) {
    const MTLCaptureDescriptor *wanted = EXPECT(MTLCaptureDescriptor, descriptor);
    MTLDevice *device = wanted ? EXPECT(MTLDevice, wanted->target) : nullptr;
    if (!device) return false;
    pthread_mutex_lock(&lock);
    bool has_started = start(wanted, device, error);
    pthread_mutex_unlock(&lock);
    return has_started;
}

METHOD(MTLCaptureManager, void, "stopCapture") {
    pthread_mutex_lock(&lock);
    MTLDevice *device = captured;
    captured = nullptr;
    if (device) lingering = LINGERING;
    pthread_mutex_unlock(&lock);
    if (!device) violation("capture-not-running", "there is no capture to stop");
    drop(device);
}
