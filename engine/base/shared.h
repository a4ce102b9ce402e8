// Reference-counted blocks. Any thread may hold or release one.
#ifndef ZEROSET_BASE_SHARED_H
#define ZEROSET_BASE_SHARED_H

#include <stddef.h>

// A zeroed block that the caller holds once, or NULL. `finish`, which may be NULL, frees what the
// block owns when its last holder lets go.
void *zs_shared_create(size_t size, void (*finish)(void *block));

// Returns `block`.
void *zs_shared_hold(void *block);

// `block` may be NULL.
void zs_shared_release(void *block);

#endif
