#include <stdlib.h>

#include "engine/io/png_file.h"
#include "runtime/host/slice/slice.h"

enum {
    BATCH = 1 << 20
};

static size_t cells_across(const zs_grid *grid, int axis) {
    double cells = (grid->bounds.high[axis] - grid->bounds.low[axis]) / grid->cell;
    return (size_t)fmax(1, ceil(cells - 0.01));
}

bool zs_plane_create(const zs_grid *grid, zs_plane *plane, zs_error *error) {
    *plane = (zs_plane){
        .origin = {grid->bounds.low[0] + grid->cell / 2, grid->bounds.low[1] + grid->cell / 2},
        .cell = grid->cell,
        .columns = cells_across(grid, 0),
        .rows = cells_across(grid, 1),
    };
    plane->values = malloc(plane->columns * plane->rows * sizeof *plane->values);
    return plane->values || zs_fail_memory(error);
}

// Each axis has its own share, so that no diagonal face holds the samples either.
void zs_plane_avoid_faces(zs_plane *plane, const zs_grid *grid) {
    double farthest = 0;
    for (int axis = 0; axis < 3; axis++) {
        farthest = fmax(farthest, fmax(-grid->bounds.low[axis], grid->bounds.high[axis]));
    }
    double step = fmin(1e-6 * farthest, 0.02 * grid->cell);
    plane->offset = zs_vector_scale((zs_vector){1, 2.3, 4.1}, step);
}

zs_vector zs_plane_point(const zs_plane *plane, long x, long y) {
    zs_vector even = {plane->origin[0] + (double)x * plane->cell,
                      plane->origin[1] + (double)y * plane->cell, plane->z};
    return zs_vector_add(even, plane->offset);
}

static bool sample_rows(zs_plane *plane, const zs_probe *probe, size_t first, size_t count,
                        float *points, zs_error *error) {
    size_t index = 0;
    for (size_t row = first; row < first + count; row++) {
        for (size_t column = 0; column < plane->columns; column++) {
            zs_vector_store(points, index++, zs_plane_point(plane, (long)column, (long)row));
        }
    }
    float *values = plane->values + first * plane->columns;
    if (!zs_progress_report(probe->progress, probe->stage, probe->fraction, error) ||
        !zs_field_evaluate(probe->field, points, index, values, NULL, error)) {
        return false;
    }
    const double *high = probe->grid->bounds.high;
    for (size_t i = 0; i < index; i++) {
        bool is_beyond = points[3 * i] > high[0] || points[3 * i + 1] > high[1];
        values[i] = is_beyond && values[i] < 0 ? 0 : values[i];
        plane->inside += values[i] < 0;
    }
    return true;
}

bool zs_plane_sample(zs_plane *plane, const zs_probe *probe, double z, zs_error *error) {
    size_t step = BATCH / plane->columns < plane->rows ? BATCH / plane->columns + 1 : plane->rows;
    float *points = calloc(step * plane->columns, sizeof(float[3]));
    bool done = points || zs_fail_memory(error);
    plane->z = z;
    plane->inside = 0;
    for (size_t first = 0; done && first < plane->rows; first += step) {
        size_t count = plane->rows - first < step ? plane->rows - first : step;
        done = sample_rows(plane, probe, first, count, points, error);
    }
    free(points);
    return done;
}

// Just outside the bounds, where a solid that only touches them is not.
static double beyond_bounds(const zs_grid *grid, int axis, bool high) {
    double step = fmax(0.01, grid->margin) * grid->cell;
    return high ? grid->bounds.high[axis] + step : grid->bounds.low[axis] - step;
}

static void place_around(const zs_plane *plane, const zs_grid *grid, float *points) {
    size_t index = 0;
    for (int high = 0; high < 2; high++) {
        for (size_t row = 0; row < plane->rows; row++) {
            zs_vector point = zs_plane_point(plane, 0, (long)row);
            point.x = beyond_bounds(grid, 0, high);
            zs_vector_store(points, index++, point);
        }
        for (size_t column = 0; column < plane->columns; column++) {
            zs_vector point = zs_plane_point(plane, (long)column, 0);
            point.y = beyond_bounds(grid, 1, high);
            zs_vector_store(points, index++, point);
        }
    }
}

bool zs_plane_check_sides(const zs_plane *plane, const zs_probe *probe, bool *clipped,
                          zs_error *error) {
    size_t count = 2 * (plane->rows + plane->columns);
    float *points = calloc(count, sizeof(float[4]));
    if (!points) {
        return zs_fail_memory(error);
    }
    float *values = points + 3 * count;
    place_around(plane, probe->grid, points);
    bool done = zs_field_evaluate(probe->field, points, count, values, NULL, error);
    for (size_t i = 0; done && i < count; i++) {
        *clipped |= values[i] < 0;
    }
    free(points);
    return done;
}

bool zs_plane_check_ends(zs_plane *plane, const zs_probe *probe, bool *clipped, zs_error *error) {
    bool done = true;
    for (int high = 0; done && high < 2; high++) {
        double z = beyond_bounds(probe->grid, 2, high) - plane->offset.z;
        done = zs_plane_sample(plane, probe, z, error);
        *clipped |= plane->inside > 0;
    }
    return done;
}

bool zs_plane_write_png(const zs_plane *plane, const char *path, zs_error *error) {
    uint8_t *pixels = malloc(plane->columns * plane->rows);
    if (!pixels) {
        return zs_fail_memory(error);
    }
    for (size_t row = 0; row < plane->rows; row++) {
        const float *values = plane->values + (plane->rows - 1 - row) * plane->columns;
        for (size_t column = 0; column < plane->columns; column++) {
            pixels[row * plane->columns + column] = values[column] < 0 ? UINT8_MAX : 0;
        }
    }
    bool done = zs_png_write(path, pixels, (int)plane->columns, (int)plane->rows, 1, error);
    free(pixels);
    return done;
}
