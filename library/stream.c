#include "library/stream.h"

#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <time.h>

// ---- Slabs: one field is meshed from the bottom up, as much at a time as the memory allows

// The layers of bricks in each slab. It is filled by the first run, and followed by later ones.
typedef ZS_ARRAY(int) slab_plan;

typedef struct slab_mesher {
    zs_task *task;
    zs_field *field;
    bool normals;
    const zs_node *colored; // The shape to take colours from, or NULL.
    bool finds_crossings;   // And notes them in the task.
    slab_plan *plan;
    const zs_progress *progress;

    // The rest starts zeroed.
    zs_finisher *finisher;
    zs_crossing_search crossings;
    size_t made;
    int next_layer;
    int layers_to_try;
    uint64_t most_triangles;   // Of any slab that has fitted.
    uint64_t small_components; // Dropped by the mesher.
    uint64_t vertices;
    uint64_t triangles;
} slab_mesher;

static bool slabs_begin(slab_mesher *slabs, zs_error *error) {
    zs_finish_options options = zs_task_finish_options(slabs->task, slabs->normals);
    options.progress = slabs->progress;
    slabs->layers_to_try = zs_grid_layers(&slabs->task->grid);
    slabs->finisher = zs_finisher_create(slabs->field, &slabs->task->grid, &options, error);
    slabs->crossings.probe =
        (zs_probe){slabs->field, &slabs->task->grid, .progress = options.progress};
    return slabs->finisher != NULL;
}

static void slabs_free(slab_mesher *slabs) {
    zs_finisher_destroy(slabs->finisher);
    free(slabs->crossings.top.items);
}

// Shows a slab's progress as a share of the whole.
static bool report_share(void *user, const char *stage, double fraction) {
    const slab_mesher *slabs = user;
    double layers = slabs->next_layer + fraction * slabs->layers_to_try;
    return zs_progress_report(slabs->progress, stage, layers / zs_grid_layers(&slabs->task->grid),
                              NULL);
}

// What the mesher should use. Searching a sharp piece for crossings takes as much again.
static size_t mesher_share(const zs_task *task) {
    return task->memory / ZS_MEMORY_SHARES / (task->job.sharp ? 2 : 1) + 1;
}

// Its real use varies, and is held to this.
static size_t mesher_limit(const zs_task *task) {
    return 2 * (task->memory / ZS_MEMORY_SHARES + 1);
}

static bool try_slab(slab_mesher *slabs, size_t memory, zs_mesh_summary *summary, zs_error *error) {
    zs_progress progress = {report_share, slabs};
    zs_mesh_options options =
        zs_task_mesh_options(slabs->task, slabs->normals, slabs->next_layer, slabs->layers_to_try);
    options.memory_limit = memory;
    options.progress = &progress;
    return zs_task_run_mesher(slabs->task, slabs->field, &options, summary, error);
}

// Slabs are chosen by their counts, which are the same on every run and back end, so that the file
// is too. Each weight is about the working memory that the mesher takes for one of its kind.
static uint64_t meshing_bytes(const zs_mesh_summary *summary) {
    const uint64_t triangle_bytes = 32;
    const uint64_t brick_bytes = 256;
    const uint64_t patch_bytes = 128;
    const uint64_t repaired_bytes = 96;
    return summary->triangles * triangle_bytes + summary->bricks * brick_bytes +
           summary->patches * patch_bytes + summary->repaired * repaired_bytes;
}

// `error` holds the back end's reason. The mesher's own limit, a share of the task's, would
// confuse.
static bool fail_for_thinnest(const zs_task *task, zs_error *error) {
    const char *problem = "out of memory for even the thinnest slab of this mesh";
    zs_error cause = *error;
    if (zs_backend_describe(task->solid->device->backend).is_full) {
        zs_error_set(error, ZS_OUT_OF_MEMORY, "%s, as %s", problem, cause.message);
    } else {
        zs_error_set(error, ZS_OUT_OF_MEMORY,
                     "%s, on the device or within the memory limit of %.4g MiB", problem,
                     (double)task->memory / (1 << 20));
    }
    return false;
}

