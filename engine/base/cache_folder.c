#include "engine/base/cache_folder.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "engine/base/array.h"
#include "engine/base/file.h"

bool zs_cache_folder(char folder[PATH_MAX], zs_error *error) {
    static const char *const places[][2] = {
        {"ZEROSET_CACHE", ""}, {"XDG_CACHE_HOME", "/zeroset"}, {"HOME", "/.cache/zeroset"}};
    int length = 0;
    for (size_t i = 0; length == 0 && i < ZS_COUNT_OF(places); i++) {
        const char *value = getenv(places[i][0]);
        length = value && *value ? snprintf(folder, PATH_MAX, "%s%s", value, places[i][1]) : 0;
    }
    if (length <= 0 || length >= PATH_MAX - NAME_MAX - 1) {
        folder[0] = '\0';
        return zs_fail(error, "kernels are not cached: set ZEROSET_CACHE to a folder");
    }
    if (!zs_folder_create(folder, NULL) || access(folder, W_OK | X_OK) != 0) {
        return zs_fail(error, "kernels are not cached, since the folder %s cannot be written",
                       folder);
    }
    return true;
}

// Each key is one byte of one empty file, so that no lock leaves anything to clean up.
int zs_cache_try_lock(const char *folder, uint64_t key) {
    char path[PATH_MAX];
    int lock = *folder && zs_path_join(path, folder, ".zeroset-lock", NULL)
                   ? open(path, O_WRONLY | O_CREAT | O_CLOEXEC, 0666)
                   : -1;
    if (lock < 0) {
        return ZS_LOCK_UNAVAILABLE;
    }
    struct flock byte = {.l_type = F_WRLCK, .l_start = (off_t)(key % INT32_MAX), .l_len = 1};
    if (fcntl(lock, F_OFD_SETLK, &byte) == 0) {
        return lock;
    }
    bool busy = errno == EAGAIN || errno == EACCES;
    close(lock);
    return busy ? ZS_LOCK_BUSY : ZS_LOCK_UNAVAILABLE;
}

void zs_cache_unlock(int lock) {
    if (lock >= 0) {
        // Closing is not enough if the process has forked meanwhile.
        fcntl(lock, F_OFD_SETLK, &(struct flock){.l_type = F_UNLCK});
        close(lock);
    }
}
