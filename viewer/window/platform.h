// The window itself, its GL contexts and its scale.
#ifndef VIEWER_WINDOW_PLATFORM_H
#define VIEWER_WINDOW_PLATFORM_H

#include <epoxy/gl.h> // It must come before any other GL header.

#include <GLFW/glfw3.h>

#include "viewer/panels/ui.h"
#include "viewer/window/viewer.h"

typedef struct platform {
    GLFWwindow *window;
    GLFWwindow *hidden; // Only for its context, which the worker uses.
    char *text_font;
    char *code_font;
    float forced_scale;
    float pixels_per_point;
    float pixels_per_unit; // GLFW gives the cursor in units, which are not pixels everywhere.
    int width;             // In pixels.
    int height;
} platform;

// `self` is zeroed. Close it even if it fails to open.
bool platform_open(platform *self, const zs_viewer_options *options, zs_error *error);
void platform_close(platform *self);

// Not while a platform is open.
bool platform_describe_gl(char *text, size_t capacity, zs_error *error);

// Follows the window's size, and the screen that it is on. Call it before each frame.
void platform_measure(platform *self);

// The whole window, and the cursor's place in it, in points.
ui_rect platform_area(const platform *self);
ui_point platform_cursor(const platform *self, double x, double y);

void platform_set_title(const platform *self, const char *name);

#endif
