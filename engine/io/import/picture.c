// libpng's simplified interface would apply gamma, which heights must not have.
#include "engine/io/import/picture.h"

#include <png.h>
#include <stdlib.h>
#include <string.h>

enum {
    PIXEL_SIZE = 4,         // Grey and alpha, with 16 bits each.
    MOST_HEIGHTS = 1 << 26, // So that places in the table fit an int.
    MOST_HEIGHTS_ALONG = 1 << 16,
};

bool zs_height_grid_create(zs_height_grid *grid, size_t columns, size_t rows, zs_error *error) {
    if (columns < 2 || rows < 2) {
        return zs_fail(error, "a height map needs at least 2 by 2 heights, not %zu by %zu", columns,
                       rows);
    }
    if (columns > MOST_HEIGHTS_ALONG || rows > MOST_HEIGHTS_ALONG ||
        columns * rows > MOST_HEIGHTS) {
        return zs_fail(error, "%zu by %zu heights are over the limit of %d, and %d along a side",
                       columns, rows, MOST_HEIGHTS, MOST_HEIGHTS_ALONG);
    }
    *grid = (zs_height_grid){calloc(columns * rows, sizeof(float)), columns, rows};
    return grid->heights || zs_fail_memory(error);
}

typedef struct decoder {
    const char *bytes;
    size_t size;
    const char *name;
    zs_error *error;
} decoder;

static void on_error(png_structp png, const char *message) {
    const decoder *state = png_get_error_ptr(png);
    zs_fail(state->error, "%.600s cannot be read as PNG: %s", state->name, message);
    png_longjmp(png, 1);
}

static void on_warning(png_structp png, const char *message) {
    (void)png;
    (void)message;
}

static void on_read(png_structp png, png_bytep out, size_t size) {
    decoder *state = png_get_io_ptr(png);
    if (size > state->size) {
        png_error(png, "the file is cut short");
    }
    memcpy(out, state->bytes, size);
    state->bytes += size;
    state->size -= size;
}

// Each pixel lands in the place of its own height.
static bool read_pixels(png_structp png, png_infop info, zs_height_grid *grid, zs_error *error) {
    png_read_info(png, info);
    if (!zs_height_grid_create(grid, png_get_image_width(png, info),
                               png_get_image_height(png, info), error)) {
        return false;
    }
    png_set_gamma_fixed(png, PNG_FP_1, PNG_FP_1);
    png_set_expand_16(png);
    png_set_rgb_to_gray_fixed(png, PNG_ERROR_ACTION_NONE, -1, -1);
    png_set_add_alpha(png, 0xffff, PNG_FILLER_AFTER);
    int passes = png_set_interlace_handling(png);
    png_read_update_info(png, info);
    if (png_get_rowbytes(png, info) != PIXEL_SIZE * grid->columns) {
        png_error(png, "its pixels are of an unknown kind");
    }
    for (size_t i = 0; i < passes * grid->rows; i++) {
        png_read_row(png, (png_bytep)(grid->heights + i % grid->rows * grid->columns), NULL);
    }
    return true;
}

static bool read_guarded(png_structp png, png_infop info, zs_height_grid *grid, zs_error *error) {
    if (setjmp(png_jmpbuf(png))) {
        return false;
    }
    return read_pixels(png, info, grid, error);
}

bool zs_png_heights(const char *bytes, size_t size, const char *name, bool inverts,
                    zs_height_grid *grid, zs_error *error) {
    decoder state = {bytes, size, name, error};
    png_structp png = png_create_read_struct(PNG_LIBPNG_VER_STRING, &state, on_error, on_warning);
    png_infop info = png_create_info_struct(png);
    png_set_read_fn(png, &state, on_read);
    bool ok = info ? read_guarded(png, info, grid, error) : zs_fail_memory(error);
    png_destroy_read_struct(&png, &info, NULL);
    for (size_t i = 0; ok && i < grid->columns * grid->rows; i++) {
        png_const_bytep pixel = (png_const_bytep)&grid->heights[i];
        double grey = png_get_uint_16(pixel) / 65535.0;
        grid->heights[i] =
            (float)((inverts ? 1 - grey : grey) * png_get_uint_16(pixel + 2) / 65535);
    }
    return ok;
}
