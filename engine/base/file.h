// Whole-file reads, and writes that either complete or leave the old file as it was.
#ifndef ZEROSET_BASE_FILE_H
#define ZEROSET_BASE_FILE_H

#include <limits.h>

#include "engine/base/error.h"

// In either case. `extension` begins with its dot.
bool zs_path_has_extension(const char *path, const char *extension);

bool zs_path_join(char path[PATH_MAX], const char *folder, const char *name, zs_error *error);

// Returns the file's bytes followed by a NUL; the caller frees them. A file of more than `limit`
// bytes is refused. `size` may be NULL.
char *zs_file_read(const char *path, size_t limit, size_t *size, zs_error *error);

// Replaces the file at `path` in one step.
bool zs_file_write(const char *path, const void *bytes, size_t size, zs_error *error);

// Creates a folder and any that are missing above it.
bool zs_folder_create(const char *path, zs_error *error);

// Refuses a file that would not fit, before time is spent on it. True also for a pipe or device,
// and when the free space cannot be learned.
bool zs_disk_has_room(const char *path, double bytes, zs_error *error);

// A file being written under a temporary name. Ended by exactly one of commit and discard.
typedef struct zs_output zs_output;

// Whether bytes go straight to `path`: to "-", which is standard output, a device or a named pipe.
bool zs_output_is_direct(const char *path);

// Fails where zs_output_open plainly would, but touches nothing.
bool zs_output_check(const char *path, zs_error *error);

zs_output *zs_output_open(const char *path, zs_error *error);
bool zs_output_write(zs_output *output, const void *bytes, size_t size, zs_error *error);

// Gives the file its real name. Frees `output` even when it fails.
bool zs_output_commit(zs_output *output, zs_error *error);

// Removes the temporary file and frees `output`, which may be NULL.
void zs_output_discard(zs_output *output);

#endif
