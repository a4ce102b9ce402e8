#include "library/stream.h"

#include <stdlib.h>

#include "library/ahead.h"
#include "library/remeshing.h"
#include "library/slabs.h"

typedef struct part_record {
    zs_slab_plan plan;
    bool counted;
    bool overflowed; // Its pieces are too large to keep, and are made for each reading.
    ZS_ARRAY(zs_piece) kept;
} part_record;

struct zs_stream {
    zs_task *task;
    zs_stream_options options;
    size_t room; // The bytes of pieces that may still be kept.
    double waited_ms;
    size_t part_count;
    part_record parts[];
};

// One piece in the making.
typedef struct order {
    zs_slabs *slabs;
    zs_piece piece;
    zs_error error;
} order;

zs_stream *zs_stream_open(zs_task *task, const zs_stream_options *options, zs_error *error) {
    size_t part_count = options->by_parts ? task->solid->scene->part_count : 1;
    zs_stream *stream = calloc(1, sizeof *stream + part_count * sizeof *stream->parts);
    if (!stream) {
        zs_fail_memory(error);
        return NULL;
    }
    *stream = (zs_stream){task, *options, .room = task->memory / ZS_MEMORY_SHARES,
                          .part_count = part_count};
    return stream;
}

static size_t bytes_of(const zs_piece *piece) {
    const zs_mesh *mesh = &piece->mesh;
    size_t per_vertex =
        12 + (mesh->normals ? 12 : 0) + (mesh->colors ? 4 : 0) + (piece->numbers ? 4 : 0);
    size_t bytes = mesh->vertex_count * per_vertex + mesh->triangle_count * 12;
    return piece->shaded.positions == mesh->positions ? bytes : 2 * bytes;
}

static void forget_pieces(zs_stream *stream, part_record *record) {
    for (size_t i = 0; i < record->kept.count; i++) {
        stream->room += bytes_of(&record->kept.items[i]);
        zs_piece_free(&record->kept.items[i]);
    }
    record->kept.count = 0;
}

void zs_stream_close(zs_stream *stream) {
    for (size_t part = 0; stream && part < stream->part_count; part++) {
        forget_pieces(stream, &stream->parts[part]);
        free(stream->parts[part].kept.items);
        free(stream->parts[part].plan.items);
    }
    free(stream);
}

double zs_stream_waited_ms(const zs_stream *stream) {
    return stream->waited_ms;
}

// Takes over a piece that has been used.
static void keep_or_free(zs_stream *stream, part_record *record, zs_piece *piece) {
    record->overflowed = record->overflowed || bytes_of(piece) > stream->room ||
                         !zs_array_push(&record->kept, *piece);
    if (record->overflowed) {
        forget_pieces(stream, record);
        zs_piece_free(piece);
    } else {
        stream->room -= bytes_of(piece);
    }
}

static bool make_piece(void *context) {
    order *next = context;
    return zs_slabs_next(next->slabs, &next->piece, &next->error);
}

static bool use_piece(zs_stream *stream, part_record *record, zs_piece *piece,
                      zs_piece_visitor *visit, void *context, zs_error *error) {
    bool used = piece->mesh.triangle_count + piece->new_count == 0 || visit(context, piece, error);
    keep_or_free(stream, record, piece);
    return used;
}

static bool read_afresh(zs_stream *stream, part_record *record, zs_slabs *slabs,
                        zs_piece_visitor *visit, void *context, zs_error *error) {
    zs_ahead *ahead = slabs->ahead;
    order next = {.slabs = slabs};
    double start = zs_milliseconds();
    bool made = make_piece(&next);
    bool used = true;
    for (bool more = true; made && used && more;) {
        stream->waited_ms += zs_milliseconds() - start;
        zs_piece piece = next.piece;
        next.piece = (zs_piece){0};
        more = piece.fraction < 1;
        if (more) {
            zs_ahead_start(ahead, make_piece, &next);
        }
        used = use_piece(stream, record, &piece, visit, context, error);
        start = zs_milliseconds();
        made = !more || zs_ahead_finish(ahead, !used);
    }
    zs_piece_free(&next.piece);
    if (used && !made) {
        zs_error_set(error, next.error.status, "%s", next.error.message);
    }
    return used && made;
}

static void add_to_outcome(zs_stream *stream, size_t part, const zs_slabs *slabs) {
    zs_task *task = stream->task;
    task->outcome.crumbs += slabs->crumbs + zs_finisher_small_components(slabs->finisher);
    task->outcome.vertices += slabs->vertices;
    task->outcome.triangles += slabs->triangles;
    task->outcome.pieces += slabs->plan->count;
    if (slabs->triangles == 0 && stream->part_count > 1) {
        zs_task_warn_of_empty_part(task, part);
    }
}

// Its piece is small and dear to make, so it is kept whatever the room.
static bool keep_remeshed(zs_stream *stream, size_t part, part_record *record, zs_error *error) {
    zs_task *task = stream->task;
    uint64_t earlier_triangles = task->outcome.triangles;
    double start = zs_milliseconds();
    zs_piece piece = {0};
    bool done = zs_task_remesh(task, part, stream->options.normals, error) &&
                (task->outcome.triangles == earlier_triangles ||
                 zs_task_take_piece(task, part, &piece, error));
    double taken = zs_milliseconds();
    if (done && stream->options.colors && piece.mesh.triangle_count > 0) {
        done = zs_task_paint_piece(task, zs_solid_shape(task->solid, part), &piece, error);
    }
    task->outcome.finish_ms += zs_milliseconds() - taken;
    stream->waited_ms += zs_milliseconds() - start;
    record->counted = done && (zs_array_push(&record->kept, piece) || zs_fail_memory(error));
    if (!record->counted) {
        zs_piece_free(&piece);
    }
    return record->counted;
}

bool zs_stream_read(void *self, size_t part, zs_piece_visitor *visit, void *context,
                    zs_error *error) {
    zs_stream *stream = self;
    part_record *record = &stream->parts[part];
    part = stream->options.by_parts ? part : ZS_ALL_PARTS;
    if (!record->counted && zs_task_remeshes(stream->task) &&
        !keep_remeshed(stream, part, record, error)) {
        return false;
    }
    if (record->counted && !record->overflowed) {
        bool used = true;
        for (size_t i = 0; used && i < record->kept.count; i++) {
            const zs_piece *piece = &record->kept.items[i];
            used =
                piece->mesh.triangle_count + piece->new_count == 0 || visit(context, piece, error);
        }
        return used;
    }
    zs_solid *solid = stream->task->solid;
    zs_ahead ahead;
    zs_ahead_init(&ahead, &stream->task->progress);
    zs_slabs slabs = {
        .task = stream->task,
        .field = zs_solid_part(solid, part, error),
        .normals = stream->options.normals,
        .colored = stream->options.colors ? zs_solid_shape(solid, part) : NULL,
        .finds_crossings = stream->options.finds_crossings && !record->counted,
        .plan = &record->plan,
        .ahead = &ahead,
    };
    bool done = slabs.field && zs_slabs_begin(&slabs, error) &&
                read_afresh(stream, record, &slabs, visit, context, error);
    if (done && !record->counted) {
        add_to_outcome(stream, part, &slabs);
        record->counted = true;
    }
    zs_slabs_free(&slabs);
    return done;
}
