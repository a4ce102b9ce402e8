// Many editors save by renaming a new file over the old one, which ends a watch on the file itself.
// So this watches folders, and looks at the names in their events. Some file systems send none, as
// those of a network or of Windows under WSL2 do, so it also polls the files.
#include "viewer/session/watcher.h"

#include <errno.h>
#include <limits.h>
#include <poll.h>
#include <pthread.h>
#include <stdalign.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/eventfd.h>
#include <sys/inotify.h>
#include <sys/stat.h>
#include <unistd.h>

#include "engine/base/array.h"
#include "engine/base/progress.h"

enum {
    SAVED = IN_CLOSE_WRITE | IN_MOVED_TO,
    IN_FLUX = IN_CREATE | IN_DELETE | IN_MOVED_FROM,
    FOLDER_GONE = IN_DELETE_SELF | IN_MOVE_SELF,

    // Milliseconds of quiet before a change is told. A file that has just appeared or vanished is
    // most likely in the middle of a save.
    QUIET_AFTER_SAVE = 3,
    QUIET_IN_FLUX = 250,
    NOTHING_TO_TELL = -1,

    // A change is told once two polls agree, so within twice this. A poll may cross a network.
    POLL_MS = 150,
};

typedef struct watch {
    int folder; // A watch descriptor, shared by the names in one folder.
    char name[NAME_MAX + 1];
    bool wanted;
} watch;

// All zeros for a file that is missing.
typedef struct file_state {
    uint64_t inode;
    int64_t size;
    struct timespec modified;
} file_state;

typedef struct polled_file {
    char *path;
    file_state told; // When it was added, or a change was last told.
    file_state seen; // By the last poll.
    bool wanted;
} polled_file;

struct watcher {
    void (*on_change)(void *user);
    void *user;
    int events; // -1 if the system has no more to give, which leaves polling.
    int stop;
    pthread_t thread;
    pthread_mutex_t lock; // Guards the two arrays.
    ZS_ARRAY(watch) watches;
    ZS_ARRAY(polled_file) files;
};

static watch *find_watch(watcher *self, int folder, const char *name) {
    for (size_t i = 0; i < self->watches.count; i++) {
        watch *candidate = &self->watches.items[i];
        if (candidate->folder == folder && (!name || strcmp(candidate->name, name) == 0)) {
            return candidate;
        }
    }
    return NULL;
}

static bool concerns_us(watcher *self, const struct inotify_event *event) {
    if (event->mask & IN_Q_OVERFLOW) {
        return true;
    }
    if (event->mask & FOLDER_GONE) {
        return find_watch(self, event->wd, NULL);
    }
    return event->len > 0 && find_watch(self, event->wd, event->name);
}

// Returns how long to wait now, given that it was `quiet` before these events.
static int read_events(watcher *self, int quiet) {
    alignas(struct inotify_event) char block[8192];
    ssize_t length = read(self->events, block, sizeof block);
    pthread_mutex_lock(&self->lock);
    for (ssize_t at = 0; at < length;) {
        const struct inotify_event *event = (const struct inotify_event *)(block + at);
        if (concerns_us(self, event)) {
            quiet = event->mask & SAVED ? QUIET_AFTER_SAVE : QUIET_IN_FLUX;
        }
        at += (ssize_t)(sizeof *event + event->len);
    }
    pthread_mutex_unlock(&self->lock);
    return quiet;
}

static file_state state_of(const char *path) {
    struct stat status;
    return stat(path, &status) == 0 ? (file_state){status.st_ino, status.st_size, status.st_mtim}
                                    : (file_state){0};
}

static bool is_same(file_state a, file_state b) {
    return a.inode == b.inode && a.size == b.size && a.modified.tv_sec == b.modified.tv_sec &&
           a.modified.tv_nsec == b.modified.tv_nsec;
}

// Whether a file has changed, and then stayed as it is since the last poll.
static bool poll_files(watcher *self) {
    bool saved = false;
    pthread_mutex_lock(&self->lock);
    for (size_t i = 0; i < self->files.count; i++) {
        polled_file *file = &self->files.items[i];
        file_state now = state_of(file->path);
        saved |= is_same(now, file->seen) && !is_same(now, file->told);
        file->seen = now;
    }
    pthread_mutex_unlock(&self->lock);
    return saved;
}

// The files are noted first, so that a poll neither repeats this change nor misses a later one.
static void tell(watcher *self) {
    pthread_mutex_lock(&self->lock);
    for (size_t i = 0; i < self->files.count; i++) {
        polled_file *file = &self->files.items[i];
        file->told = file->seen = state_of(file->path);
    }
    pthread_mutex_unlock(&self->lock);
    self->on_change(self->user);
}