static bool find_slab(slab_mesher *slabs, zs_mesh_summary *summary, zs_error *error) {
    int left = zs_grid_layers(&slabs->task->grid) - slabs->next_layer;
    slabs->layers_to_try = slabs->layers_to_try < left ? slabs->layers_to_try : left;
    for (;; slabs->layers_to_try /= 2) {
        bool made = try_slab(slabs, mesher_limit(slabs->task), summary, error);
        if (made &&
            (slabs->layers_to_try == 1 || meshing_bytes(summary) <= mesher_share(slabs->task))) {
            break;
        }
        if (!made && error->status != ZS_OUT_OF_MEMORY) {
            return false;
        }
        if (slabs->layers_to_try == 1) {
            return fail_for_thinnest(slabs->task, error);
        }
    }
    return zs_array_push(slabs->plan, slabs->layers_to_try) || zs_fail_memory(error);
}

// A slab that only just fitted may not again, as threads divide their scratch space differently.
static bool repeat_slab(slab_mesher *slabs, zs_mesh_summary *summary, zs_error *error) {
    slabs->layers_to_try = slabs->plan->items[slabs->made];
    return try_slab(slabs, mesher_limit(slabs->task), summary, error) ||
           (error->status == ZS_OUT_OF_MEMORY && try_slab(slabs, 0, summary, error));
}

static void move_up(slab_mesher *slabs, uint64_t triangles) {
    slabs->made++;
    slabs->next_layer += slabs->layers_to_try;
    if (triangles > slabs->most_triangles) {
        slabs->most_triangles = triangles;
    } else if (2 * triangles <= slabs->most_triangles) {
        slabs->layers_to_try *= 2;
    }
}

// A slab that is the whole mesh is final as it lies in the back end.
static bool search_in_place(slab_mesher *slabs, const zs_mesh_summary *summary, zs_error *error) {
    if (!slabs->finds_crossings || slabs->layers_to_try < zs_grid_layers(&slabs->task->grid)) {
        return true;
    }
    slabs->finds_crossings = false;
    return summary->triangles == 0 ||
           zs_task_find_crossings(slabs->task, slabs->field, slabs->progress, error);
}

static bool search_piece(slab_mesher *slabs, const zs_piece *piece, zs_error *error) {
    if (!slabs->finds_crossings) {
        return true;
    }
    zs_error cause;
    bool done = zs_crossing_search_add(&slabs->crossings, &piece->mesh, slabs->next_layer, &cause);
    slabs->finds_crossings = done && piece->fraction < 1;
    return slabs->finds_crossings || zs_task_note_crossings(slabs->task, &slabs->crossings.found,
                                                            done ? NULL : &cause, error);
}

static bool paint_piece(zs_task *task, const zs_node *shape, zs_piece *piece, zs_error *error) {
    bool is_split = piece->shaded.positions != piece->mesh.positions;
    if (!zs_task_paint(task, shape, &piece->mesh, error)) {
        return false;
    }
    if (!is_split) {
        piece->shaded = piece->mesh;
    }
    return !is_split || zs_task_paint(task, shape, &piece->shaded, error);
}

// The last piece has a fraction of 1. The caller frees each with zs_piece_free.
static bool slabs_next(slab_mesher *slabs, zs_piece *piece, zs_error *error) {
    bool planned = slabs->made < slabs->plan->count;
    zs_mesh_summary summary;
    zs_mesh slab;
    if (!(planned ? repeat_slab : find_slab)(slabs, &summary, error) ||
        !search_in_place(slabs, &summary, error) || !zs_task_download(slabs->task, &slab, error)) {
        return false;
    }
    move_up(slabs, summary.triangles);
    double start = zs_milliseconds();
    if (!zs_finisher_add(slabs->finisher, &slab, slabs->next_layer, piece, error)) {
        return false;
    }
    bool searched = search_piece(slabs, piece, error);
    slabs->task->outcome.finish_ms += zs_milliseconds() - start;
    if (!searched || (slabs->colored && !paint_piece(slabs->task, slabs->colored, piece, error))) {
        zs_piece_free(piece);
        return false;
    }
    slabs->small_components += summary.small_components;
    slabs->vertices += piece->new_count;
    slabs->triangles += piece->mesh.triangle_count;
    return true;
}

// ---- Prefetching: the next piece is made on another thread, and the caller's reports its progress

enum {
    POLL_NANOSECONDS = 50 * 1000 * 1000, // So that cancelling seems immediate.
    SECOND = 1000 * 1000 * 1000,
};

