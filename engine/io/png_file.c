#include "engine/io/png_file.h"

#include <png.h>
#include <stdlib.h>

#include "engine/base/file.h"

static png_uint_32 format_of(int channels) {
    if (channels == 1) {
        return PNG_FORMAT_GRAY;
    }
    return channels == 3 ? PNG_FORMAT_RGB : PNG_FORMAT_RGBA;
}

bool zs_png_write(const char *path, const uint8_t *pixels, int width, int height, int channels,
                  zs_error *error) {
    png_image image = {.version = PNG_IMAGE_VERSION,
                       .width = (png_uint_32)width,
                       .height = (png_uint_32)height,
                       .format = format_of(channels)};
    png_alloc_size_t size = PNG_IMAGE_PNG_SIZE_MAX(image);
    void *bytes = malloc(size);
    if (!bytes) {
        return zs_fail_memory(error);
    }
    bool written = png_image_write_to_memory(&image, bytes, &size, 0, pixels, 0, NULL)
                       ? zs_file_write(path, bytes, size, error)
                       : zs_fail(error, "cannot encode %s: %s", path, image.message);
    free(bytes);
    return written;
}
