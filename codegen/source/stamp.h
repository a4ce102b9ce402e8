// The stamp of a kernel folder: lines of its field.cuh that say what it was saved from. Saved
// folders hold these hashes, so a change to how any is computed is a new format.
#ifndef ZEROSET_SOURCE_STAMP_H
#define ZEROSET_SOURCE_STAMP_H

#include "codegen/schedule/program.h"
#include "engine/base/text.h"

#define ZS_FIELD_FILE "field.cuh"
#define ZS_ARGUMENTS_FILE "arguments.txt"

enum {
    ZS_FOLDER_FORMAT = 2, // Format 1 has no stamp: see unstamped.h.
    // Arguments have names, by which a change of their layout is seen. The numbers in a node's
    // table have none, so whoever lays out any table differently raises this.
    ZS_TABLE_LAYOUT = 1,
};

// Whether a mesh has a sign that its own triangles do not give. Code that was saved without such a
// mesh may be too old to read that.
bool zs_has_foreign_signs(const zs_program *program);

typedef struct zs_stamp {
    uint64_t tree;   // Of the operations and their children, however they are lowered.
    uint64_t layout; // Of which number stands where among the arguments.
    uint64_t code;   // Of the saved text, as zs_source_code gives it.
} zs_stamp;

// The source without its white space, its comments, its stamp, and the lines that only hold the
// saved files together. The caller frees it.
char *zs_source_code(const char *source, zs_error *error);

// A hash of the operation's name and those of its arguments, in order. 0 if it has no arguments.
uint64_t zs_operation_layout(zs_op op);

// The same for the MOVE or PLACE whose arguments come before the statement's own. 0 if none does.
uint64_t zs_placement_layout(const zs_statement *statement);

// The stamp of this program, if it were saved as this source.
bool zs_stamp_create(const zs_program *program, const char *source, zs_stamp *stamp,
                     zs_error *error);

void zs_stamp_print(const zs_stamp *stamp, zs_text *text);

bool zs_has_stamp(const char *source);

// Fails if a line is lost or the format is unknown. `folder` is for the message.
bool zs_stamp_read(const char *source, const char *folder, zs_stamp *stamp, zs_error *error);

// Reads the number after `mark`, which begins a #define. Fails if the source has no such line.
bool zs_read_mark(const char *source, const char *mark, const char *folder, uint64_t *number,
                  zs_error *error);

#endif