typedef struct prefetcher {
    zs_progress progress; // For the slabs to report to, on either thread.
    const zs_progress *caller_progress;
    pthread_t caller;
    pthread_t thread;
    bool thread_runs;
    slab_mesher *slabs;
    zs_piece piece; // The result,
    bool made;
    zs_error error; // or why there is none.
    atomic_bool cancelled;
    _Atomic(const char *) stage; // The latest that they reported, which must be a literal.
    _Atomic double fraction;
} prefetcher;

static bool relay(void *user, const char *stage, double fraction) {
    prefetcher *next = user;
    next->stage = stage;
    next->fraction = fraction;
    if (pthread_equal(pthread_self(), next->caller) &&
        !zs_progress_report(next->caller_progress, stage, fraction, NULL)) {
        next->cancelled = true;
    }
    return !next->cancelled;
}

static void *make_piece(void *argument) {
    prefetcher *next = argument;
    next->made = slabs_next(next->slabs, &next->piece, &next->error);
    return NULL;
}

static bool join_soon(pthread_t thread) {
    struct timespec limit;
    clock_gettime(CLOCK_REALTIME, &limit);
    limit.tv_sec += (limit.tv_nsec + POLL_NANOSECONDS) / SECOND;
    limit.tv_nsec = (limit.tv_nsec + POLL_NANOSECONDS) % SECOND;
    return pthread_timedjoin_np(thread, NULL, &limit) == 0;
}

// Waits for the piece. If no thread could be started, makes it here.
static void await_piece(prefetcher *next) {
    if (!next->thread_runs) {
        make_piece(next);
    }
    while (next->thread_runs && !join_soon(next->thread)) {
        if (!zs_progress_report(next->caller_progress, next->stage, next->fraction, NULL)) {
            next->cancelled = true;
        }
    }
}

// ---- The stream: pieces are kept to be read again, while there is room

typedef struct part_record {
    slab_plan plan;
    bool counted;
    bool overflowed; // Its pieces are too large to keep, and are made for each reading.
    ZS_ARRAY(zs_piece) kept;
} part_record;

struct zs_stream {
    zs_task *task;
    zs_stream_options options;
    size_t room; // The bytes of pieces that may still be kept.
    double waited_ms;
    size_t part_count;
    part_record parts[];
};

zs_stream *zs_stream_open(zs_task *task, const zs_stream_options *options, zs_error *error) {
    size_t part_count = options->by_parts ? task->solid->scene->part_count : 1;
    zs_stream *stream = calloc(1, sizeof *stream + part_count * sizeof *stream->parts);
    if (!stream) {
        zs_fail_memory(error);
        return NULL;
    }
    *stream = (zs_stream){task, *options, .room = task->memory / ZS_MEMORY_SHARES,
                          .part_count = part_count};
    return stream;
}

static size_t bytes_of(const zs_piece *piece) {
    const zs_mesh *mesh = &piece->mesh;
    size_t per_vertex =
        12 + (mesh->normals ? 12 : 0) + (mesh->colors ? 4 : 0) + (piece->numbers ? 4 : 0);
    size_t bytes = mesh->vertex_count * per_vertex + mesh->triangle_count * 12;
    return piece->shaded.positions == mesh->positions ? bytes : 2 * bytes;
}

static void forget_pieces(zs_stream *stream, part_record *record) {
    for (size_t i = 0; i < record->kept.count; i++) {
        stream->room += bytes_of(&record->kept.items[i]);
        zs_piece_free(&record->kept.items[i]);
    }
    record->kept.count = 0;
}

void zs_stream_close(zs_stream *stream) {
    for (size_t part = 0; stream && part < stream->part_count; part++) {
        forget_pieces(stream, &stream->parts[part]);
        free(stream->parts[part].kept.items);
        free(stream->parts[part].plan.items);
    }
    free(stream);
}

double zs_stream_waited_ms(const zs_stream *stream) {
    return stream->waited_ms;
}

// Takes over a piece that has been used.
static void keep_or_free(zs_stream *stream, part_record *record, zs_piece *piece) {
    record->overflowed = record->overflowed || bytes_of(piece) > stream->room ||
                         !zs_array_push(&record->kept, *piece);
    if (record->overflowed) {
        forget_pieces(stream, record);
        zs_piece_free(piece);
    } else {
        stream->room -= bytes_of(piece);
    }
}

