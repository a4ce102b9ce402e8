// Reads STL, OBJ and PLY files as closed meshes.
#ifndef ZEROSET_IO_IMPORT_MESH_FILE_H
#define ZEROSET_IO_IMPORT_MESH_FILE_H

#include "engine/geometry/mesh/repair.h"

// `bytes` is followed by a NUL, and the extension of `name` gives the format. The thread's locale
// must be "C". The caller frees `soup`, which starts empty, even after a failure.
bool zs_mesh_file_read(const char *bytes, size_t size, const char *name, zs_soup *soup,
                       zs_defects *defects, zs_error *error);

#endif
