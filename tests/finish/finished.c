#include "finish/finished.h"

#include <stdlib.h>
#include <string.h>

#include "engine/base/vector.h"
#include "engine/model/bounds/bounds.h"
#include "engine/model/evaluate/reference.h"
#include "support/adjacency.h"
#include "support/check.h"
#include "support/scenes.h"

static void *resized(void *items, size_t size) {
    void *grown = realloc(items, size + 1);
    if (!grown) {
        abort();
    }
    return grown;
}

static void gather(zs_mesh *whole, const zs_piece *piece) {
    assert_int_equal(piece->first_new, whole->vertex_count);
    size_t first_corner = 3 * whole->triangle_count;
    whole->vertex_count += piece->new_count;
    whole->triangle_count += piece->mesh.triangle_count;
    whole->positions = resized(whole->positions, whole->vertex_count * sizeof(float[3]));
    whole->indices = resized(whole->indices, whole->triangle_count * sizeof(uint32_t[3]));
    for (size_t corner = 0; corner < 3 * piece->mesh.triangle_count; corner++) {
        uint32_t vertex = piece->mesh.indices[corner];
        uint32_t number = piece->numbers ? piece->numbers[vertex] : vertex;
        zs_vector position = zs_vector_load(piece->mesh.positions, vertex);
        if (number >= piece->first_new) {
            zs_vector_store(whole->positions, number, position);
        }
        assert_true(zs_vector_distance(zs_vector_load(whole->positions, number), position) == 0);
        whole->indices[first_corner + corner] = number;
    }
}

static void mesh_in_slabs(zs_field *field, const zs_grid *grid, zs_backend *backend,
                          zs_finish_settings settings, zs_finished *result) {
    zs_finish_options options = {settings.sharp, .threads = settings.threads};
    zs_finisher *finisher = zs_finisher_create(field, grid, &options, NULL);
    zs_crossing_search search = {.probe = {field, .grid = grid}};
    int layers = zs_grid_layers(grid);
    for (int first = 0, end; first < layers; first = end) {
        end = settings.slab_layers && first + settings.slab_layers < layers
                  ? first + settings.slab_layers
                  : layers;
        zs_mesh_options slab_options = {.first_layer = first, .layer_count = end - first};
        zs_finish_instruct(&options, grid, &slab_options);
        zs_mesh_summary summary = {0};
        zs_mesh slab;
        zs_piece piece = {0};
        zs_error error;
        if (!zs_field_mesh(field, grid, &slab_options, &summary, &error) ||
            !zs_backend_take_mesh(backend, &slab, &error) ||
            !zs_finisher_add(finisher, &slab, end, &piece, &error) ||
            (settings.sharp && !zs_crossing_search_add(&search, &piece.mesh, end, &error))) {
            fail_msg("%s", error.message);
        }
        result->small_components += summary.small_components;
        gather(&result->mesh, &piece);
        zs_piece_free(&piece);
    }
    result->small_components += zs_finisher_small_components(finisher);
    result->crossings = search.found;
    free(search.top.items);
    zs_finisher_destroy(finisher);
}

static void remesh(zs_field *field, const zs_grid *grid, zs_backend *backend,
                   zs_finish_settings settings, zs_finished *result) {
    zs_remesh_options options = {settings.tolerance,
                                 .memory_limit = settings.slab_layers ? 2 << 20 : 0};
    zs_remesh_summary summary = {0};
    zs_error error;
    if (!zs_field_remesh(field, grid, &options, &summary, &error) ||
        (summary.triangles > 0 && !zs_backend_take_mesh(backend, &result->mesh, &error))) {
        fail_msg("%s", error.message);
    }
    result->small_components = summary.small_components;
    result->deviation = summary.deviation;
}

static zs_vector corner_at(const zs_mesh *mesh, uint32_t corner) {
    return zs_vector_load(mesh->positions, mesh->indices[corner]);
}

static double farthest_from(const zs_node *shape, const zs_mesh *mesh) {
    zs_vector *points = resized(NULL, 10 * mesh->triangle_count * sizeof *points);
    double *values = resized(NULL, 10 * mesh->triangle_count * sizeof *values);
    size_t count = 0;
    for (uint32_t corner = 0; corner < 3 * mesh->triangle_count; corner += 3) {
        for (int i = 0; i <= 3; i++) {
            for (int j = 0; i + j <= 3; j++) {
                zs_vector point = zs_vector_scale(corner_at(mesh, corner), (3 - i - j) / 3.0);
                point = zs_vector_along(point, corner_at(mesh, corner + 1), i / 3.0);
                points[count++] = zs_vector_along(point, corner_at(mesh, corner + 2), j / 3.0);
            }
        }
    }
    assert_true(zs_reference_evaluate(shape, &points->x, count, values, NULL));
    double farthest = 0;
    for (size_t i = 0; i < count; i++) {
        farthest = fmax(farthest, fabs(values[i]));
    }
    free(points);
    free(values);
    return farthest;
}

static zs_vector facing_at(const zs_mesh *mesh, uint32_t corner) {
    return zs_vector_unit(zs_triangle_normal(corner_at(mesh, corner),
                                             corner_at(mesh, zs_corner_next(corner)),
                                             corner_at(mesh, zs_corner_previous(corner))));
}

