// Makes text as editors really save it read like clean UTF-8.
#ifndef ZEROSET_BASE_TEXT_FILE_H
#define ZEROSET_BASE_TEXT_FILE_H

#include <stddef.h>

#include "engine/base/error.h"

// Returns the bytes as a string without a byte-order mark, with UTF-16 turned into UTF-8 and every
// line ended by "\n"; the caller frees it. Fails on binary data. `name` is for messages.
char *zs_text_decode(const char *bytes, size_t size, const char *name, zs_error *error);

// Reads and decodes a file of at most `limit` bytes.
char *zs_text_file_read(const char *path, size_t limit, zs_error *error);

// The way back: returns the bytes with `length` bytes of their decoded text, from `offset` on,
// replaced by `text`. That gets the file's encoding and the line ending of the place, and all other
// bytes stay. The caller frees the result, which has `*size` bytes and then a NUL.
char *zs_text_splice(const char *bytes, size_t *size, size_t offset, size_t length,
                     const char *text, zs_error *error);

#endif
