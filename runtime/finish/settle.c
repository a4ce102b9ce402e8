// The mesher places a vertex as if the field were linear along its edge, which beside a crease it
// is not. A safeguarded Newton search finds the true crossing.
#include <stdlib.h>

#include "finish/samples.h"
#include "finish/steps.h"

enum {
    MOST_STEPS = 12,
    BATCH = 1 << 17,
};

static const double near_enough = 2e-4; // In cells.

// A vertex that is still off the surface, and the span of its edge that holds the crossing.
typedef struct search {
    uint32_t vertex;
    int axis;
    float low;
    float high;
    float least; // The nearest that it may come to the edge's ends.
    float most;
    bool low_is_inside;
} search;

typedef struct batch {
    zs_workshop *shop;
    search *searches;
    zs_reading *readings; // One for each search.
    zs_reading *ends;
    size_t count;
} batch;

// A vertex is on a sample's plane in every axis but its edge's.
static bool find_edge(const zs_grid *grid, const float *position, search *found) {
    int free_axes = 0;
    for (int axis = 0; axis < 3; axis++) {
        int sample = zs_sample_below(grid, axis, position[axis]);
        if (zs_sample_at(grid, axis, sample) != position[axis]) {
            found->axis = axis;
            found->low = zs_sample_at(grid, axis, sample);
            found->high = zs_sample_at(grid, axis, sample + 1);
            found->least = fminf(found->low + grid->margin * grid->cell, position[axis]);
            found->most = fmaxf(found->high - grid->margin * grid->cell, position[axis]);
            free_axes++;
        }
    }
    return free_axes == 1;
}

// Gives the vertex what was read. True if that is on the surface, or it may not move.
static bool accept(zs_workshop *shop, uint32_t vertex, const zs_reading *reading) {
    zs_vertex *settled = &shop->draft.vertices.items[vertex];
    zs_vector_store(settled->position, 0, zs_reading_point(reading));
    zs_vector_store(settled->normal, 0, zs_reading_normal(reading));
    return fabsf(reading->distance) <= near_enough * shop->cell ||
           (settled->flags & ZS_VERTEX_WRITTEN);
}

// Moves the reading's point to the next guess. False if that is where it is already.
static bool advance(search *edge, zs_reading *reading) {
    float at = reading->point[edge->axis];
    *((reading->distance < 0) == edge->low_is_inside ? &edge->low : &edge->high) = at;
    float next = at - reading->distance / reading->normal[edge->axis];
    if (!(next >= edge->low && next <= edge->high)) {
        next = (edge->low + edge->high) / 2;
    }
    reading->point[edge->axis] = fminf(fmaxf(next, edge->least), edge->most);
    return reading->point[edge->axis] != at;
}

static bool begin_searches(batch *work, size_t first, size_t count, zs_error *error) {
    zs_workshop *shop = work->shop;
    for (size_t i = 0; i < count; i++) {
        zs_vector_store(work->readings[i].point, 0, zs_draft_position(&shop->draft, first + i));
    }
    if (!zs_probe_read(&shop->probe, work->readings, count, error)) {
        return false;
    }
    work->count = 0;
    for (size_t i = 0; i < count; i++) {
        zs_reading reading = work->readings[i];
        search edge = {.vertex = (uint32_t)(first + i)};
        if (!accept(shop, edge.vertex, &reading) &&
            find_edge(shop->probe.grid, reading.point, &edge)) {
            work->ends[work->count] = reading;
            work->ends[work->count].point[edge.axis] = edge.low;
            work->readings[work->count] = reading;
            work->searches[work->count++] = edge;
        }
    }
    if (!zs_probe_read(&shop->probe, work->ends, work->count, error)) {
        return false;
    }
    for (size_t i = 0; i < work->count; i++) {
        work->searches[i].low_is_inside = work->ends[i].distance < 0;
    }
    return true;
}

static bool run_searches(batch *work, zs_error *error) {
    for (int step = 0; work->count > 0; step++) {
        size_t going = 0;
        for (size_t i = 0; i < work->count; i++) {
            if (!accept(work->shop, work->searches[i].vertex, &work->readings[i]) &&
                step < MOST_STEPS && advance(&work->searches[i], &work->readings[i])) {
                work->searches[going] = work->searches[i];
                work->readings[going++] = work->readings[i];
            }
        }
        work->count = going;
        if (!zs_probe_read(&work->shop->probe, work->readings, going, error)) {
            return false;
        }
    }
    return true;
}

// Where faces of two operands coincide, the gradient exactly on them may be that of either, and so
// may point into the solid. The triangles know better.
static bool turn_normals_outward(zs_draft *draft) {
    float *sums = calloc(draft->vertices.count + 1, sizeof(float[3]));
    if (!sums) {
        return false;
    }
    for (size_t triangle = 0; triangle < zs_draft_triangle_count(draft); triangle++) {
        const uint32_t *corners = zs_draft_triangle(draft, triangle);
        zs_vector facing = zs_draft_facing(draft, corners);
        for (int i = 0; i < 3; i++) {
            zs_vector_store(sums, corners[i],
                            zs_vector_add(zs_vector_load(sums, corners[i]), facing));
        }
    }
    for (uint32_t vertex = 0; vertex < draft->vertices.count; vertex++) {
        zs_vector sum = zs_vector_load(sums, vertex);
        zs_vector normal = zs_draft_normal(draft, vertex);
        float *stored = draft->vertices.items[vertex].normal;
        if (zs_vector_dot(normal, normal) == 0) {
            zs_vector_store(stored, 0, zs_vector_unit(sum));
        } else if (zs_vector_dot(normal, sum) < -0.3 * zs_vector_length(sum)) {
            zs_vector_store(stored, 0, zs_vector_scale(normal, -1));
        }
    }
    free(sums);
    return true;
}

bool zs_settle_vertices(zs_workshop *shop, zs_error *error) {
    size_t total = shop->draft.vertices.count;
    size_t room = total < BATCH ? total + 1 : BATCH;
    batch work = {.shop = shop,
                  .searches = malloc(room * sizeof *work.searches),
                  .readings = malloc(room * sizeof *work.readings),
                  .ends = malloc(room * sizeof *work.ends)};
    bool done = (work.searches && work.readings && work.ends) || zs_fail_memory(error);
    shop->probe.stage = "settling vertices";
    for (size_t first = 0; done && first < total; first += room) {
        shop->probe.fraction = (double)first / (double)total;
        done = begin_searches(&work, first, total - first < room ? total - first : room, error) &&
               run_searches(&work, error);
    }
    free(work.searches);
    free(work.readings);
    free(work.ends);
    return done && (turn_normals_outward(&shop->draft) || zs_fail_memory(error));
}
