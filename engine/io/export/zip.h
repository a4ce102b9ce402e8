// A ZIP archive written front to back. Packaged ZIP libraries seek, and compress on one thread.
#ifndef ZEROSET_IO_EXPORT_ZIP_H
#define ZEROSET_IO_EXPORT_ZIP_H

#include "engine/io/export/sink.h"

enum {
    ZS_ZIP_MAX_ENTRIES = 4
};

typedef struct zs_zip_entry {
    const char *name; // Short, in ASCII, and outliving the archive.
    uint64_t offset;
    uint64_t packed_size;
    uint64_t size;
    uint32_t crc;
} zs_zip_entry;

typedef struct zs_zip {
    zs_sink *sink;
    bool large; // Uses ZIP64, which sizes of 4 GiB need and some readers lack.
    zs_zip_entry entries[ZS_ZIP_MAX_ENTRIES];
    int count;
} zs_zip;

// What is written to the sink between these two is the entry's content.
bool zs_zip_begin_entry(zs_zip *zip, const char *name, zs_error *error);
bool zs_zip_end_entry(zs_zip *zip, zs_error *error);

bool zs_zip_finish(zs_zip *zip, zs_error *error);

#endif
