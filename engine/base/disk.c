#include "engine/base/file.h"

#include <libgen.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/statvfs.h>

static bool find_disk(const char *path, struct statvfs *disk) {
    struct stat status;
    if (stat(path, &status) == 0) {
        return (S_ISREG(status.st_mode) || S_ISDIR(status.st_mode)) && statvfs(path, disk) == 0;
    }
    char *copy = strdup(path);
    bool found = copy && statvfs(dirname(copy), disk) == 0;
    free(copy);
    return found;
}

bool zs_disk_has_room(const char *path, double bytes, zs_error *error) {
    struct statvfs disk;
    if (strcmp(path, "-") == 0 || !find_disk(path, &disk) || disk.f_blocks == 0) {
        return true;
    }
    double free_bytes = (double)disk.f_bavail * (double)disk.f_frsize;
    return bytes <= free_bytes ||
           zs_fail(error, "%s would take about %.0f MB, and its disk has %.0f MB free", path,
                   bytes / 1e6, free_bytes / 1e6);
}
