// Meshes into memory, into the caller's arrays and into files.
#include <stdlib.h>
#include <string.h>

#include "library/stream.h"

static bool mesh_whole(zs_task *task, zs_error *error) {
    if (zs_task_remeshes(task)) {
        return zs_task_remesh(task, ZS_ALL_PARTS, task->job.normals, error);
    }
    zs_mesh_options options = zs_task_mesh_options(task, task->job.normals, 0, 0);
    options.memory_limit = task->job.memory;
    options.progress = &task->progress;
    zs_mesh_summary summary;
    if (!zs_task_run_mesher(task, task->solid->whole, &options, &summary, error)) {
        return false;
    }
    task->outcome.vertices = summary.vertices;
    task->outcome.triangles = summary.triangles;
    task->outcome.crumbs = summary.small_components;
    task->outcome.pieces = 1;
    return true;
}

bool zs_solid_mesh_resident(zs_solid *solid, const zs_job *job, zs_mesh *view, zs_outcome *outcome,
                            zs_error *error) {
    zs_task task;
    if (!zs_task_begin_meshing(&task, solid, job, error)) {
        return false;
    }
    if (task.job.colors) {
        return zs_fail(error, "a coloured mesh is made in host memory: use zs_solid_mesh");
    }
    bool done = mesh_whole(&task, error) && zs_task_end(&task, outcome, error);
    if (done && view) {
        *view = zs_backend_peek_mesh(solid->device->backend);
    }
    return done;
}

typedef struct destination {
    zs_mesh_buffers buffers;
    zs_mesh arrays; // The latest that were reserved.
} destination;

// The mesher is not given the colours, which are filled in afterwards.
static bool reserve_arrays(void *user, zs_mesh *mesh, zs_error *error) {
    destination *target = user;
    bool reserved = target->buffers.reserve(target->buffers.user, mesh, error);
    target->arrays = *mesh;
    mesh->colors = NULL;
    return reserved;
}

static bool finish_on_device(zs_task *task, const zs_mesh *mesh, zs_box *extent, zs_error *error) {
    zs_tracer *tracer = zs_device_tracer(task->solid->device, error);
    bool done = tracer && (!extent || zs_tracer_measure(tracer, mesh, extent, error));
    if (done && task->job.colors) {
        double start = zs_milliseconds();
        done = zs_tracer_paint(tracer, task->solid->whole, &task->grid, mesh, error);
        zs_task_count_coloring(task, start);
    }
    return done;
}

// The caller's arrays are only written, since they may be a mapping that cannot be read.
static bool copy_to_host(zs_task *task, destination *target, zs_box *extent, zs_error *error) {
    zs_mesh made = {0};
    zs_mesh counts = {.vertex_count = task->outcome.vertices,
                      .triangle_count = task->outcome.triangles};
    bool done = zs_task_download(task, &made, error) &&
                (!task->job.colors || zs_task_paint(task, task->solid->scene->shape, &made, error));
    double start = zs_milliseconds();
    done = done && reserve_arrays(target, &counts, error);
    if (done) {
        const zs_mesh *arrays = &target->arrays;
        memcpy(arrays->positions, made.positions, made.vertex_count * sizeof(float[3]));
        memcpy(arrays->indices, made.indices, made.triangle_count * sizeof(uint32_t[3]));
        if (task->job.normals) {
            memcpy(arrays->normals, made.normals, made.vertex_count * sizeof(float[3]));
        }
        if (made.colors) {
            memcpy(arrays->colors, made.colors, 4 * made.vertex_count);
        }
    }
    if (done && extent) {
        *extent = zs_host_mesh_extent(&made);
    }
    task->outcome.download_ms += zs_milliseconds() - start;
    zs_mesh_free(&made);
    return done;
}

bool zs_solid_mesh_into(zs_solid *solid, const zs_job *job, const zs_mesh_buffers *buffers,
                        zs_box *extent, zs_outcome *outcome, zs_error *error) {
    zs_task task;
    destination target = {0};
    if (!zs_receive(&target.buffers, buffers, error) ||
        !(target.buffers.reserve || zs_fail(error, "the buffers need a `reserve` function")) ||
        !zs_task_begin_meshing(&task, solid, job, error)) {
        return false;
    }
    task.job.colors &= solid->scene->shape->has_color;
    if (target.buffers.resident) {
        task.target = (zs_mesh_target){reserve_arrays, &target};
    }
    if (!mesh_whole(&task, error)) {
        return false;
    }
    if (task.outcome.triangles == 0) {
        zs_deliver(outcome, &task.outcome);
        return true;
    }
    return (target.buffers.resident ? finish_on_device(&task, &target.arrays, extent, error)
                                    : copy_to_host(&task, &target, extent, error)) &&
           zs_task_end(&task, outcome, error);
}

// An adaptive grid sees all that its tolerance promises.
static bool check_grid(zs_task *task, bool by_parts, zs_error *error) {
    return task->job.adaptive || zs_task_check_walls(task, by_parts, error);
}

static bool take_whole(zs_task *task, zs_mesh *mesh, zs_error *error) {
    if (task->outcome.triangles == 0) {
        return true;
    }
    if (task->job.sharp && !zs_task_remeshes(task) &&
        !zs_task_find_crossings(task, task->solid->whole, &task->progress, error)) {
        return false;
    }
    zs_piece piece;
    bool done = zs_task_take_piece(task, ZS_ALL_PARTS, &piece, error);
    *mesh = piece.shaded;
    if (piece.mesh.positions != mesh->positions) {
        zs_mesh_free(&piece.mesh);
    }
    task->outcome.vertices = mesh->vertex_count;
    return done &&
           (!task->job.colors || zs_task_paint(task, task->solid->scene->shape, mesh, error));
}

bool zs_solid_mesh(zs_solid *solid, const zs_job *job, zs_mesh *mesh, zs_outcome *outcome,
                   zs_error *error) {
    zs_task task;
    *mesh = (zs_mesh){0};
    bool done = zs_task_begin_meshing(&task, solid, job, error) &&
                check_grid(&task, false, error) && mesh_whole(&task, error) &&
                take_whole(&task, mesh, error) && zs_task_end(&task, outcome, error);
    if (!done) {
        zs_mesh_free(mesh);
    }
    return done;
}

bool zs_export_accepts(const char *path, const char *format, zs_error *error) {
    return zs_format_find(format, path, error) != NULL;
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
    if (!kind || !zs_task_begin_meshing(&task, solid, job, error)) {
        return false;
    }
    bool by_parts = kind->keeps_parts && solid->scene->part_count > 1;
    if (by_parts && solid->has_edited_kernels) {
        zs_listener_warn(&task.listener,
                         "saved kernels hold the union of the parts, so the file has one");
        by_parts = false;
    }
    if (!check_grid(&task, by_parts, error)) {
        return false;
    }
    zs_stream_options options = {by_parts, kind->keeps_normals, kind->keeps_colors,
                                 .finds_crossings = task.job.sharp};
    zs_export_job file = {kind, path, solid->device->threads, .progress = &task.progress};
    zs_stream *stream = zs_stream_open(&task, &options, error);
    bool done =
        stream &&
        (zs_task_remeshes(&task) || zs_task_expect_triangles(&task, solid->whole, &task.grid,
                                                             &file.expected_triangles, error)) &&
        write_stream(&task, stream, by_parts ? solid->scene->part_count : 1, &file, error) &&
        zs_task_end(&task, outcome, error);
    zs_stream_close(stream);
    return done;
}
