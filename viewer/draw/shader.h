// Builds GL programs from the files in shaders/, and sets the uniforms of the one in use.
#ifndef VIEWER_DRAW_SHADER_H
#define VIEWER_DRAW_SHADER_H

#include <epoxy/gl.h>

#include "engine/base/error.h"
#include "zeroset/view.h"

// `geometry` may be NULL. Returns 0 on failure.
GLuint shader_build(const char *vertex, const char *geometry, const char *fragment,
                    zs_error *error);

// Makes it the program in use, and gives it the camera and the section.
void shader_use(GLuint program, const zs_camera *camera, const zs_section *section);

// Sets a float, or a vector of `count` floats.
void shader_set(GLuint program, const char *name, const float *numbers, int count);
void shader_set_matrix(GLuint program, const char *name, const float columns[9]);
void shader_set_flag(GLuint program, const char *name, bool flag);
void shader_set_texture(GLuint program, const char *name, int unit, GLenum target, GLuint texture);

#endif
