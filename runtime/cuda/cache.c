#include "runtime/cuda/cache.h"

#include <dirent.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>
#include <xxhash.h>

#include "engine/base/array.h"
#include "engine/base/cache_folder.h"
#include "engine/base/file.h"

#define SUFFIX ".kernel"

enum {
    KEY_DIGITS = 32,
    NAME_SIZE = KEY_DIGITS + sizeof SUFFIX,
    DEFAULT_CAP_MB = 256,
    LARGEST_ENTRY = 1 << 30,
};

bool zs_cache_open(zs_cache *cache, zs_error *error) {
    const char *text = getenv("ZEROSET_CACHE_MB");
    bool is_set = text && *text;
    bool is_number = is_set && text[strspn(text, "0123456789")] == '\0';
    cache->cap = 1e6 * (is_number ? (double)strtoull(text, NULL, 10) : DEFAULT_CAP_MB);
    return zs_cache_folder(cache->folder, error) &&
           (is_number || !is_set ||
            zs_fail(error, "ZEROSET_CACHE_MB must be a whole number of megabytes, not \"%s\"",
                    text));
}

static bool entry_path(const zs_cache *cache, zs_digest key, char path[PATH_MAX]) {
    return cache->folder[0] && snprintf(path, PATH_MAX, "%s/%016" PRIx64 "%016" PRIx64 SUFFIX,
                                        cache->folder, key.halves[0], key.halves[1]) < PATH_MAX;
}

// An entry ends with this. The key is part of it, so one under another's name is damaged too.
static uint64_t checksum(zs_digest key, const char *bytes, size_t size) {
    return XXH3_64bits_withSeed(bytes, size, key.halves[0]);
}

char *zs_cache_read(const zs_cache *cache, zs_digest key, size_t *size) {
    char path[PATH_MAX];
    char *bytes =
        entry_path(cache, key, path) ? zs_file_read(path, LARGEST_ENTRY, size, NULL) : NULL;
    uint64_t stored = 0;
    if (bytes && *size > sizeof stored) {
        *size -= sizeof stored;
        memcpy(&stored, bytes + *size, sizeof stored);
        bytes[*size] = '\0';
        if (stored == checksum(key, bytes, *size)) {
            utimensat(AT_FDCWD, path, NULL, 0); // Marks it as used.
            return bytes;
        }
    }
    free(bytes);
    return NULL;
}

void zs_cache_write(const zs_cache *cache, zs_digest key, const char *bytes, size_t size) {
    char path[PATH_MAX];
    uint64_t sum = checksum(key, bytes, size);
    zs_output *output = entry_path(cache, key, path) ? zs_output_open(path, NULL) : NULL;
    if (output && zs_output_write(output, bytes, size, NULL) &&
        zs_output_write(output, &sum, sizeof sum, NULL)) {
        zs_output_commit(output, NULL);
    } else {
        zs_output_discard(output);
    }
}

typedef struct entry {
    char name[NAME_SIZE];
    double used;
    uint64_t size;
} entry;

static int newest_first(const void *left, const void *right) {
    double a = ((const entry *)left)->used;
    double b = ((const entry *)right)->used;
    return (a < b) - (a > b);
}

// The folder may be one that holds the user's own files too.
static bool describe_entry(DIR *folder, const char *name, entry *found) {
    struct stat status;
    if (strspn(name, "0123456789abcdef") != KEY_DIGITS || strcmp(name + KEY_DIGITS, SUFFIX) != 0 ||
        fstatat(dirfd(folder), name, &status, 0) != 0) {
        return false;
    }
    memcpy(found->name, name, NAME_SIZE);
    found->used = (double)status.st_mtim.tv_sec + 1e-9 * (double)status.st_mtim.tv_nsec;
    found->size = (uint64_t)status.st_size;
    return true;
}

void zs_cache_trim(const zs_cache *cache) {
    DIR *folder = opendir(cache->folder);
    if (!folder) {
        return;
    }
    ZS_ARRAY(entry) entries = {0};
    entry found;
    for (struct dirent *next = readdir(folder); next; next = readdir(folder)) {
        if (describe_entry(folder, next->d_name, &found) && !zs_array_push(&entries, found)) {
            break;
        }
    }
    if (entries.count > 0) {
        qsort(entries.items, entries.count, sizeof found, newest_first);
    }
    uint64_t total = 0;
    for (size_t i = 0; i < entries.count; i++) {
        total += entries.items[i].size;
        if ((double)total > cache->cap) {
            unlinkat(dirfd(folder), entries.items[i].name, 0);
        }
    }
    free(entries.items);
    closedir(folder);
}
