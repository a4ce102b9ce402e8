// A parallel loop over many small items that cannot fail.
#ifndef ZEROSET_HOST_RANGES_H
#define ZEROSET_HOST_RANGES_H

#include <stddef.h>

void zs_for_each(int threads, size_t count, void (*visit)(void *context, size_t item),
                 void *context);

#endif
