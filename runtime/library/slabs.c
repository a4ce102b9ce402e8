#include "slabs.h"

bool zs_slabs_begin(zs_slabs *slabs, zs_error *error) {
    zs_finish_options options = zs_task_finish_options(slabs->task, slabs->normals);
    options.progress = &slabs->ahead->progress;
    slabs->layers_to_try = zs_grid_layers(&slabs->task->grid);
    slabs->finisher = zs_finisher_create(slabs->field, &slabs->task->grid, &options, error);
    return slabs->finisher != NULL;
}

// Shows a slab's progress as a share of the whole.
static bool report_share(void *user, const char *stage, double fraction) {
    const zs_slabs *slabs = user;
    double layers = slabs->next_layer + fraction * slabs->layers_to_try;
    return zs_progress_report(&slabs->ahead->progress, stage,
                              layers / zs_grid_layers(&slabs->task->grid), NULL);
}

// What the mesher should use. Simplifying a mesh takes more again than making it.
static size_t mesher_share(const zs_task *task) {
    return task->memory / ZS_MEMORY_SHARES / (task->job.tolerance > 0 ? 2 : 1) + 1;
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
    const uint64_t mended_bytes = 96;
    return summary->triangles * triangle_bytes + summary->bricks * brick_bytes +
           summary->patches * patch_bytes + summary->mended * mended_bytes;
}

// The mesher is held to its limit. Simplifying is not, and may pass the cap on the thinnest slab,
// which is taken even if it is over its share.
static void note_need(zs_slabs *slabs, const zs_mesh_summary *summary) {
    const uint64_t simplified_bytes = 128;
    uint64_t need = meshing_bytes(summary) + summary->triangles * simplified_bytes;
    if (slabs->task->job.tolerance > 0 && need > slabs->most_bytes) {
        slabs->most_bytes = need;
    }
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

static bool paint_piece(const zs_slabs *slabs, zs_piece *piece, zs_error *error) {
    bool is_split = piece->shaded.positions != piece->mesh.positions;
    if (!zs_task_paint(slabs->task, slabs->colored, &piece->mesh, error)) {
        return false;
    }
    if (!is_split) {
        piece->shaded = piece->mesh;
    }
    return !is_split || zs_task_paint(slabs->task, slabs->colored, &piece->shaded, error);
}

bool zs_slabs_next(zs_slabs *slabs, zs_piece *piece, zs_error *error) {
    bool planned = slabs->made < slabs->plan->count;
    zs_mesh_summary summary;
    zs_mesh slab;
    if (!(planned ? repeat_slab : find_slab)(slabs, &summary, error) ||
        !zs_task_download(slabs->task, &slab, error)) {
        return false;
    }
    note_need(slabs, &summary);
    move_up(slabs, summary.triangles);
    double start = zs_milliseconds();
    if (!zs_finisher_add(slabs->finisher, &slab, slabs->next_layer, piece, error)) {
        return false;
    }
    if (slabs->colored && !paint_piece(slabs, piece, error)) {
        zs_piece_free(piece);
        return false;
    }
    slabs->task->outcome.finish_ms += zs_milliseconds() - start;
    slabs->crumbs += summary.crumbs;
    slabs->vertices += piece->new_count;
    slabs->triangles += piece->mesh.triangle_count;
    return true;
}