static bool use_piece(const zs_piece *piece, zs_piece_visitor *visit, void *context,
                      zs_error *error) {
    return piece->mesh.triangle_count + piece->new_count == 0 || visit(context, piece, error);
}

static bool read_afresh(zs_stream *stream, part_record *record, prefetcher *next,
                        zs_piece_visitor *visit, void *context, zs_error *error) {
    double start = zs_milliseconds();
    make_piece(next);
    bool used = true;
    for (bool more = true; more && used && next->made;) {
        stream->waited_ms += zs_milliseconds() - start;
        zs_piece piece = next->piece;
        next->piece = (zs_piece){0};
        more = piece.fraction < 1;
        next->thread_runs = more && pthread_create(&next->thread, NULL, make_piece, next) == 0;
        used = use_piece(&piece, visit, context, error);
        keep_or_free(stream, record, &piece);
        start = zs_milliseconds();
        if (!used) {
            next->cancelled = true;
        }
        if (more) {
            await_piece(next);
        }
    }
    zs_piece_free(&next->piece);
    if (used && !next->made) {
        zs_error_set(error, next->error.status, "%s", next->error.message);
    }
    return used && next->made;
}

static void add_to_outcome(zs_stream *stream, size_t part, const slab_mesher *slabs) {
    zs_task *task = stream->task;
    task->outcome.crumbs += slabs->small_components + zs_finisher_small_components(slabs->finisher);
    task->outcome.vertices += slabs->vertices;
    task->outcome.triangles += slabs->triangles;
    task->outcome.pieces += slabs->plan->count;
    if (slabs->triangles == 0 && stream->part_count > 1) {
        zs_task_warn_of_empty_part(task, part);
    }
}

// Its piece is small and dear to make, so it is kept whatever the room.
static bool keep_remeshed(zs_stream *stream, size_t part, part_record *record, zs_error *error) {
    zs_task *task = stream->task;
    uint64_t earlier_triangles = task->outcome.triangles;
    double start = zs_milliseconds();
    zs_piece piece = {0};
    bool done = zs_task_remesh(task, part, stream->options.normals, error) &&
                (task->outcome.triangles == earlier_triangles ||
                 zs_task_take_piece(task, part, &piece, error));
    if (done && stream->options.colors && piece.mesh.triangle_count > 0) {
        done = paint_piece(task, zs_model_shape(task->solid->model, part), &piece, error);
    }
    stream->waited_ms += zs_milliseconds() - start;
    record->counted = done && (zs_array_push(&record->kept, piece) || zs_fail_memory(error));
    if (!record->counted) {
        zs_piece_free(&piece);
    }
    return record->counted;
}

bool zs_stream_read(void *self, size_t part, zs_piece_visitor *visit, void *context,
                    zs_error *error) {
    zs_stream *stream = self;
    part_record *record = &stream->parts[part];
    part = stream->options.by_parts ? part : ZS_ALL_PARTS;
    if (!record->counted && zs_task_remeshes(stream->task) &&
        !keep_remeshed(stream, part, record, error)) {
        return false;
    }
    if (record->counted && !record->overflowed) {
        bool used = true;
        for (size_t i = 0; used && i < record->kept.count; i++) {
            used = use_piece(&record->kept.items[i], visit, context, error);
        }
        return used;
    }
    zs_solid *solid = stream->task->solid;
    prefetcher next = {.progress = {relay, &next},
                       .caller_progress = &stream->task->progress,
                       .caller = pthread_self(),
                       .stage = "meshing"};
    slab_mesher slabs = {
        .task = stream->task,
        .field = zs_solid_part(solid, part, error),
        .normals = stream->options.normals,
        .colored = stream->options.colors ? zs_model_shape(solid->model, part) : NULL,
        .finds_crossings = stream->options.finds_crossings && !record->counted,
        .plan = &record->plan,
        .progress = &next.progress,
    };
    next.slabs = &slabs;
    bool done = slabs.field && slabs_begin(&slabs, error) &&
                read_afresh(stream, record, &next, visit, context, error);
    if (done && !record->counted) {
        add_to_outcome(stream, part, &slabs);
        record->counted = true;
    }
    slabs_free(&slabs);
    return done;
}
