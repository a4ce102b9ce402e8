// The thread, and the requests and results that it shares with the window.
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include "viewer/window/platform.h"
#include "viewer/worker/state.h"

// A job that answers a drag may run this long before the drag's next step cancels it. Otherwise a
// steady drag would never show anything.
static const double PREVIEW_GRACE_MS = 400;

// Quicker work shows no progress, so that the status line does not flicker.
static const double REPORT_INTERVAL_MS = 200;

void kernel_list_destroy(kernel_list *self) {
    for (size_t i = 0; self && i < self->count; i++) {
        zs_free(self->entries[i].source);
    }
    free(self);
}

void results_free(results *self) {
    model_release(self->mesh.source);
    free(self->pick.path.items);
    tool_results_free(&self->tools);
    free(self->section);
    kernel_list_destroy(self->kernels);
    free(self->exported);
    *self = (results){0};
}

void worker_lock(worker *self) {
    pthread_mutex_lock(&self->lock);
}

void worker_unlock(worker *self) {
    pthread_cond_broadcast(&self->changed);
    pthread_mutex_unlock(&self->lock);
}

void worker_schedule(worker *self, job which, double delay_ms) {
    self->due_at[which] = zs_milliseconds() + delay_ms;
}

requests worker_read_requests(worker *self) {
    worker_lock(self);
    requests wanted = self->wanted;
    worker_unlock(self);
    return wanted;
}

bool worker_copy_source(worker *self, mesh_settings *source, zs_error *error) {
    worker_lock(self);
    bool copied = mesh_settings_copy(source, &self->wanted.source);
    worker_unlock(self);
    return copied || zs_fail_memory(error);
}

bool worker_await_spare(worker *self, const bool *uncollected, zs_error *error) {
    worker_lock(self);
    while (*uncollected && isinf(self->due_at[JOB_QUIT])) {
        pthread_cond_wait(&self->changed, &self->lock);
    }
    bool free_now = !*uncollected;
    worker_unlock(self);
    return free_now || zs_fail_cancelled(error);
}

static void sleep_for(worker *self, double milliseconds) {
    if (isinf(milliseconds)) {
        pthread_cond_wait(&self->changed, &self->lock);
        return;
    }
    struct timespec until;
    clock_gettime(CLOCK_MONOTONIC, &until);
    long long nanoseconds = until.tv_nsec + (long long)(milliseconds * 1e6);
    until.tv_sec += nanoseconds / 1000000000;
    until.tv_nsec = nanoseconds % 1000000000;
    pthread_cond_clockwait(&self->changed, &self->lock, CLOCK_MONOTONIC, &until);
}

static job next_job(worker *self) {
    for (;;) {
        double now = zs_milliseconds();
        double soonest = INFINITY;
        for (job which = 0; which < JOB_COUNT; which++) {
            if (self->due_at[which] <= now) {
                return which;
            }
            soonest = fmin(soonest, self->due_at[which]);
        }
        sleep_for(self, soonest - now);
    }
}

static bool is_outdated(const worker *self, double now) {
    if (self->previewing && now - self->started_at < PREVIEW_GRACE_MS) {
        return false;
    }
    if (self->running == JOB_TRACE && self->wanted.trace_request != self->traced.request) {
        return true;
    }
    for (job which = JOB_QUIT; which <= self->running; which++) {
        if (self->due_at[which] <= now) {
            return true;
        }
    }
    return false;
}

static bool report_progress(void *user, const char *stage, double fraction) {
    worker *self = user;
    double now = zs_milliseconds();
    bool is_quiet = self->running == JOB_TRACE && strcmp(stage, "compiling") != 0;
    bool tells = !is_quiet && now - self->reported_at > REPORT_INTERVAL_MS;
    worker_lock(self);
    bool outdated = is_outdated(self, now);
    if (tells) {
        snprintf(self->posted.activity, sizeof self->posted.activity,
                 fraction > 0 ? "%s %.0f%%" : "%s", stage, 100 * fraction);
    }
    worker_unlock(self);
    if (tells) {
        self->reported_at = now;
        glfwPostEmptyEvent();
    }
    return !outdated;
}

// A cancelled job runs again once the more urgent one is done.
static void record_failure(worker *self, job which, const zs_error *error) {
    if (error->status == ZS_CANCELLED) {
        self->due_at[which] = fmin(self->due_at[which], zs_milliseconds());
    } else if (which == JOB_BUILD || which == JOB_REFINE) {
        self->posted.model_error = *error;
    } else {
        self->posted.other_error = *error;
    }
}

static void serve(worker *self) {
    worker_lock(self);
    while ((self->running = next_job(self)) != JOB_QUIT) {
        self->due_at[self->running] = INFINITY;
        self->previewing = self->running == JOB_PREVIEW_SLICE || self->running == JOB_ANSWER ||
                           (self->running == JOB_BUILD && self->wanted.preview_resolution > 0);
        self->started_at = self->reported_at = zs_milliseconds();
        worker_unlock(self);
        zs_error error = {0};
        bool done = jobs_run(self, self->running, &error);
        worker_lock(self);
        if (!done) {
            record_failure(self, self->running, &error);
        }
        self->posted.activity[0] = '\0';
        glfwPostEmptyEvent();
    }
    worker_unlock(self);
}

