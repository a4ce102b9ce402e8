#include "export/sink.h"

#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <zlib.h>

#include "zeroset/parallel.h"

enum {
    CHUNK_BYTES = 1 << 19, // Small enough to be still in the cache when it is written.
    DEFLATE_MEMORY_LEVEL = 8,
};

// A run of records, ready to be written.
typedef struct chunk {
    const char *bytes;
    size_t size;
    size_t plain_size;
    uint32_t crc;
} chunk;

typedef struct batch {
    zs_sink *sink;
    zs_record_formatter *format;
    const void *context;
    size_t count;
    size_t per_chunk;
    size_t chunk_room;
    char *buffers[ZS_MAX_THREADS];

    pthread_mutex_t lock; // Guards the sink and all that follows.
    pthread_cond_t turn_changed;
    size_t turn;
    bool failed;
    zs_error *error;
} batch;

static size_t deflated_room(size_t size) {
    return size + size / 8 + 1024;
}

// A chunk that is flushed to a byte boundary can follow any other in one stream.
static bool deflate_chunk(chunk *ready, char *out) {
    z_stream stream = {0};
    if (deflateInit2(&stream, Z_BEST_SPEED, Z_DEFLATED, -MAX_WBITS, DEFLATE_MEMORY_LEVEL,
                     Z_DEFAULT_STRATEGY) != Z_OK) {
        return false;
    }
    stream.next_in = (Bytef *)ready->bytes;
    stream.avail_in = (uInt)ready->size;
    stream.next_out = (Bytef *)out;
    stream.avail_out = (uInt)deflated_room(ready->size);
    bool whole = deflate(&stream, Z_SYNC_FLUSH) == Z_OK && stream.avail_out > 0;
    ready->crc = (uint32_t)crc32_z(0, (const Bytef *)ready->bytes, ready->size);
    ready->bytes = out;
    ready->size = stream.total_out;
    deflateEnd(&stream);
    return whole;
}

static bool prepare_chunk(batch *work, size_t step, int worker, chunk *ready) {
    bool deflates = work->sink->deflates;
    if (!work->buffers[worker]) {
        size_t room = work->chunk_room;
        work->buffers[worker] = malloc(room + (deflates ? deflated_room(room) : 0));
    }
    char *buffer = work->buffers[worker];
    if (!buffer) {
        return false;
    }
    size_t first = step * work->per_chunk;
    size_t end = work->count - first > work->per_chunk ? first + work->per_chunk : work->count;
    size_t size = (size_t)(work->format(work->context, first, end, buffer) - buffer);
    *ready = (chunk){.bytes = buffer, .size = size, .plain_size = size};
    return !deflates || deflate_chunk(ready, buffer + work->chunk_room);
}

static bool write_chunk(zs_sink *sink, const chunk *ready, zs_error *error) {
    if (sink->deflates) {
        sink->crc = (uint32_t)crc32_combine(sink->crc, ready->crc, (z_off_t)ready->plain_size);
    }
    sink->formatted += ready->plain_size;
    sink->written += ready->size;
    return zs_output_write(sink->output, ready->bytes, ready->size, error);
}

static bool report(const zs_sink *sink, zs_error *error) {
    double fraction = (double)sink->formatted / sink->expected_bytes;
    return zs_progress_report(sink->progress, "writing", fraction < 1 ? fraction : 1, error);
}

// Steps begin in order, so the chunk whose turn it is always has a thread.
static bool run_step(void *context, size_t step, int worker) {
    batch *work = context;
    chunk ready;
    bool prepared = prepare_chunk(work, step, worker, &ready);

    pthread_mutex_lock(&work->lock);
    while (work->turn != step) {
        pthread_cond_wait(&work->turn_changed, &work->lock);
    }
    bool done = !work->failed && (prepared || zs_fail_memory(work->error)) &&
                write_chunk(work->sink, &ready, work->error) &&
                (worker != 0 || report(work->sink, work->error));
    work->failed = !done;
    work->turn++;
    pthread_cond_broadcast(&work->turn_changed);
    pthread_mutex_unlock(&work->lock);
    return done;
}

bool zs_sink_records(zs_sink *sink, size_t count, size_t record_size, zs_record_formatter *format,
                     const void *context, zs_error *error) {
    size_t per_chunk = CHUNK_BYTES / record_size;
    batch work = {
        .sink = sink,
        .format = format,
        .context = context,
        .count = count,
        .per_chunk = per_chunk,
        .chunk_room = (count < per_chunk ? count : per_chunk) * record_size,
        .lock = PTHREAD_MUTEX_INITIALIZER,
        .turn_changed = PTHREAD_COND_INITIALIZER,
        .error = error,
    };
    size_t chunk_count = (count + per_chunk - 1) / per_chunk;
    bool done = zs_parallel_for(sink->threads, chunk_count, run_step, &work);
    for (int worker = 0; worker < ZS_MAX_THREADS; worker++) {
        free(work.buffers[worker]);
    }
    pthread_cond_destroy(&work.turn_changed);
    pthread_mutex_destroy(&work.lock);
    return done;
}

static char *copy_bytes(const void *bytes, size_t first, size_t end, char *out) {
    return mempcpy(out, (const char *)bytes + first, end - first);
}

bool zs_sink_bytes(zs_sink *sink, const void *bytes, size_t size, zs_error *error) {
    return zs_sink_records(sink, size, 1, copy_bytes, bytes, error);
}

bool zs_sink_string(zs_sink *sink, const char *string, zs_error *error) {
    return zs_sink_bytes(sink, string, strlen(string), error);
}

bool zs_sink_text(zs_sink *sink, zs_text *text, zs_error *error) {
    bool done = (!text->failed || zs_fail_memory(error)) &&
                zs_sink_bytes(sink, text->bytes, text->length, error);
    zs_text_free(text);
    return done;
}
