#include "engine/io/export/zip.h"

#include "engine/io/export/writer.h"

enum {
    LOCAL_HEADER = 0x04034b50,
    DATA_DESCRIPTOR = 0x08074b50,
    CENTRAL_HEADER = 0x02014b50,
    END_OF_DIRECTORY = 0x06054b50,
    END_OF_DIRECTORY_64 = 0x06064b50,
    LOCATOR_64 = 0x07064b50,
    EXTRA_FIELD_64 = 1,

    VERSION_DEFLATE = 20,
    VERSION_64 = 45,
    SIZES_FOLLOW_DATA = 1 << 3,
    METHOD_DEFLATE = 8,
    FIRST_OF_JANUARY_1980 = 1 << 5 | 1, // A fixed date keeps the bytes the same on every run.
    RECORD_ROOM = 256,
};

static bool write_record(zs_zip *zip, const char *record, const char *end, zs_error *error) {
    return zs_sink_bytes(zip->sink, record, (size_t)(end - record), error);
}

static uint16_t version_needed(const zs_zip *zip) {
    return zip->large ? VERSION_64 : VERSION_DEFLATE;
}

// All ones send a reader to the 64-bit form of the number.
static char *put_small(char *out, const zs_zip *zip, uint64_t number) {
    return zs_put_32(out, zip->large ? UINT32_MAX : (uint32_t)number);
}

// The fields that the local and the central header share.
static char *put_description(char *out, const zs_zip *zip, const zs_zip_entry *entry,
                             uint16_t extra_size) {
    out = zs_put_16(out, version_needed(zip));
    out = zs_put_16(out, SIZES_FOLLOW_DATA);
    out = zs_put_16(out, METHOD_DEFLATE);
    out = zs_put_16(out, 0); // The time of day.
    out = zs_put_16(out, FIRST_OF_JANUARY_1980);
    out = zs_put_32(out, entry->crc);
    out = put_small(out, zip, entry->packed_size);
    out = put_small(out, zip, entry->size);
    out = zs_put_16(out, (uint16_t)strlen(entry->name));
    return zs_put_16(out, zip->large ? extra_size : 0);
}

static char *put_extra(char *out, const zs_zip *zip, const uint64_t *numbers, size_t size) {
    if (!zip->large) {
        return out;
    }
    return zs_put_bytes(zs_put_16(zs_put_16(out, EXTRA_FIELD_64), (uint16_t)size), numbers, size);
}

bool zs_zip_begin_entry(zs_zip *zip, const char *name, zs_error *error) {
    zs_sink *sink = zip->sink;
    zs_zip_entry *entry = &zip->entries[zip->count];
    *entry = (zs_zip_entry){.name = name, .offset = sink->written};
    const uint64_t sizes[2] = {0, 0};
    char record[RECORD_ROOM];
    char *end = put_description(zs_put_32(record, LOCAL_HEADER), zip, entry, 4 + sizeof sizes);
    end = put_extra(zs_put_string(end, name), zip, sizes, sizeof sizes);
    bool done = write_record(zip, record, end, error);
    // Until the entry ends, its sizes hold where it began.
    entry->packed_size = sink->written;
    entry->size = sink->formatted;
    sink->deflates = true;
    sink->crc = 0;
    return done;
}

bool zs_zip_end_entry(zs_zip *zip, zs_error *error) {
    static const char last_block[] = {3, 0}; // Empty, and marked as the stream's last.
    zs_sink *sink = zip->sink;
    zs_zip_entry *entry = &zip->entries[zip->count++];
    sink->deflates = false;
    entry->crc = sink->crc;
    entry->size = sink->formatted - entry->size;
    entry->packed_size = sink->written + sizeof last_block - entry->packed_size;

    char record[RECORD_ROOM];
    char *end = zs_put_bytes(record, last_block, sizeof last_block);
    end = zs_put_32(zs_put_32(end, DATA_DESCRIPTOR), entry->crc);
    size_t width = zip->large ? sizeof(uint64_t) : sizeof(uint32_t);
    end = zs_put_bytes(zs_put_bytes(end, &entry->packed_size, width), &entry->size, width);
    return write_record(zip, record, end, error);
}

static bool write_central_header(zs_zip *zip, const zs_zip_entry *entry, zs_error *error) {
    static const char no_comment_disk_or_attributes[10] = {0};
    const uint64_t numbers[3] = {entry->size, entry->packed_size, entry->offset};
    char record[RECORD_ROOM];
    char *end = zs_put_16(zs_put_32(record, CENTRAL_HEADER), version_needed(zip));
    end = put_description(end, zip, entry, 4 + sizeof numbers);
    end = zs_put_bytes(end, no_comment_disk_or_attributes, sizeof no_comment_disk_or_attributes);
    end = zs_put_string(put_small(end, zip, entry->offset), entry->name);
    return write_record(zip, record, put_extra(end, zip, numbers, sizeof numbers), error);
}

static char *put_end_64(char *out, const zs_zip *zip, uint64_t start, uint64_t size) {
    out = zs_put_64(zs_put_32(out, END_OF_DIRECTORY_64), 44); // The length of the rest.
    out = zs_put_16(zs_put_16(out, VERSION_64), VERSION_64);
    out = zs_put_64(out, 0); // Two disk numbers.
    out = zs_put_64(zs_put_64(out, (uint64_t)zip->count), (uint64_t)zip->count);
    out = zs_put_64(zs_put_64(out, size), start);
    out = zs_put_32(zs_put_32(out, LOCATOR_64), 0);
    return zs_put_32(zs_put_64(out, start + size), 1); // One disk in all.
}

bool zs_zip_finish(zs_zip *zip, zs_error *error) {
    uint64_t start = zip->sink->written;
    for (int i = 0; i < zip->count; i++) {
        if (!write_central_header(zip, &zip->entries[i], error)) {
            return false;
        }
    }
    uint64_t size = zip->sink->written - start;
    char record[RECORD_ROOM];
    char *end = zip->large ? put_end_64(record, zip, start, size) : record;
    end = zs_put_32(zs_put_32(end, END_OF_DIRECTORY), 0); // Two disk numbers.
    end = zs_put_16(zs_put_16(end, (uint16_t)zip->count), (uint16_t)zip->count);
    end = put_small(zs_put_32(end, (uint32_t)size), zip, start);
    return write_record(zip, record, zs_put_16(end, 0), error); // No comment.
}