static void *work(void *argument) {
    worker *self = argument;
    glfwMakeContextCurrent(self->hidden);
    zs_error error = {0};
    if (jobs_start(self, &error)) {
        serve(self);
    } else {
        worker_lock(self);
        self->posted.fatal_error = error;
        worker_unlock(self);
        glfwPostEmptyEvent();
    }
    jobs_stop(self);
    glfwMakeContextCurrent(NULL);
    return NULL;
}

static void request_build(worker *self, int preview_resolution) {
    self->wanted.preview_resolution = preview_resolution;
    self->wanted.asked_at = zs_milliseconds();
    worker_schedule(self, JOB_BUILD, 0);
}

static void notice_save(void *user) {
    worker *self = user;
    worker_lock(self);
    request_build(self, 0);
    worker_unlock(self);
}

static void release(worker *self) {
    watcher_destroy(self->files);
    results_free(&self->posted);
    mesh_settings_free(&self->wanted.source);
    free(self->wanted.export_path);
    free(self->wanted.tools.selected.items);
    free(self->wanted.tools.depths);
    pthread_cond_destroy(&self->changed);
    pthread_mutex_destroy(&self->lock);
    free(self);
}

worker *worker_start(const zs_viewer_options *options, GLFWwindow *hidden, zs_error *error) {
    worker *self = malloc(sizeof *self);
    if (!self) {
        zs_fail_memory(error);
        return NULL;
    }
    *self = (worker){.options = options,
                     .hidden = hidden,
                     .listener = {sizeof(zs_listener), report_progress, .user = self}};
    for (job which = 0; which < JOB_COUNT; which++) {
        self->due_at[which] = INFINITY;
    }
    pthread_mutex_init(&self->lock, NULL);
    pthread_cond_init(&self->changed, NULL);
    self->files = watcher_create(notice_save, self, error);
    if (self->files && (pthread_create(&self->thread, NULL, work, self) == 0 ||
                        zs_fail(error, "cannot start a thread"))) {
        return self;
    }
    release(self);
    return NULL;
}

void worker_stop(worker *self) {
    if (self) {
        worker_lock(self);
        worker_schedule(self, JOB_QUIT, 0);
        worker_unlock(self);
        pthread_join(self->thread, NULL);
        release(self);
    }
}

bool worker_build(worker *self, const mesh_settings *source, int preview_resolution) {
    worker_lock(self);
    bool copied = mesh_settings_copy(&self->wanted.source, source);
    if (copied) {
        request_build(self, preview_resolution);
    }
    worker_unlock(self);
    return copied;
}

uint64_t worker_trace(worker *self, const zs_view *view) {
    worker_lock(self);
    uint64_t request = ++self->wanted.trace_request;
    self->wanted.tracing = view != NULL;
    if (view) {
        self->wanted.view = *view;
        worker_schedule(self, JOB_TRACE, 0);
    }
    worker_unlock(self);
    return request;
}

void worker_slice(worker *self, const section_plane *plane) {
    worker_lock(self);
    self->wanted.slicing = plane != NULL;
    if (plane) {
        self->wanted.plane = *plane;
        worker_schedule(self, JOB_PREVIEW_SLICE, 0);
    }
    worker_unlock(self);
}

void worker_list_kernels(worker *self, bool wanted) {
    worker_lock(self);
    if (wanted && !self->wanted.listing_kernels) {
        worker_schedule(self, JOB_LIST_KERNELS, 0);
    }
    self->wanted.listing_kernels = wanted;
    worker_unlock(self);
}

void worker_pick(worker *self, vec3s point) {
    worker_lock(self);
    self->wanted.pick_point = point;
    worker_schedule(self, JOB_PICK, 0);
    worker_unlock(self);
}

bool worker_export(worker *self, const char *path, double tolerance) {
    char *copy = strdup(path);
    if (!copy) {
        return false;
    }
    worker_lock(self);
    free(self->wanted.export_path);
    self->wanted.export_path = copy;
    self->wanted.export_tolerance = tolerance;
    worker_schedule(self, JOB_EXPORT, 0);
    worker_unlock(self);
    return true;
}

results worker_collect(worker *self, double timeout_ms) {
    double deadline = zs_milliseconds() + timeout_ms;
    worker_lock(self);
    for (double left = timeout_ms; left > 0 && !self->posted.has_mesh;
         left = deadline - zs_milliseconds()) {
        sleep_for(self, left);
    }
    results collected = self->posted;
    self->posted = (results){0};
    memcpy(self->posted.activity, collected.activity, sizeof collected.activity);
    worker_unlock(self);
    return collected;
}
