#include "engine/base/file.h"

#include <errno.h>
#include <fcntl.h>
#include <libgen.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/statvfs.h>
#include <unistd.h>

#include "engine/base/text.h"

struct zs_output {
    int descriptor;
    char *path;
    char *temporary_path; // NULL when writing directly.
};

bool zs_path_has_extension(const char *path, const char *extension) {
    const char *own = strrchr(path, '.');
    return own && strcasecmp(own, extension) == 0;
}

bool zs_path_join(char path[PATH_MAX], const char *folder, const char *name, zs_error *error) {
    return snprintf(path, PATH_MAX, "%s/%s", folder, name) < PATH_MAX ||
           zs_fail(error, "the name of the folder %.60s... is too long", folder);
}

static bool read_all(int descriptor, const char *path, size_t limit, zs_text *text,
                     zs_error *error) {
    char block[1 << 16];
    while (!text->failed) {
        ssize_t length = read(descriptor, block, sizeof block);
        if (length == 0) {
            break;
        }
        if (length < 0 && errno != EINTR) {
            return zs_fail(error, "cannot read %s: %s", path, strerror(errno));
        }
        zs_text_append(text, block, length > 0 ? (size_t)length : 0);
        if (text->length > limit) {
            return zs_fail(error, "%s is over the file size limit of %zu bytes", path, limit);
        }
    }
    return true;
}

char *zs_file_read(const char *path, size_t limit, size_t *size, zs_error *error) {
    int descriptor = open(path, O_RDONLY | O_CLOEXEC);
    if (descriptor < 0) {
        zs_fail(error, "cannot read %s: %s", path, strerror(errno));
        return NULL;
    }
    zs_text text = {0};
    bool complete = read_all(descriptor, path, limit, &text, error);
    close(descriptor);
    if (!complete) {
        zs_text_free(&text);
        return NULL;
    }
    if (size) {
        *size = text.length;
    }
    return zs_text_finish(&text, error);
}

bool zs_file_write(const char *path, const void *bytes, size_t size, zs_error *error) {
    zs_output *output = zs_output_open(path, error);
    if (!output || !zs_output_write(output, bytes, size, error)) {
        zs_output_discard(output);
        return false;
    }
    return zs_output_commit(output, error);
}

bool zs_folder_create(const char *path, zs_error *error) {
    char *partial = strdup(path);
    if (!partial) {
        return zs_fail_memory(error);
    }
    for (char *slash = strchr(partial, '/'); slash; slash = strchr(slash + 1, '/')) {
        *slash = '\0';
        mkdir(partial, 0777); // A failure that matters shows in the last step.
        *slash = '/';
    }
    free(partial);
    struct stat status;
    if (mkdir(path, 0777) != 0 && errno != EEXIST) {
        return zs_fail(error, "cannot create the folder %s: %s", path, strerror(errno));
    }
    if (stat(path, &status) != 0 || !S_ISDIR(status.st_mode)) {
        return zs_fail(error, "%s is not a folder", path);
    }
    return true;
}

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

// The temporary file sits beside the real one, because a rename cannot cross file systems.
static int create_temporary(zs_output *output) {
    const char *slash = strrchr(output->path, '/');
    int folder_length = slash ? (int)(slash + 1 - output->path) : 0;
    for (unsigned attempt = 0;; attempt++) {
        zs_text name = {0};
        zs_text_format(&name, "%.*s.zeroset-%ld-%u.tmp", folder_length, output->path,
                       (long)getpid(), attempt);
        char *path = zs_text_finish(&name, NULL);
        int descriptor = path ? open(path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666) : -1;
        if (descriptor >= 0) {
            output->temporary_path = path;
            return descriptor;
        }
        int cause = path ? errno : ENOMEM;
        free(path);
        if (cause != EEXIST) {
            errno = cause;
            return -1;
        }
    }
}

static int open_destination(zs_output *output) {
    if (strcmp(output->path, "-") == 0) {
        return fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, 0);
    }
    struct stat old;
    if (stat(output->path, &old) != 0) {
        return create_temporary(output);
    }
    if (!S_ISREG(old.st_mode)) {
        return open(output->path, O_WRONLY | O_CLOEXEC);
    }
    if (faccessat(AT_FDCWD, output->path, W_OK, AT_EACCESS) != 0) {
        return -1; // Renaming over it would work all the same.
    }
    // Replace the file that a link points to rather than the link, and keep its permissions.
    char *target = realpath(output->path, NULL);
    if (target) {
        free(output->path);
        output->path = target;
    }
    int descriptor = create_temporary(output);
    if (descriptor >= 0) {
        fchmod(descriptor, old.st_mode & 0777);
    }
    return descriptor;
}

bool zs_output_is_direct(const char *path) {
    struct stat old;
    return strcmp(path, "-") == 0 ||
           (stat(path, &old) == 0 && !S_ISREG(old.st_mode) && !S_ISDIR(old.st_mode));
}

static bool may_write(const char *path) {
    struct stat old;
    if (stat(path, &old) == 0) {
        errno = EISDIR;
        return !S_ISDIR(old.st_mode) && faccessat(AT_FDCWD, path, W_OK, AT_EACCESS) == 0;
    }
    char folder[PATH_MAX];
    return errno != ENOTDIR && errno != ENAMETOOLONG &&
           snprintf(folder, sizeof folder, "%s", path) > 0 &&
           faccessat(AT_FDCWD, dirname(folder), W_OK | X_OK, AT_EACCESS) == 0;
}

bool zs_output_check(const char *path, zs_error *error) {
    return strcmp(path, "-") == 0 || may_write(path) ||
           zs_fail(error, "cannot write %s: %s", path, strerror(errno));
}

zs_output *zs_output_open(const char *path, zs_error *error) {
    zs_output *output = calloc(1, sizeof *output);
    char *copy = strdup(path);
    if (!output || !copy) {
        free(output);
        free(copy);
        zs_fail_memory(error);
        return NULL;
    }
    output->path = copy;
    output->descriptor = open_destination(output);
    if (output->descriptor < 0) {
        zs_fail(error, "cannot write %s: %s", path, strerror(errno));
        zs_output_discard(output);
        return NULL;
    }
    return output;
}

bool zs_output_write(zs_output *output, const void *bytes, size_t size, zs_error *error) {
    const char *next = bytes;
    while (size > 0) {
        ssize_t written = write(output->descriptor, next, size);
        if (written < 0 && errno != EINTR) {
            return zs_fail(error, "cannot write %s: %s", output->path, strerror(errno));
        }
        if (written > 0) {
            next += written;
            size -= (size_t)written;
        }
    }
    return true;
}

bool zs_output_commit(zs_output *output, zs_error *error) {
    bool done = close(output->descriptor) == 0 &&
                (!output->temporary_path || rename(output->temporary_path, output->path) == 0);
    output->descriptor = -1;
    if (done) {
        free(output->temporary_path);
        output->temporary_path = NULL;
    } else {
        zs_fail(error, "cannot write %s: %s", output->path, strerror(errno));
    }
    zs_output_discard(output);
    return done;
}

void zs_output_discard(zs_output *output) {
    if (!output) {
        return;
    }
    if (output->descriptor >= 0) {
        close(output->descriptor);
    }
    if (output->temporary_path) {
        unlink(output->temporary_path);
    }
    free(output->temporary_path);
    free(output->path);
    free(output);
}
