#include "engine/base/pages.h"

#include <stdint.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

// The advice covers malloc's header too. Otherwise it would split the block's mapping, which
// realloc could then no longer move without copying.
void *zs_prefer_huge_pages(void *bytes, size_t size) {
    if (bytes && size >= ZS_HUGE_PAGE) {
        size_t lead = (uintptr_t)bytes % (size_t)sysconf(_SC_PAGESIZE);
        madvise((char *)bytes - lead, lead + size, MADV_HUGEPAGE);
    }
    return bytes;
}

void *zs_allocate_dense(size_t count, size_t item_size) {
    return zs_prefer_huge_pages(calloc(count, item_size), count * item_size);
}
