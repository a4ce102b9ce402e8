// Where a picture is taken from. Compiles as C and as CUDA.
#ifndef ZEROSET_KERNELS_RAYCAST_ORBIT_H
#define ZEROSET_KERNELS_RAYCAST_ORBIT_H

// A point's depth is its distance from the eye along `forward`. An orthographic camera also sees
// what lies behind its eye, at negative depths.
typedef struct zs_camera {
    float eye[3];
    float right[3]; // This and the next two are unit vectors at right angles.
    float up[3];
    float forward[3];
    // At depth z, a pixel is pixel_size + z * pixel_growth wide. One of the two is zero: the first
    // in perspective, the second in an orthographic view.
    float pixel_size;
    float pixel_growth;
    int width; // In pixels.
    int height;
} zs_camera;

#endif
