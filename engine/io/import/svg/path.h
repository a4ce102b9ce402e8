// SVG's path data. The thread's locale must be "C".
#ifndef ZEROSET_IO_IMPORT_SVG_PATH_H
#define ZEROSET_IO_IMPORT_SVG_PATH_H

#include "engine/geometry/sketch/path.h"

// The data must start with a move. Returns NULL, or where the first mistake is.
const char *zs_svg_read_path(zs_path *path, const char *data);

#endif
