// Writes meshes to files, from memory or piece by piece. The bytes do not depend on the number of
// threads or on the locale.
#ifndef ZEROSET_IO_EXPORT_EXPORT_H
#define ZEROSET_IO_EXPORT_EXPORT_H

#include "engine/base/progress.h"
#include "engine/geometry/mesh/mesh.h"

// A share of one part's triangles, with all the vertices that they use. It owns nothing.
typedef struct zs_piece {
    zs_mesh mesh;
    // The same triangles with normals, and with a vertex for each side of a crease. Needed only by
    // formats that keep normals. May be a copy of `mesh`.
    zs_mesh shaded;
    // Each vertex's number within the part, or NULL if that is its index. Vertices that no earlier
    // piece had are numbered onward from `first_new`, in order.
    const uint32_t *numbers;
    uint64_t first_new;
    size_t new_count;
    double fraction; // About how much of the part is done after this piece.
} zs_piece;

typedef bool zs_piece_visitor(void *context, const zs_piece *piece, zs_error *error);

// Named meshes that need not fit in memory. Most formats state their counts first, and a pipe
// cannot be rewound, so a part is read up to three times and must give the same pieces each time.
typedef struct zs_piece_source {
    const char *const *part_names;
    size_t part_count;
    bool (*read_part)(void *self, size_t part, zs_piece_visitor *visit, void *context,
                      zs_error *error);
    void *self;
} zs_piece_source;

typedef struct zs_format {
    const char *name; // Also its extension.
    bool keeps_parts; // Otherwise it takes one part.
    bool keeps_normals;
    bool keeps_colors;
} zs_format;

// The format called `name`, or if that is NULL, the one that the path ends in. Any case will do.
const zs_format *zs_format_find(const char *name, const char *path, zs_error *error);

typedef struct zs_export_job {
    const zs_format *format;
    const char *path; // "-" is standard output.
    int threads;
    const zs_progress *progress;
    uint64_t expected_triangles; // If known, a hopeless file is refused before any are counted.
} zs_export_job;

// A mesh that is empty, or too large for the format or the disk, is refused before anything is
// written. Any failure leaves the file at the path as it was.
bool zs_export_pieces(const zs_piece_source *source, const zs_export_job *job, zs_error *error);

// The piece that is all of `mesh`.
zs_piece zs_piece_whole(const zs_mesh *mesh);

#endif
