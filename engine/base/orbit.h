// A turntable camera: it looks at a target, and keeps Z upright.
#ifndef ZEROSET_BASE_ORBIT_H
#define ZEROSET_BASE_ORBIT_H

#include <cglm/types-struct.h>

#include "engine/base/error.h"
#include "zeroset/view.h"

typedef struct zs_orbit {
    vec3s target;
    float distance;  // From the target. It also sets the scale of an orthographic view.
    float azimuth;   // Degrees counter-clockwise about Z. At 0 the camera stands on -Y, in front.
    float elevation; // Degrees above the XY plane, from -90 to 90.
    bool orthographic;
} zs_orbit;

// A three-quarter view of the origin.
zs_orbit zs_orbit_default(void);

// Turns to iso, front, back, left, right, top or bottom, or to "AZIMUTH,ELEVATION".
bool zs_orbit_turn_to(zs_orbit *orbit, const char *view, zs_error *error);

// Keeps the direction, and moves so that `box` just fits a picture `aspect` times as wide as high.
void zs_orbit_frame(zs_orbit *orbit, const zs_box *box, float aspect);

// Turns by these degrees about `pivot`, which keeps its place in the picture.
void zs_orbit_turn(zs_orbit *orbit, vec3s pivot, float azimuth, float elevation);

// Slides the picture by these pixels, rightward and downward, at the depth of `anchor`.
void zs_orbit_pan(zs_orbit *orbit, const zs_camera *camera, vec3s anchor, float x, float y);

// Magnifies by `factor` about `anchor`, which keeps its place in the picture.
void zs_orbit_zoom(zs_orbit *orbit, vec3s anchor, float factor);

zs_camera zs_orbit_camera(const zs_orbit *orbit, int width, int height);

// A point's place in the picture: x and y in pixels from the top left corner, and its depth as z.
vec3s zs_camera_project(const zs_camera *camera, vec3s point);
vec3s zs_camera_unproject(const zs_camera *camera, vec3s place);

// The width of a pixel at `depth`. Not positive for what a perspective camera has behind it.
float zs_camera_pixel_size(const zs_camera *camera, float depth);

// A view of the uncut solid that `extent` holds, standing on the floor.
zs_view zs_view_of(const zs_camera *camera, const zs_box *extent);

// Bits 0, 1 and 2 of `corner` choose the high side in x, y and z.
vec3s zs_box_corner(const zs_box *box, int corner);

#endif
