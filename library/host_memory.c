#include "library/host_memory.h"

#include <stdint.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <unistd.h>

#include "engine/base/file.h"

// The file holds a number of bytes, or "max".
static size_t limit_in_file(const char *path) {
    char *text = zs_file_read(path, 64, NULL, NULL);
    size_t limit = text ? strtoull(text, NULL, 10) : 0;
    free(text);
    return limit > 0 ? limit : SIZE_MAX;
}

size_t zs_memory_available(void) {
    struct rlimit address_space;
    const size_t limits[] = {
        (size_t)sysconf(_SC_PHYS_PAGES) * (size_t)sysconf(_SC_PAGESIZE),
        getrlimit(RLIMIT_AS, &address_space) == 0 ? address_space.rlim_cur : SIZE_MAX,
        limit_in_file("/sys/fs/cgroup/memory.max"),
        limit_in_file("/sys/fs/cgroup/memory/memory.limit_in_bytes"),
    };
    size_t least = SIZE_MAX;
    for (size_t i = 0; i < sizeof limits / sizeof limits[0]; i++) {
        least = limits[i] < least ? limits[i] : least;
    }
    return least;
}
