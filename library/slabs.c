#include "library/slabs.h"

#include <stdlib.h>

bool zs_slabs_begin(zs_slabs *slabs, zs_error *error) {
    zs_finish_options options = zs_task_finish_options(slabs->task, slabs->normals);
    options.progress = &slabs->ahead->progress;
    slabs->layers_to_try = zs_grid_layers(&slabs->task->grid);
    slabs->finisher = zs_finisher_create(slabs->field, &slabs->task->grid, &options, error);
    slabs->crossings.probe =
        (zs_probe){slabs->field, &slabs->task->grid, .progress = options.progress};
    return slabs->finisher != NULL;
}

void zs_slabs_free(zs_slabs *slabs) {
    zs_finisher_destroy(slabs->finisher);
    free(slabs->crossings.top.items);
}

// Shows a slab's progress as a share of the whole.
static bool report_share(void *user, const char *stage, double fraction) {
    const zs_slabs *slabs = user;
    double layers = slabs->next_layer + fraction * slabs->layers_to_try;
    return zs_progress_report(&slabs->ahead->progress, stage,
                              layers / zs_grid_layers(&slabs->task->grid), NULL);
}

// What the mesher should use. Searching a sharp piece for crossings takes as much again.
static size_t mesher_share(const zs_task *task) {
    return task->memory / ZS_MEMORY_SHARES / (task->job.sharp ? 2 : 1) + 1;
}

// Its real use varies, and is held to this.
static size_t mesher_limit(const zs_task *task) {
    return 2 * (task->memory / ZS_MEMORY_SHARES + 1);
}

static bool try_slab(zs_slabs *slabs, size_t memory, zs_mesh_summary *summary, zs_error *error) {
    zs_progress progress = {report_share, slabs};
    zs_mesh_options options =
        zs_task_mesh_options(slabs->task, slabs->normals, slabs->next_layer, slabs->layers_to_try);
    options.memory_limit = memory;
    options.progress = &progress;
    return zs_task_run_mesher(slabs->task, slabs->field, &options, summary, error);
}

// Slabs are chosen by their counts, which are the same on every run and back end, so that the file
// is too.
static uint64_t meshing_bytes(const zs_mesh_summary *summary) {
    const uint64_t triangle_bytes = 32;
    const uint64_t brick_bytes = 256;
    const uint64_t patch_bytes = 128;
    const uint64_t repaired_bytes = 96;
    return summary->triangles * triangle_bytes + summary->bricks * brick_bytes +
           summary->patches * patch_bytes + summary->repaired * repaired_bytes;
}

static bool find_slab(zs_slabs *slabs, zs_mesh_summary *summary, zs_error *error) {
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
            zs_error_set(error, ZS_OUT_OF_MEMORY,
                         "out of memory for even the thinnest slab of this mesh, on the device or "
                         "within the memory limit of %.4g MiB",
                         (double)slabs->task->memory / (1 << 20));
            return false;
        }
    }
    return zs_array_push(slabs->plan, slabs->layers_to_try) || zs_fail_memory(error);
}

// A slab that only just fitted may not again, as threads divide their scratch space differently.
static bool repeat_slab(zs_slabs *slabs, zs_mesh_summary *summary, zs_error *error) {
    slabs->layers_to_try = slabs->plan->items[slabs->made];
    return try_slab(slabs, mesher_limit(slabs->task), summary, error) ||
           (error->status == ZS_OUT_OF_MEMORY && try_slab(slabs, 0, summary, error));
}

static void move_up(zs_slabs *slabs, uint64_t triangles) {
    slabs->made++;
    slabs->next_layer += slabs->layers_to_try;
    if (triangles > slabs->most_triangles) {
        slabs->most_triangles = triangles;
    } else if (2 * triangles <= slabs->most_triangles) {
        slabs->layers_to_try *= 2;
    }
}

// A slab that is the whole mesh is final as it lies in the back end.
static bool search_in_place(zs_slabs *slabs, const zs_mesh_summary *summary, zs_error *error) {
    if (!slabs->finds_crossings || slabs->layers_to_try < zs_grid_layers(&slabs->task->grid)) {
        return true;
    }
    slabs->finds_crossings = false;
    return summary->triangles == 0 ||
           zs_task_find_crossings(slabs->task, slabs->field, &slabs->ahead->progress, error);
}

static bool search_piece(zs_slabs *slabs, const zs_piece *piece, zs_error *error) {
    if (!slabs->finds_crossings) {
        return true;
    }
    zs_error cause;
    bool done = zs_crossing_search_add(&slabs->crossings, &piece->mesh, slabs->next_layer, &cause);
    slabs->finds_crossings = done && piece->fraction < 1;
    return slabs->finds_crossings || zs_task_note_crossings(slabs->task, &slabs->crossings.found,
                                                            done ? NULL : &cause, error);
}

bool zs_slabs_next(zs_slabs *slabs, zs_piece *piece, zs_error *error) {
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
    if (!search_piece(slabs, piece, error) ||
        (slabs->colored && !zs_task_paint_piece(slabs->task, slabs->colored, piece, error))) {
        zs_piece_free(piece);
        return false;
    }
    slabs->task->outcome.finish_ms += zs_milliseconds() - start;
    slabs->crumbs += summary.small_components;
    slabs->vertices += piece->new_count;
    slabs->triangles += piece->mesh.triangle_count;
    return true;
}
