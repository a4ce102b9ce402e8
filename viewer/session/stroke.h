// A drag across the picture, read as a movement in the model's space.
#ifndef VIEWER_SESSION_STROKE_H
#define VIEWER_SESSION_STROKE_H

#include "engine/base/orbit.h"

typedef struct stroke {
    zs_camera camera;
    vec2s from; // In pixels from the picture's top left corner.
    vec2s to;
} stroke;

static inline vec3s vec3_of(const double numbers[3]) {
    return (vec3s){{(float)numbers[0], (float)numbers[1], (float)numbers[2]}};
}

// The width of a pixel at the point.
float pixel_size_at(const zs_camera *camera, vec3s point);

// How many times `direction` keeps a point of that line under the cursor. A line that is seen
// end-on is drawn toward the eye by a drag upward.
double stroke_along(const stroke *drag, vec3s point, vec3s direction);

// The degrees, from -180 to 180, counter-clockwise about a unit axis through `centre`.
double stroke_about(const stroke *drag, vec3s centre, vec3s axis);

#endif
