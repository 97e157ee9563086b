// What MTL_DEBUG_LAYER=1 adds to a process's standard error. The stand-in's own checks are always on.
#pragma once
#include "../runtime/types.h"

// Says once that the layer is on, if it is.
void layer_announce(const char *gpu_name);

// Lets the layer object to an input that triggers one of its defects.
void layer_inspect(const char *input, size_t size);
