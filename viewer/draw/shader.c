#include "viewer/draw/shader.h"

#include <string.h>

#include "engine/base/array.h"
#include "engine/base/embedded.h"

extern const zs_embedded_file zs_shader_files[];

static const char *text_of(const char *file) {
    return zs_embedded_find(zs_shader_files, file)->text;
}

static bool attach(GLuint program, GLenum stage, const char *file, zs_error *error) {
    const char *texts[] = {text_of("prelude.glsl"), text_of("lighting.h"), "#line 1\n",
                           text_of(file)};
    GLuint shader = glCreateShader(stage);
    glShaderSource(shader, ZS_COUNT_OF(texts), texts, NULL);
    glCompileShader(shader);
    GLint compiled = GL_FALSE;
    char log[800] = "";
    glGetShaderiv(shader, GL_COMPILE_STATUS, &compiled);
    glGetShaderInfoLog(shader, sizeof log, NULL, log);
    glAttachShader(program, shader);
    glDeleteShader(shader); // It lasts as long as the program.
    return compiled || zs_fail(error, "OpenGL cannot compile %s: %s", file, log);
}

static bool link_program(GLuint program, const char *name, zs_error *error) {
    glLinkProgram(program);
    GLint linked = GL_FALSE;
    char log[800] = "";
    glGetProgramiv(program, GL_LINK_STATUS, &linked);
    glGetProgramInfoLog(program, sizeof log, NULL, log);
    return linked || zs_fail(error, "OpenGL cannot link %s: %s", name, log);
}

GLuint shader_build(const char *vertex, const char *geometry, const char *fragment,
                    zs_error *error) {
    GLuint program = glCreateProgram();
    if (attach(program, GL_VERTEX_SHADER, vertex, error) &&
        (!geometry || attach(program, GL_GEOMETRY_SHADER, geometry, error)) &&
        attach(program, GL_FRAGMENT_SHADER, fragment, error) &&
        link_program(program, fragment, error)) {
        return program;
    }
    glDeleteProgram(program);
    return 0;
}

void shader_use(GLuint program, const zs_camera *camera, const zs_section *section) {
    float axes[9];
    memcpy(axes, camera->right, sizeof camera->right);
    memcpy(axes + 3, camera->up, sizeof camera->up);
    memcpy(axes + 6, camera->forward, sizeof camera->forward);
    const float *normal = section->normal;
    glUseProgram(program);
    shader_set(program, "eye", camera->eye, 3);
    shader_set_matrix(program, "axes", axes);
    shader_set(program, "pixel_law", (float[]){camera->pixel_size, camera->pixel_growth}, 2);
    shader_set(program, "picture_size", (float[]){(float)camera->width, (float)camera->height}, 2);
    shader_set(program, "section", (float[]){normal[0], normal[1], normal[2], section->offset}, 4);
}

void shader_set(GLuint program, const char *name, const float *numbers, int count) {
    PFNGLUNIFORM1FVPROC setters[] = {glUniform1fv, glUniform2fv, glUniform3fv, glUniform4fv};
    setters[count - 1](glGetUniformLocation(program, name), 1, numbers);
}

void shader_set_matrix(GLuint program, const char *name, const float columns[9]) {
    glUniformMatrix3fv(glGetUniformLocation(program, name), 1, GL_FALSE, columns);
}

void shader_set_flag(GLuint program, const char *name, bool flag) {
    glUniform1i(glGetUniformLocation(program, name), flag);
}

void shader_set_texture(GLuint program, const char *name, int unit, GLenum target, GLuint texture) {
    glActiveTexture(GL_TEXTURE0 + (GLenum)unit);
    glBindTexture(target, texture);
    glUniform1i(glGetUniformLocation(program, name), unit);
}
