// Meshes a solid in slabs that fit in memory, and hands them over as pieces without seams. While
// one piece is being used, the next is made on another thread. A remeshed part is one piece.
#ifndef ZEROSET_LIBRARY_STREAM_H
#define ZEROSET_LIBRARY_STREAM_H

#include "engine/io/export/export.h"
#include "library/task.h"

typedef struct zs_stream zs_stream;

typedef struct zs_stream_options {
    bool by_parts; // Otherwise its one part is the union of the scene's.
    bool normals;
    bool colors;
    bool finds_crossings; // In a sharp mesh.
} zs_stream_options;

// The first reading of each part adds its counts to the task's outcome.
zs_stream *zs_stream_open(zs_task *task, const zs_stream_options *options, zs_error *error);
void zs_stream_close(zs_stream *stream);

// As zs_piece_source.read_part.
bool zs_stream_read(void *self, size_t part, zs_piece_visitor *visit, void *context,
                    zs_error *error);

// The time that readers have spent waiting for pieces.
double zs_stream_waited_ms(const zs_stream *stream);

#endif
