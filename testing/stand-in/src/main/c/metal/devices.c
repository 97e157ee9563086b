// Which devices the Mac has. As in Metal, every request for a GPU gives the same object. It is not kept alive from
// here, so that a leaked device shows.
#include "diagnostics.h"
#include "validation-layer.h"

static Mutex lock;
static Gpu gpus[MAX_DEVICES];
static MTLDevice *devices[MAX_DEVICES];
static size_t count;
static bool has_default, has_list;

// It follows the name, whatever the order. It is above 32 bits, so that reading it too narrowly shows.
static NSUInteger registry_id_at(size_t position) {
    unsigned hash = 1;
    for (const char *letter = gpus[position].name; *letter; letter++) hash = 31 * hash + *letter;
    NSUInteger namesakes = 0;
    for (size_t i = 0; i < position; i++) namesakes += strcmp(gpus[i].name, gpus[position].name) == 0;
    return (namesakes + 1) << 32 | hash;
}

static MTLDevice *device_at(size_t position) {
    if (!try_hold(devices[position])) {
        layer_announce(gpus[position].name);
        MTLDevice *device = NEW(MTLDevice);
        device->gpu = memcpy(zeroed(sizeof(Gpu)), &gpus[position], sizeof(Gpu));
        device->position = position;
        device->registry_id = registry_id_at(position);
        devices[position] = device;
        diagnostics_read(device);
    }
    return devices[position];
}

void devices_remove(MTLDevice *device) {
    pthread_mutex_lock(&lock);
    if (devices[device->position] == device) devices[device->position] = nullptr;
    pthread_mutex_unlock(&lock);
}

Owned MTLCreateSystemDefaultDevice(void) {
    pthread_mutex_lock(&lock);
    MTLDevice *device = has_default && count ? device_at(0) : nullptr;
    pthread_mutex_unlock(&lock);
    return owned(device);
}

Owned MTLCopyAllDevices(void) {
    NSArray *list = array_new();
    pthread_mutex_lock(&lock);
    for (size_t position = 0; has_list && position < count; position++) array_add(list, device_at(position));
    pthread_mutex_unlock(&lock);
    if (!list->elements.size) list->out_of_range_label = "device-list-empty";
    return owned(list);
}

// The first GPU tells what kind of Mac this is. An Intel Mac does not know the name for arm64.
EXPORT int sysctlbyname(const char *name, void *value, size_t *size, const void *new_value, size_t new_size) {
    if (new_value || new_size || *size != sizeof(int)) violation("not-modelled", "this use of %s", name);
    pthread_mutex_lock(&lock);
    const MTLDevice first = {.gpu = &gpus[0]};
    int answer = strcmp(name, "kern.hv_vmm_present") == 0                          ? is_virtual(&first)
                 : strcmp(name, "hw.optional.arm64") == 0 && is_apple_gpu(&first) ? 1
                                                                                  : -1;
    pthread_mutex_unlock(&lock);
    if (answer < 0) return -1;
    *(int *)value = answer;
    return 0;
}

// Devices that callers still hold keep the limits that they had.
EXPORT void standin_set_gpus(size_t size, const char *const *names, const Limits *const *limits, long with_default,
                             long with_list) {
    if (size > MAX_DEVICES) give_up("too many GPUs");
    pthread_mutex_lock(&lock);
    for (size_t position = 0; position < size; position++) {
        snprintf(gpus[position].name, sizeof gpus->name, "%s", names[position]);
        gpus[position].limits = *limits[position];
    }
    memset(devices, 0, sizeof devices);
    count = size;
    has_default = with_default;
    has_list = with_list;
    pthread_mutex_unlock(&lock);
}
