// The insides of the worker: mailbox.c is what both threads share, and the rest is its jobs.
#ifndef VIEWER_WORKER_STATE_H
#define VIEWER_WORKER_STATE_H

#include <pthread.h>

#include "runtime/host/trace.h"
#include "viewer/session/watcher.h"
#include "viewer/worker/worker.h"

enum {
    PAUSE_MS = 150 // How long a drag must rest before its draft is refined.
};

// In order of urgency. An order for one cancels a later one that is running.
typedef enum job {
    JOB_EXPORT, // Nothing cancels it.
    JOB_QUIT,
    JOB_BUILD,
    JOB_PICK,
    JOB_DRAFT_SLICE,
    JOB_REFINE,
    JOB_SLICE,
    JOB_PREPARE_OCCLUSION,
    JOB_LIST_KERNELS,
    JOB_TRACE,
    JOB_COUNT,
} job;

typedef struct requests {
    mesh_settings source;
    int draft_resolution;
    double asked_at;
    bool tracing;
    zs_view view;
    uint64_t trace_order;
    bool slicing;
    cut plane;
    bool listing_kernels;
    vec3s pick_point;
    char *export_path;
} requests;

// Two buffers: the window draws from one while the other is filled.
typedef struct buffer_pair {
    shared_buffer buffers[2];
    int spare;
} buffer_pair;

struct worker {
    const zs_viewer_options *options;
    worker_host host;
    pthread_t thread;
    watcher *files;

    // Shared with the window, under the lock.
    pthread_mutex_t lock;
    pthread_cond_t changed;
    double due_at[JOB_COUNT]; // When each job should start; INFINITY if it is not wanted.
    requests wanted;
    results outbox;

    // The worker's own.
    job running;
    bool drafting; // The running job answers a drag.
    double started_at;
    double reported_at;
    zs_progress progress;
    zs_device *device;
    zs_backend *backend; // The device's.
    bool in_place;
    buffer_pair meshes;
    buffer_pair pictures;
    model *shown;
    zs_solid *solid;
    zs_box extent; // Of its last mesh.
    zs_tracer *tracer;
    rays_results traced;
    double sample_ms;
    char export_warning[WARNING_SIZE];
    zs_backend *occlusion_backend;
    zs_occlusion *occlusion;
};

static inline bool worker_is_on_gpu(const worker *self) {
    return zs_backend_describe(self->backend).kind == ZS_BACKEND_CUDA;
}

// mailbox.c

void mailbox_lock(worker *self);

// Also wakes both threads to what has changed.
void mailbox_unlock(worker *self);

// Called with the lock held.
void mailbox_schedule(worker *self, job which, double delay_ms);

// The requests as they stand. The result owns nothing, so its pointers must not be followed.
requests mailbox_read_requests(worker *self);

// A spare buffer is free only once the window has collected the results of the other, which
// `uncollected` marks. Fails if the worker must quit.
bool mailbox_await_spare(worker *self, const bool *uncollected, zs_error *error);

// jobs.c

bool jobs_start(worker *self, zs_error *error);
bool jobs_run(worker *self, job which, zs_error *error);
void jobs_stop(worker *self);

// building.c, inspecting.c, exporting.c and tracing.c

bool job_build(worker *self, zs_error *error);
bool job_refine(worker *self, zs_error *error);
bool job_draft_slice(worker *self, zs_error *error);
bool job_slice(worker *self, zs_error *error);
bool job_pick(worker *self, zs_error *error);
bool job_list_kernels(worker *self, zs_error *error);
bool job_export(worker *self, zs_error *error);
bool job_trace(worker *self, zs_error *error);

// meshing.c

// Fills the spare mesh buffer, and the results of it.
bool mesh_into_buffer(worker *self, zs_field *field, mesh_results *result, zs_error *error);

#endif
