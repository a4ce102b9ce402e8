// SVG's path data. The thread's locale must be "C".
#ifndef ZEROSET_IO_IMPORT_SVG_PATH_H
#define ZEROSET_IO_IMPORT_SVG_PATH_H

#include "engine/geometry/sketch/pen.h"

// Returns NULL, or where the first mistake is.
const char *zs_svg_draw_path(zs_pen *pen, const char *data);

#endif
