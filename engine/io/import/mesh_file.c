#include "engine/io/import/mesh_file.h"

#include <stdlib.h>

#include "engine/base/file.h"
#include "engine/io/import/reader.h"

static const struct {
    const char *extension;
    bool (*read)(zs_mesh_reader *reader, const char *bytes, size_t size);
} FORMATS[] = {{".obj", zs_read_obj}, {".ply", zs_read_ply}, {".stl", zs_read_stl}};

static bool read_by_extension(zs_mesh_reader *reader, const char *bytes, size_t size) {
    for (size_t i = 0; i < ZS_COUNT_OF(FORMATS); i++) {
        if (zs_path_has_extension(reader->name, FORMATS[i].extension)) {
            return size > 0 ? FORMATS[i].read(reader, bytes, size)
                            : zs_reader_fail(reader, "the file is empty");
        }
    }
    return zs_reader_fail(reader, "the name must end in .stl, .obj or .ply");
}

bool zs_mesh_file_read(const char *bytes, size_t size, const char *name, zs_soup *soup,
                       zs_defects *defects, zs_error *error) {
    zs_mesh_reader reader = {.name = name, .soup = soup, .error = error};
    bool ok = read_by_extension(&reader, bytes, size);
    free(reader.face.items);
    reader.line = 0;
    *defects = (zs_defects){.unread_bytes = reader.unread_bytes};
    if (ok && soup->corners.count == 0) {
        return zs_reader_fail(&reader, "the file holds no faces");
    }
    ok = ok && zs_soup_repair(soup, defects, error);
    if (ok && defects->is_flat) {
        const char *advice =
            defects->overshared_edges > 0 ? "; if each is there twice, export them one-sided" : "";
        return zs_reader_fail(&reader, "the faces enclose no volume%s", advice);
    }
    return ok;
}
