#include "engine/io/export/sink.h"

#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <zlib.h>

#include "engine/base/parallel.h"

enum {
    CHUNK_BYTES = 1 << 19, // Small enough to be still in the cache when it is written.
    SPARE_CHUNKS = 2,      // Beyond one for each thread, so that a thread seldom waits for room.
    DEFLATE_MEMORY_LEVEL = 8,
};

// Room for a run of records.
typedef struct chunk {
    char *buffer;
    pthread_cond_t vacated;
    bool is_ready; // If so, the rest is set.
    const char *bytes;
    size_t size;
    size_t plain_size;
    uint32_t crc;
} chunk;

// The steps take their chunks from a ring.
typedef struct batch {
    zs_sink *sink;
    zs_record_formatter *format;
    const void *context;
    size_t count;
    size_t per_chunk;
    size_t chunk_room;
    size_t ring_size;
    chunk ring[ZS_MAX_THREADS + SPARE_CHUNKS];

    pthread_mutex_t lock; // Guards the sink's counts, each chunk's `is_ready`, and what follows.
    size_t turn;          // The step that is to be written next.
    zs_error failure;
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

static chunk *chunk_of(batch *work, size_t step) {
    return &work->ring[step % work->ring_size];
}

static bool prepare_chunk(batch *work, size_t step) {
    chunk *own = chunk_of(work, step);
    bool deflates = work->sink->deflates;
    if (!own->buffer) {
        size_t room = work->chunk_room;
        own->buffer = malloc(room + (deflates ? deflated_room(room) : 0));
    }
    if (!own->buffer) {
        return false;
    }
    size_t first = step * work->per_chunk;
    size_t end = work->count - first > work->per_chunk ? first + work->per_chunk : work->count;
    own->bytes = own->buffer;
    own->size = (size_t)(work->format(work->context, first, end, own->buffer) - own->buffer);
    own->plain_size = own->size;
    return !deflates || deflate_chunk(own, own->buffer + work->chunk_room);
}

static void count_chunk(zs_sink *sink, const chunk *written) {
    if (sink->deflates) {
        sink->crc = (uint32_t)crc32_combine(sink->crc, written->crc, (z_off_t)written->plain_size);
    }
    sink->formatted += written->plain_size;
    sink->written += written->size;
}

static bool report(const zs_sink *sink, zs_error *error) {
    double fraction = (double)sink->formatted / sink->expected_bytes;
    return zs_progress_report(sink->progress, ZS_STAGE_WRITING, fraction < 1 ? fraction : 1, error);
}

// This and the next three are called with the lock held.
static bool goes_on(const batch *work) {
    return work->failure.status == ZS_OK;
}

static void give_up(batch *work, const zs_error *cause) {
    if (goes_on(work)) {
        work->failure = *cause;
    }
    for (size_t i = 0; i < work->ring_size; i++) {
        pthread_cond_broadcast(&work->ring[i].vacated);
    }
}

// Only the caller's own thread may tell it of progress.
static void report_from(batch *work, int worker) {
    zs_error cause;
    if (worker == 0 && goes_on(work) && !report(work->sink, &cause)) {
        give_up(work, &cause);
    }
}

// Writes for as long as the next chunk is ready, whoever made it. To hand each turn to its maker
// would leave the file idle while that thread wakes.
static void write_ready_chunks(batch *work, int worker) {
    while (goes_on(work) && chunk_of(work, work->turn)->is_ready) {
        chunk *next = chunk_of(work, work->turn);
        zs_error cause;
        pthread_mutex_unlock(&work->lock);
        bool written = zs_output_write(work->sink->output, next->bytes, next->size, &cause);
        pthread_mutex_lock(&work->lock);
        if (!written) {
            give_up(work, &cause);
            return;
        }
        count_chunk(work->sink, next);
        next->is_ready = false;
        work->turn++;
        pthread_cond_broadcast(&next->vacated);
        report_from(work, worker);
    }
}

static bool await_chunk(batch *work, size_t step, int worker) {
    pthread_mutex_lock(&work->lock);
    while (goes_on(work) && step >= work->turn + work->ring_size) {
        pthread_cond_wait(&chunk_of(work, step)->vacated, &work->lock);
    }
    report_from(work, worker);
    bool is_free = goes_on(work);
    pthread_mutex_unlock(&work->lock);
    return is_free;
}

static bool run_step(void *context, size_t step, int worker) {
    batch *work = context;
    if (!await_chunk(work, step, worker)) {
        return false;
    }
    zs_error cause;
    bool prepared = prepare_chunk(work, step) || zs_fail_memory(&cause);
    pthread_mutex_lock(&work->lock);
    chunk_of(work, step)->is_ready = prepared;
    if (!prepared) {
        give_up(work, &cause);
    } else if (step == work->turn) { // The last writer stopped here.
        write_ready_chunks(work, worker);
    }
    bool done = goes_on(work);
    pthread_mutex_unlock(&work->lock);
    return done;
}

bool zs_sink_records(zs_sink *sink, size_t count, size_t record_size, zs_record_formatter *format,
                     const void *context, zs_error *error) {
    size_t per_chunk = CHUNK_BYTES / record_size;
    int threads = zs_thread_count(sink->threads);
    batch work = {
        .sink = sink,
        .format = format,
        .context = context,
        .count = count,
        .per_chunk = per_chunk,
        .chunk_room = (count < per_chunk ? count : per_chunk) * record_size,
        .ring_size = (size_t)threads + SPARE_CHUNKS,
        .lock = PTHREAD_MUTEX_INITIALIZER,
    };
    for (size_t i = 0; i < work.ring_size; i++) {
        pthread_cond_init(&work.ring[i].vacated, NULL);
    }
    bool done = zs_parallel_for(threads, (count + per_chunk - 1) / per_chunk, run_step, &work);
    for (size_t i = 0; i < work.ring_size; i++) {
        free(work.ring[i].buffer);
        pthread_cond_destroy(&work.ring[i].vacated);
    }
    pthread_mutex_destroy(&work.lock);
    if (!done && error) {
        *error = work.failure;
    }
    return done && report(sink, error); // The other threads may have taken every step.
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