static void *keep_watch(void *argument) {
    watcher *self = argument;
    struct pollfd sources[] = {{self->events, POLLIN, 0}, {self->stop, POLLIN, 0}};
    int quiet = NOTHING_TO_TELL;
    double next_poll = 0;
    while (!sources[1].revents) {
        int ready = poll(sources, ZS_COUNT_OF(sources), quiet == NOTHING_TO_TELL ? POLL_MS : quiet);
        if (ready > 0 && sources[0].revents) {
            quiet = read_events(self, quiet);
        }
        bool changed = ready == 0 && quiet != NOTHING_TO_TELL;
        if (quiet == NOTHING_TO_TELL && zs_milliseconds() >= next_poll) {
            next_poll = zs_milliseconds() + POLL_MS;
            changed = poll_files(self);
        }
        if (changed) {
            quiet = NOTHING_TO_TELL;
            tell(self);
        }
    }
    return NULL;
}

static void release(watcher *self) {
    close(self->events);
    close(self->stop);
    pthread_mutex_destroy(&self->lock);
    for (size_t i = 0; i < self->files.count; i++) {
        free(self->files.items[i].path);
    }
    free(self->files.items);
    free(self->watches.items);
    free(self);
}

watcher *watcher_create(void (*on_change)(void *user), void *user, zs_error *error) {
    watcher *self = calloc(1, sizeof *self);
    if (!self) {
        zs_fail_memory(error);
        return NULL;
    }
    self->on_change = on_change;
    self->user = user;
    self->events = inotify_init1(IN_CLOEXEC | IN_NONBLOCK);
    self->stop = eventfd(0, EFD_CLOEXEC);
    int cause = self->stop < 0 ? errno : 0;
    pthread_mutex_init(&self->lock, NULL);
    if (cause == 0) {
        cause = pthread_create(&self->thread, NULL, keep_watch, self);
    }
    if (cause != 0) {
        zs_fail(error, "cannot watch files: %s", strerror(cause));
        release(self);
        return NULL;
    }
    return self;
}

void watcher_destroy(watcher *self) {
    if (self) {
        eventfd_write(self->stop, 1);
        pthread_join(self->thread, NULL);
        release(self);
    }
}

// Cuts the last name off `path`, and returns the folder that holds it.
static const char *split_path(char *path, char name[NAME_MAX + 1]) {
    char *slash = strrchr(path, '/');
    snprintf(name, NAME_MAX + 1, "%.*s", NAME_MAX, slash ? slash + 1 : path);
    if (!slash) {
        return ".";
    }
    *slash = '\0';
    return slash == path ? "/" : path;
}

// Where folders are missing, waits for the first of them to appear.
static bool add_name(watcher *self, const char *path, zs_error *error) {
    char rest[PATH_MAX];
    snprintf(rest, sizeof rest, "%s", path);
    watch added = {.wanted = true};
    const char *folder = NULL;
    do {
        folder = split_path(rest, added.name);
        added.folder =
            inotify_add_watch(self->events, folder, SAVED | IN_FLUX | FOLDER_GONE | IN_ONLYDIR);
    } while (added.folder < 0 && (errno == ENOENT || errno == ENOTDIR) && folder == rest);
    if (added.folder < 0) {
        return true; // Polling will do.
    }
    watch *known = find_watch(self, added.folder, added.name);
    if (known) {
        known->wanted = true;
        return true;
    }
    return zs_array_push(&self->watches, added) || zs_fail_memory(error);
}

static bool add_file(watcher *self, const char *path, zs_error *error) {
    for (size_t i = 0; i < self->files.count; i++) {
        if (strcmp(self->files.items[i].path, path) == 0) {
            self->files.items[i].wanted = true;
            return true;
        }
    }
    file_state now = state_of(path);
    polled_file added = {strdup(path), now, now, .wanted = true};
    if (!added.path || !zs_array_push(&self->files, added)) {
        free(added.path);
        return zs_fail_memory(error);
    }
    return true;
}

bool watcher_add(watcher *self, const char *path, zs_error *error) {
    char *target = realpath(path, NULL); // A link, or the file behind it, may be the one saved.
    pthread_mutex_lock(&self->lock);
    bool added = add_file(self, path, error) && add_name(self, path, error) &&
                 (!target || add_name(self, target, error));
    pthread_mutex_unlock(&self->lock);
    free(target);
    return added;
}

void watcher_mark(watcher *self) {
    pthread_mutex_lock(&self->lock);
    for (size_t i = 0; i < self->watches.count; i++) {
        self->watches.items[i].wanted = false;
    }
    for (size_t i = 0; i < self->files.count; i++) {
        self->files.items[i].wanted = false;
    }
    pthread_mutex_unlock(&self->lock);
}

void watcher_sweep(watcher *self) {
    pthread_mutex_lock(&self->lock);
    for (size_t i = self->files.count; i-- > 0;) {
        if (!self->files.items[i].wanted) {
            free(self->files.items[i].path);
            self->files.items[i] = self->files.items[--self->files.count];
        }
    }
    for (size_t i = self->watches.count; i-- > 0;) {
        watch old = self->watches.items[i];
        if (old.wanted) {
            continue;
        }
        self->watches.items[i] = self->watches.items[--self->watches.count];
        if (!find_watch(self, old.folder, NULL)) {
            inotify_rm_watch(self->events, old.folder);
        }
    }
    pthread_mutex_unlock(&self->lock);
}
