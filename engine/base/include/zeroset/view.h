// The plain types of libzeroset's pictures. Their layout never changes. Kernels share them, so this
// includes nothing.
#ifndef ZEROSET_VIEW_H
#define ZEROSET_VIEW_H

// The depth of a pixel that shows no surface.
#define ZS_NO_DEPTH 1e30f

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

// The points p with dot(normal, p) > offset are cut away. A zeroed section cuts nothing.
typedef struct zs_section {
    float normal[3];
    float offset;
} zs_section;

typedef struct zs_view {
    zs_camera camera;
    zs_section section;
    float floor; // The height of an unseen plane that catches the shape's shadow.
    float size;  // About how large the shape is. It sets how far hollows darken.
} zs_view;

typedef struct zs_pixel {
    unsigned char color[4]; // sRGB red, green and blue, premultiplied by the alpha that follows.
    float depth;            // At the pixel's centre, or ZS_NO_DEPTH.
} zs_pixel;

#endif
