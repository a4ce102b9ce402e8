// Carries structs and callbacks between a caller, built against any version, and the library.
#ifndef ZEROSET_LIBRARY_BOUNDARY_H
#define ZEROSET_LIBRARY_BOUNDARY_H

#include "engine/base/progress.h"
#include "zeroset.h"

// Copies the caller's struct, which may be NULL, into ours, and zeroes the members that it lacks.
// Fails if it sets one that we lack.
#define zs_receive(ours, theirs, error) zs_receive_bytes(ours, sizeof *(ours), theirs, error)
bool zs_receive_bytes(void *ours, size_t size, const void *theirs, zs_error *error);

// Fills as much of the caller's struct, which may be NULL, as it has room for.
#define zs_deliver(theirs, ours) zs_deliver_bytes(theirs, ours, sizeof *(ours))
void zs_deliver_bytes(void *theirs, const void *ours, size_t size);

// The place of `name` in the list, which ends in NULL. A NULL name is the first.
bool zs_choose(const char *what, const char *name, const char *const *choices, int *choice,
               zs_error *error);

zs_progress zs_listener_progress(const zs_listener *listener);
void zs_listener_warn(const zs_listener *listener, const char *format, ...) ZS_PRINTF(2);

#endif
