// Meshes into memory and into files.
#include <stdlib.h>

#include "boundary.h"
#include "stream.h"

static bool mesh_whole(zs_task *task, zs_error *error) {
    zs_mesh_options options = zs_task_mesh_options(task, task->job.normals, 0, 0);
    options.memory_limit = task->job.memory;
    options.progress = &task->progress;
    zs_mesh_summary summary;
    if (!zs_task_run_mesher(task, task->solid->whole, &options, &summary, error)) {
        return false;
    }
    task->outcome.vertices = summary.vertices;
    task->outcome.triangles = summary.triangles;
    task->outcome.crumbs = summary.crumbs;
    task->outcome.pieces = 1;
    return true;
}

bool zs_solid_mesh_resident(zs_solid *solid, const zs_job *job, zs_mesh *view, zs_outcome *outcome,
                            zs_error *error) {
    zs_task task;
    if (!zs_task_begin(&task, solid, job, error)) {
        return false;
    }
    if (task.job.tolerance > 0 || task.job.colors) {
        return zs_fail(error,
                       "a simplified or coloured mesh is made in host memory: use zs_solid_mesh");
    }
    bool done = mesh_whole(&task, error) && zs_task_end(&task, outcome, error);
    if (done && view) {
        *view = zs_backend_peek_mesh(solid->device->backend);
    }
    return done;
}

static bool finish_whole(zs_task *task, zs_mesh *mesh, zs_error *error) {
    zs_finish_options options = zs_task_finish_options(task, task->job.normals);
    zs_finish_tally tally;
    double start = zs_milliseconds();
    if (!zs_mesh_finish(task->solid->whole, &task->grid, &options, mesh, &tally, error)) {
        return false;
    }
    if (task->job.colors && !zs_task_paint(task, task->solid->scene->shape, mesh, error)) {
        return false;
    }
    zs_task_add_tally(task, tally);
    task->outcome.finish_ms = zs_milliseconds() - start;
    task->outcome.vertices = mesh->vertex_count;
    task->outcome.triangles = mesh->triangle_count;
    return true;
}

bool zs_solid_mesh(zs_solid *solid, const zs_job *job, zs_mesh *mesh, zs_outcome *outcome,
                   zs_error *error) {
    zs_task task;
    *mesh = (zs_mesh){0};
    bool done = zs_task_begin(&task, solid, job, error) &&
                zs_task_check_walls(&task, false, error) && mesh_whole(&task, error) &&
                zs_task_download(&task, mesh, error) && finish_whole(&task, mesh, error) &&
                zs_task_end(&task, outcome, error);
    if (!done) {
        zs_mesh_free(mesh);
    }
    return done;
}

bool zs_export_accepts(const char *path, const char *format, zs_error *error) {
    return zs_format_find(format, path, error) != NULL;
}

// Triangles grow as the square of the resolution. Counting those of a fine grid takes long, so a
// coarse one is asked first. It stays 0 when there is no telling.
static bool expect_triangles(const zs_task *task, uint64_t *expected, zs_error *error) {
    const int coarse = 192;
    double ratio = (double)task->outcome.resolution / coarse;
    zs_grid_request request = {task->grid.bounds, .resolution = coarse};
    zs_mesh_options options = {.memory_limit = task->memory / 4 + 1, .progress = &task->progress};
    zs_grid grid;
    zs_mesh_summary summary;
    zs_error cause = {0};
    if (ratio >= 8 && task->job.tolerance == 0 && zs_grid_plan(&request, &grid, &cause) &&
        zs_field_mesh(task->solid->whole, &grid, &options, &summary, &cause)) {
        *expected = (uint64_t)((double)summary.triangles * ratio * ratio);
    }
    return cause.status != ZS_CANCELLED || zs_fail_cancelled(error);
}

static bool write_stream(zs_task *task, zs_stream *stream, size_t part_count,
                         const zs_export_job *file, zs_error *error) {
    const char **names = malloc(part_count * sizeof *names);
    if (!names) {
        return zs_fail_memory(error);
    }
    for (size_t part = 0; part < part_count; part++) {
        names[part] = task->solid->scene->parts[part].name;
    }
    zs_piece_source source = {names, part_count, zs_stream_read, stream};
    double start = zs_milliseconds();
    bool done = zs_export_pieces(&source, file, error);
    task->outcome.write_ms = zs_milliseconds() - start - zs_stream_waited_ms(stream);
    free(names);
    return done;
}

bool zs_solid_export(zs_solid *solid, const zs_job *job, const char *path, const char *format,
                     zs_outcome *outcome, zs_error *error) {
    zs_task task;
    const zs_format *kind = zs_format_find(format, path, error);
    if (!kind || !zs_task_begin(&task, solid, job, error)) {
        return false;
    }
    bool by_parts = kind->keeps_parts && solid->scene->part_count > 1;
    if (by_parts && solid->has_edited_kernels) {
        zs_listener_warn(&task.listener,
                         "saved kernels hold the union of the parts, so the file has one");
        by_parts = false;
    }
    if (!zs_task_check_walls(&task, by_parts, error)) {
        return false;
    }
    zs_stream_options options = {by_parts, kind->keeps_normals, kind->keeps_colors};
    zs_export_job file = {kind, path, solid->device->threads, .progress = &task.progress};
    zs_stream *stream = zs_stream_open(&task, &options, error);
    bool done =
        stream && expect_triangles(&task, &file.expected_triangles, error) &&
        write_stream(&task, stream, by_parts ? solid->scene->part_count : 1, &file, error) &&
        zs_task_end(&task, outcome, error);
    zs_stream_close(stream);
    return done;
}