static size_t count_folded(const zs_mesh *mesh) {
    zs_adjacency adjacency;
    assert_true(zs_adjacency_build(mesh, &adjacency, NULL));
    size_t folded = 0;
    for (uint32_t corner = 0; corner < 3 * mesh->triangle_count; corner++) {
        uint32_t vertex = mesh->indices[corner];
        for (uint32_t i = adjacency.starts[vertex]; i < adjacency.starts[vertex + 1]; i++) {
            uint32_t other = adjacency.corners[i];
            folded +=
                mesh->indices[zs_corner_previous(other)] == mesh->indices[zs_corner_next(corner)] &&
                zs_vector_dot(facing_at(mesh, corner), facing_at(mesh, other)) < -0.99;
        }
    }
    zs_adjacency_free(&adjacency);
    return folded / 2;
}

// Whether a side passes through a triangle, clear of all rounding.
static bool pierces(const zs_mesh *mesh, uint32_t side, uint32_t first_corner) {
    const double clear = 1e-5;
    zs_vector start = corner_at(mesh, side);
    zs_vector along = zs_vector_subtract(corner_at(mesh, zs_corner_next(side)), start);
    zs_vector origin = corner_at(mesh, first_corner);
    zs_vector first = zs_vector_subtract(corner_at(mesh, first_corner + 1), origin);
    zs_vector second = zs_vector_subtract(corner_at(mesh, first_corner + 2), origin);
    zs_vector offset = zs_vector_subtract(start, origin);
    zs_vector facing = zs_vector_cross(first, second);
    double rate = -zs_vector_dot(along, facing);
    double t = zs_vector_dot(offset, facing) / rate;
    double u = zs_vector_dot(offset, zs_vector_cross(along, second)) / rate;
    double v = zs_vector_dot(offset, zs_vector_cross(first, along)) / rate;
    return fabs(rate) > clear * zs_vector_length(along) * zs_vector_length(facing) &&
           fmin(t, 1 - t) > clear && fmin(fmin(u, v), 1 - u - v) > clear;
}

typedef struct span {
    zs_box box;
    uint32_t first_corner;
} span;

static span span_of(const zs_mesh *mesh, uint32_t first_corner) {
    span made = {{{INFINITY, INFINITY, INFINITY}, {-INFINITY, -INFINITY, -INFINITY}}, first_corner};
    for (int i = 0; i < 9; i++) {
        double at = mesh->positions[3 * mesh->indices[first_corner + i / 3] + i % 3];
        made.box.low[i % 3] = fmin(made.box.low[i % 3], at);
        made.box.high[i % 3] = fmax(made.box.high[i % 3], at);
    }
    return made;
}

static int by_low_x(const void *a, const void *b) {
    double lead = ((const span *)a)->box.low[0] - ((const span *)b)->box.low[0];
    return (lead > 0) - (lead < 0);
}

static size_t crossings_between(const zs_mesh *mesh, const span *a, const span *b) {
    for (int axis = 1; axis < 3; axis++) {
        if (a->box.low[axis] > b->box.high[axis] || b->box.low[axis] > a->box.high[axis]) {
            return 0;
        }
    }
    size_t count = 0;
    for (uint32_t i = 0; i < 3; i++) {
        count += pierces(mesh, a->first_corner + i, b->first_corner);
        count += pierces(mesh, b->first_corner + i, a->first_corner);
    }
    return count;
}

size_t zs_test_count_crossed(const zs_mesh *mesh) {
    size_t count = mesh->triangle_count;
    span *spans = resized(NULL, count * sizeof *spans);
    for (uint32_t i = 0; i < count; i++) {
        spans[i] = span_of(mesh, 3 * i);
    }
    qsort(spans, count, sizeof *spans, by_low_x);
    size_t crossed = 0;
    for (size_t i = 0; i < count; i++) {
        for (size_t j = i + 1; j < count && spans[j].box.low[0] <= spans[i].box.high[0]; j++) {
            crossed += crossings_between(mesh, &spans[i], &spans[j]);
        }
    }
    free(spans);
    return crossed;
}

zs_finished zs_test_finish(const zs_node *shape, zs_finish_settings settings) {
    zs_finished result = {0};
    zs_grid_request request = {.holds_solid = !settings.bounds, .resolution = settings.resolution};
    if (settings.bounds) {
        request.bounds = *settings.bounds;
    } else {
        assert_true(zs_shape_bounds(shape, &request.bounds, NULL));
    }
    zs_grid grid;
    assert_true(zs_grid_plan(&request, &grid, NULL));
    result.cell = grid.cell;
    zs_backend *backend = zs_backend_open(&(zs_backend_options){.threads = settings.threads}, NULL);
    zs_field *field = zs_field_create(
        backend, shape, &(zs_field_options){.evaluator = ZS_EVALUATOR_INTERPRETED}, NULL);
    assert_non_null(field);
    (settings.tolerance > 0 ? remesh : mesh_in_slabs)(field, &grid, backend, settings, &result);
    zs_field_destroy(field);
    zs_backend_close(backend);
    if (result.mesh.triangle_count > 0) {
        assert_true(zs_mesh_check(&result.mesh, &result.report, NULL));
        assert_true(zs_mesh_report_valid(&result.report));
        result.farthest = farthest_from(shape, &result.mesh);
        result.folded = count_folded(&result.mesh);
        result.crossed =
            settings.sharp || settings.tolerance > 0 ? zs_test_count_crossed(&result.mesh) : 0;
    }
    return result;
}

zs_finished zs_test_finish_scene(const char *text, zs_finish_settings settings) {
    zs_scene *scene = zs_test_scene(text, NULL);
    zs_finished result = zs_test_finish(scene->shape, settings);
    zs_scene_destroy(scene);
    free(result.mesh.indices);
    free(result.mesh.positions);
    result.mesh.indices = NULL;
    result.mesh.positions = NULL;
    return result;
}
