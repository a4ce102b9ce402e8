// Writes pictures as PNG files.
#ifndef ZEROSET_IO_PNG_FILE_H
#define ZEROSET_IO_PNG_FILE_H

#include <stdint.h>

#include "engine/base/error.h"

// `pixels` holds rows from the top, with no padding. A pixel has `channels` bytes of sRGB: 1 for
// grey, 3 for colour, or 4 for colour and straight alpha. "-" is standard output.
bool zs_png_write(const char *path, const uint8_t *pixels, int width, int height, int channels,
                  zs_error *error);

#endif
