// An off-screen picture with a colour and a camera depth for each pixel.
#ifndef VIEWER_DRAW_CANVAS_H
#define VIEWER_DRAW_CANVAS_H

#include <epoxy/gl.h>

#include "engine/base/error.h"

// A zeroed canvas is empty.
typedef struct canvas {
    GLuint framebuffer;
    GLuint color;
    GLuint depth;
    GLuint z_buffer;
    int width;
    int height;
} canvas;

// Makes it this large, clears it, and directs drawing to it.
void canvas_begin(canvas *self, int width, int height);

// Copies the colours to the window, with their bottom left corner at this pixel.
void canvas_show(const canvas *self, int x, int y);

// At a pixel counted from the top left. ZS_NO_DEPTH where there is no surface or no such pixel.
float canvas_depth_at(const canvas *self, int x, int y);

// Copies all the depths, in rows from the bottom, to a GL buffer.
void canvas_copy_depths(const canvas *self, GLuint buffer);

// The same, to host memory.
void canvas_read_depths(const canvas *self, float *depths);

bool canvas_save(const canvas *self, const char *path, zs_error *error);

void canvas_free(canvas *self);

#endif
