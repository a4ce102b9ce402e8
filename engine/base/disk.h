// Refuses a file that would not fit, before time is spent on it.
#ifndef ZEROSET_BASE_DISK_H
#define ZEROSET_BASE_DISK_H

#include "engine/base/error.h"

// True also for a pipe or device, and when the free space cannot be learned.
bool zs_disk_has_room(const char *path, double bytes, zs_error *error);

#endif
