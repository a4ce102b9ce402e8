// How much host memory this process can count on.
#ifndef ZEROSET_LIBRARY_HOST_MEMORY_H
#define ZEROSET_LIBRARY_HOST_MEMORY_H

#include <stddef.h>

// The least of the machine's memory, the container's, and the address space that is allowed.
size_t zs_memory_available(void);

#endif
