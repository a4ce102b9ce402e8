// Reads back the folder that zs_listing_save wrote, in this version or an earlier one. A folder is
// never run with arguments that are laid out otherwise than its code expects.
#ifndef ZEROSET_CODEGEN_SOURCE_KERNEL_FOLDER_H
#define ZEROSET_CODEGEN_SOURCE_KERNEL_FOLDER_H

#include "codegen/schedule/program.h"

typedef struct zs_kernel_folder {
    // One source, like that of zs_listing_source, which the caller frees. NULL if the code is as
    // it was saved: the program itself then gives the same field.
    char *edited_source;
    bool has_own_arguments; // That source reads the folder's numbers, and not the scene's.
} zs_kernel_folder;

// Fails if the folder was saved from a tree of another structure. If it needs its own arguments,
// they are appended to the program's, whose own stay in place for the colours.
bool zs_kernel_folder_load(zs_program *program, const char *folder, zs_kernel_folder *loaded,
                           zs_error *error);

#endif
