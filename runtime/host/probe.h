// Reads a field as a distance and a direction, for work that looks at the surface closely. It is
// kernels/tape/surface.h for the host: in batches, through either back end, and in doubles.
#ifndef ZEROSET_HOST_PROBE_H
#define ZEROSET_HOST_PROBE_H

#include "engine/base/array.h"
#include "engine/base/vector.h"
#include "runtime/host/runtime.h"

// The solid as its mesh shows it: the field, cut off at the ends of the grid.
typedef struct zs_probe {
    zs_field *field;
    const zs_grid *grid;
    const zs_progress *progress; // Asked between batches whether to go on.
    const char *stage;
    double fraction;
} zs_probe;

typedef struct zs_reading {
    float point[3];
    // The value over the gradient's length, which near the surface is the distance to it. Negative
    // inside, never NaN, and infinite where the field has no gradient.
    float distance;
    float normal[3]; // A unit vector, or zero where the field has no gradient.
    float slope;     // The gradient's length. It is 0 there too, and where the grid cuts the solid.
} zs_reading;

typedef ZS_ARRAY(zs_reading) zs_readings;

// Adds a reading that is yet to be taken. False when memory runs out.
bool zs_readings_add(zs_readings *readings, zs_vector point);

// Fills in the rest at each reading's point.
bool zs_probe_read(const zs_probe *probe, zs_reading *readings, size_t count, zs_error *error);

static inline zs_vector zs_reading_point(const zs_reading *reading) {
    return zs_vector_load(reading->point, 0);
}

static inline zs_vector zs_reading_normal(const zs_reading *reading) {
    return zs_vector_load(reading->normal, 0);
}

// Where the reading says that the nearest surface is.
static inline zs_vector zs_reading_foot(const zs_reading *reading) {
    return zs_vector_along(zs_reading_point(reading), zs_reading_normal(reading),
                           -reading->distance);
}

#endif
