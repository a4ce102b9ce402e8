#include "viewer/window/platform.h"

#include <fontconfig/fontconfig.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    LEAST_WIDTH = 480,
    LEAST_HEIGHT = 320,
};

// Dear ImGui reads only TrueType files of one face.
static char *path_of_true_type(FcPattern *font) {
    FcChar8 *file = NULL;
    if (!font || FcPatternGetString(font, FC_FILE, 0, &file) != FcResultMatch) {
        return NULL;
    }
    const char *extension = strrchr((const char *)file, '.');
    return extension && strcasecmp(extension, ".ttf") == 0 ? strdup((const char *)file) : NULL;
}

static char *find_font(FcConfig *fonts, const char *families) {
    FcPattern *wanted = fonts ? FcNameParse((const FcChar8 *)families) : NULL;
    if (!wanted) {
        return NULL;
    }
    FcConfigSubstitute(fonts, wanted, FcMatchPattern);
    FcDefaultSubstitute(wanted);
    FcResult result;
    FcPattern *font = FcFontMatch(fonts, wanted, &result);
    char *path = path_of_true_type(font);
    FcPatternDestroy(font);
    FcPatternDestroy(wanted);
    return path;
}

static void find_fonts(platform *self) {
    FcConfig *fonts = FcInitLoadConfigAndFonts();
    self->text_font = find_font(fonts, "DejaVu Sans,Noto Sans,Liberation Sans");
    self->code_font = find_font(fonts, "DejaVu Sans Mono,Noto Sans Mono,Liberation Mono,monospace");
    FcConfigDestroy(fonts);
}

static bool fail_with_glfw(const char *what, zs_error *error) {
    const char *cause = NULL;
    glfwGetError(&cause);
    return zs_fail(error, "%s (%s); `zeroset render` makes a picture without one", what,
                   cause ? cause : "no cause given");
}

static bool start_glfw(zs_error *error) {
    if (!glfwInit()) {
        return fail_with_glfw("there is no display to open a window on", error);
    }
    glfwWindowHint(GLFW_CONTEXT_VERSION_MAJOR, 3);
    glfwWindowHint(GLFW_CONTEXT_VERSION_MINOR, 3);
    glfwWindowHint(GLFW_OPENGL_PROFILE, GLFW_OPENGL_CORE_PROFILE);
    return true;
}

static GLFWwindow *open_hidden_window(zs_error *error) {
    glfwWindowHint(GLFW_VISIBLE, GLFW_FALSE);
    GLFWwindow *window = glfwCreateWindow(16, 16, "", NULL, NULL);
    if (!window) {
        fail_with_glfw("cannot open a window with OpenGL 3.3", error);
    }
    return window;
}

bool platform_describe_gl(char *text, size_t capacity, zs_error *error) {
    GLFWwindow *window = start_glfw(error) ? open_hidden_window(error) : NULL;
    if (window) {
        glfwMakeContextCurrent(window);
        snprintf(text, capacity, "%s, OpenGL %s", glGetString(GL_RENDERER),
                 glGetString(GL_VERSION));
    }
    glfwTerminate();
    return window;
}

bool platform_open(platform *self, const zs_viewer_options *options, zs_error *error) {
    if (!start_glfw(error) || !(self->hidden = open_hidden_window(error))) {
        return false;
    }
    self->forced_scale = (float)options->ui_scale;
    float stretch = self->forced_scale > 0 ? self->forced_scale : 1;
    glfwWindowHint(GLFW_VISIBLE, GLFW_TRUE);
    glfwWindowHint(GLFW_SCALE_TO_MONITOR, self->forced_scale == 0);
    glfwWindowHintString(GLFW_X11_CLASS_NAME, "zeroset");
    glfwWindowHintString(GLFW_X11_INSTANCE_NAME, "zeroset");
    self->window =
        glfwCreateWindow((int)(stretch * (float)options->width),
                         (int)(stretch * (float)options->height), "zeroset", NULL, self->hidden);
    if (!self->window) {
        return fail_with_glfw("cannot open a window", error);
    }
    glfwSetWindowSizeLimits(self->window, LEAST_WIDTH, LEAST_HEIGHT, GLFW_DONT_CARE,
                            GLFW_DONT_CARE);
    glfwMakeContextCurrent(self->window);
    glfwSwapInterval(1);
    find_fonts(self);
    return true;
}

void platform_close(platform *self) {
    free(self->text_font);
    free(self->code_font);
    glfwTerminate();
}

void platform_measure(platform *self) {
    int units = 0;
    float scale = self->forced_scale;
    glfwGetFramebufferSize(self->window, &self->width, &self->height);
    glfwGetWindowSize(self->window, &units, NULL);
    if (scale == 0) {
        glfwGetWindowContentScale(self->window, &scale, NULL);
    }
    float density = units > 0 && self->width > 0 ? (float)self->width / (float)units : 1;
    if (scale != self->pixels_per_point || density != self->pixels_per_unit) {
        self->pixels_per_point = scale;
        self->pixels_per_unit = density;
        ui_set_scale(&(ui_fonts){self->text_font, self->code_font}, scale, density);
    }
}

ui_rect platform_area(const platform *self) {
    return (ui_rect){.width = (float)self->width / self->pixels_per_point,
                     .height = (float)self->height / self->pixels_per_point};
}

ui_point platform_cursor(const platform *self, double x, double y) {
    float points_per_unit = self->pixels_per_unit / self->pixels_per_point;
    return (ui_point){(float)x * points_per_unit, (float)y * points_per_unit};
}

void platform_set_title(const platform *self, const char *name) {
    char title[300];
    snprintf(title, sizeof title, "%s - zeroset", name);
    glfwSetWindowTitle(self->window, title);
}
