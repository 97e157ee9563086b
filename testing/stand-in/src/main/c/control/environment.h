#pragma once
#include "../runtime/types.h"

// Forgets what setenv was given.
void environment_reset(void);

// Any number but 0 switches a variable on.
bool environment_flag(const char *name, bool by_default);
