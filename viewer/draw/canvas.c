#include "viewer/draw/canvas.h"

#include <stdlib.h>

#include "zeroset.h"

static const GLenum COLORS = GL_COLOR_ATTACHMENT0;
static const GLenum DEPTHS = GL_COLOR_ATTACHMENT1;

static GLuint attach_texture(const canvas *self, GLenum attachment, GLint storage, GLenum format) {
    GLuint texture = 0;
    glGenTextures(1, &texture);
    glBindTexture(GL_TEXTURE_2D, texture);
    glTexImage2D(GL_TEXTURE_2D, 0, storage, self->width, self->height, 0, format, GL_FLOAT, NULL);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_NEAREST);
    glFramebufferTexture2D(GL_FRAMEBUFFER, attachment, GL_TEXTURE_2D, texture, 0);
    return texture;
}

static void allocate(canvas *self, int width, int height) {
    canvas_free(self);
    self->width = width;
    self->height = height;
    glGenFramebuffers(1, &self->framebuffer);
    glBindFramebuffer(GL_FRAMEBUFFER, self->framebuffer);
    self->color = attach_texture(self, COLORS, GL_RGBA8, GL_RGBA);
    self->depth = attach_texture(self, DEPTHS, GL_R32F, GL_RED);
    self->z_buffer =
        attach_texture(self, GL_DEPTH_ATTACHMENT, GL_DEPTH_COMPONENT24, GL_DEPTH_COMPONENT);
    glDrawBuffers(2, (GLenum[]){COLORS, DEPTHS});
}

void canvas_begin(canvas *self, int width, int height) {
    if (width != self->width || height != self->height) {
        allocate(self, width, height);
    }
    glBindFramebuffer(GL_FRAMEBUFFER, self->framebuffer);
    glViewport(0, 0, width, height);
    glClearBufferfv(GL_COLOR, 0, (float[]){0, 0, 0, 0});
    glClearBufferfv(GL_COLOR, 1, (float[]){ZS_NO_DEPTH, 0, 0, 0});
    glClear(GL_DEPTH_BUFFER_BIT);
}

static void read_from(const canvas *self, GLenum attachment) {
    glBindFramebuffer(GL_READ_FRAMEBUFFER, self->framebuffer);
    glReadBuffer(attachment);
}

void canvas_show(const canvas *self, int x, int y) {
    read_from(self, COLORS);
    glBindFramebuffer(GL_DRAW_FRAMEBUFFER, 0);
    glBlitFramebuffer(0, 0, self->width, self->height, x, y, x + self->width, y + self->height,
                      GL_COLOR_BUFFER_BIT, GL_NEAREST);
}

float canvas_depth_at(const canvas *self, int x, int y) {
    float depth = ZS_NO_DEPTH;
    if (x >= 0 && y >= 0 && x < self->width && y < self->height) {
        read_from(self, DEPTHS);
        glReadPixels(x, self->height - 1 - y, 1, 1, GL_RED, GL_FLOAT, &depth);
    }
    return depth;
}

void canvas_read_depths(const canvas *self, float *depths) {
    read_from(self, DEPTHS);
    glReadPixels(0, 0, self->width, self->height, GL_RED, GL_FLOAT, depths);
}

void canvas_copy_depths(const canvas *self, GLuint buffer) {
    glBindBuffer(GL_PIXEL_PACK_BUFFER, buffer);
    canvas_read_depths(self, NULL);
    glBindBuffer(GL_PIXEL_PACK_BUFFER, 0);
}

bool canvas_save(const canvas *self, const char *path, zs_error *error) {
    size_t row_size = 3 * (size_t)self->width;
    uint8_t *pixels = malloc(row_size * (size_t)self->height);
    if (!pixels) {
        return zs_fail_memory(error);
    }
    read_from(self, COLORS);
    for (int row = 0; row < self->height; row++) {
        glReadPixels(0, self->height - 1 - row, self->width, 1, GL_RGB, GL_UNSIGNED_BYTE,
                     pixels + row_size * (size_t)row);
    }
    bool saved = zs_picture_save(pixels, self->width, self->height, path, error);
    free(pixels);
    return saved;
}

void canvas_free(canvas *self) {
    glDeleteFramebuffers(1, &self->framebuffer);
    glDeleteTextures(3, (GLuint[]){self->color, self->depth, self->z_buffer});
    *self = (canvas){0};
}
