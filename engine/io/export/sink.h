// Where a file's bytes go: formatted, and perhaps compressed, on all threads, and written in order.
#ifndef ZEROSET_IO_EXPORT_SINK_H
#define ZEROSET_IO_EXPORT_SINK_H

#include <stdint.h>

#include "engine/base/file.h"
#include "engine/base/progress.h"
#include "engine/base/text.h"

typedef struct zs_sink {
    zs_output *output;
    int threads;
    uint64_t written;

    const zs_progress *progress;
    double expected_bytes; // Before compression.
    uint64_t formatted;

    // While set, what is written continues one raw Deflate stream, and `crc` sums it.
    bool deflates;
    uint32_t crc;
} zs_sink;

// Formats records `first` up to `end`, and returns the end of what it wrote. Runs on any thread.
typedef char *zs_record_formatter(const void *context, size_t first, size_t end, char *out);

// No record takes more than `record_size` bytes.
bool zs_sink_records(zs_sink *sink, size_t count, size_t record_size, zs_record_formatter *format,
                     const void *context, zs_error *error);

bool zs_sink_bytes(zs_sink *sink, const void *bytes, size_t size, zs_error *error);
bool zs_sink_string(zs_sink *sink, const char *string, zs_error *error);

// Writes the text and frees it.
bool zs_sink_text(zs_sink *sink, zs_text *text, zs_error *error);

#endif
