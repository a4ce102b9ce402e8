#include "viewer/session/slice.h"

#include <math.h>
#include <stdlib.h>

#include "engine/base/box.h"

// Few enough that a slow field can be cancelled between batches.
enum {
    BATCH_ROWS = 64
};

// Of the longer side, all round, so that the contours outside the solid show too.
static const double BORDER = 0.08;

zs_section section_of_plane(const section_plane *plane) {
    float sign = plane->flipped ? -1 : 1;
    zs_section section = {.offset = sign * (float)plane->position};
    section.normal[plane->axis] = sign;
    return section;
}

static int axis_of(const slice *self, int direction) {
    return (self->plane.axis + 1 + direction) % 3;
}

static double side_of(const slice *self, int direction) {
    return zs_box_side(&self->area, axis_of(self, direction));
}

static slice lay_out(const section_plane *plane, const zs_box *extent, int resolution) {
    slice layout = {.plane = *plane, .area = *extent};
    double longest = fmax(side_of(&layout, 0), side_of(&layout, 1));
    double tile = longest * (1 + 2 * BORDER) / resolution;
    for (int direction = 0; direction < 2; direction++) {
        layout.area.low[axis_of(&layout, direction)] -= BORDER * longest;
        layout.area.high[axis_of(&layout, direction)] += BORDER * longest;
        layout.counts[direction] = (int)lround(side_of(&layout, direction) / tile);
    }
    return layout;
}

static void place_sample(const slice *self, size_t index, float point[3]) {
    size_t tile[2] = {index % (size_t)self->counts[0], index / (size_t)self->counts[0]};
    point[self->plane.axis] = (float)self->plane.position;
    for (int direction = 0; direction < 2; direction++) {
        int axis = axis_of(self, direction);
        double along = ((double)tile[direction] + 0.5) / self->counts[direction];
        point[axis] = (float)(self->area.low[axis] + along * side_of(self, direction));
    }
}

static bool fill(slice *self, zs_solid *solid, float *points, const zs_progress *progress,
                 zs_error *error) {
    size_t total = (size_t)self->counts[0] * (size_t)self->counts[1];
    size_t batch = (size_t)self->counts[0] * BATCH_ROWS;
    for (size_t first = 0; first < total; first += batch) {
        size_t count = total - first < batch ? total - first : batch;
        for (size_t i = 0; i < count; i++) {
            place_sample(self, first + i, &points[3 * i]);
        }
        if (!zs_progress_report(progress, "slicing", (double)first / (double)total, error) ||
            !zs_solid_evaluate(solid, points, count, &self->values[first], NULL, error)) {
            return false;
        }
    }
    for (size_t i = 0; i < total; i++) {
        self->depth = fmaxf(self->depth, -self->values[i]);
    }
    return true;
}

slice *slice_take(zs_solid *solid, const section_plane *plane, const zs_box *extent, int resolution,
                  const zs_progress *progress, zs_error *error) {
    slice layout = lay_out(plane, extent, resolution);
    size_t row_size = (size_t)layout.counts[0] * sizeof(float);
    slice *self = malloc(sizeof *self + row_size * (size_t)layout.counts[1]);
    float *points = malloc(3 * row_size * BATCH_ROWS);
    if (self) {
        *self = layout;
    }
    bool filled =
        self && points ? fill(self, solid, points, progress, error) : zs_fail_memory(error);
    free(points);
    if (!filled) {
        free(self);
        return NULL;
    }
    return self;
}
