// Editing a scene's Lua text by pointing at its shape. zs_editor_open is in zeroset.h. The layout
// of the structs here never changes.
//
// An *editor* knows which text made which surface. Each of its tools returns an *edit*: a list of
// changes to that text, which touches no file until it is applied. The caller destroys it.
#ifndef ZEROSET_EDIT_H
#define ZEROSET_EDIT_H

#include "zeroset/types.h"

// ---- Edits

// It does not depend on its editor, and belongs to one thread at a time.
typedef struct zs_edit zs_edit;

typedef struct zs_change {
    const char *file;
    int line;
    const char *old_text; // In UTF-8, with "\n" between lines, whatever the file has.
    const char *new_text;
} zs_change;

ZS_API void zs_edit_destroy(zs_edit *edit);

// Each is NULL past the last, and otherwise lives as long as the edit.
ZS_API const zs_change *zs_edit_change(const zs_edit *edit, size_t index);
// A `param` that gets a new default. A setting for it would hide the edit.
ZS_API const char *zs_edit_parameter(const zs_edit *edit, size_t index);

// For zs_editor_find: where the new text makes the shape that was added or changed, or 0.
ZS_API uint64_t zs_edit_mark(const zs_edit *edit);

// Changes only those characters, in each file's own encoding and line endings. A file is replaced
// by a rename, unless that would lose a hard link or its owner. Writes nothing, and fails, if one
// is read-only or no longer has the text that the edit was made for.
ZS_API bool zs_edit_apply(zs_edit *edit, zs_error *error);

// Puts back the bytes from before zs_edit_apply, with the same care.
ZS_API bool zs_edit_revert(zs_edit *edit, zs_error *error);

typedef enum zs_primitive {
    ZS_PRIMITIVE_BOX,
    ZS_PRIMITIVE_CYLINDER,
    ZS_PRIMITIVE_SPHERE,
} zs_primitive;

// Begins a scene in a .lua file that is missing, or holds only comments. Fails on any other.
ZS_API zs_edit *zs_edit_start(const char *path, zs_primitive primitive, zs_error *error);

// ---- Editors

// It belongs to one thread at a time. Its paths are those of a model loaded with the same options.
typedef struct zs_editor zs_editor;

ZS_API void zs_editor_close(zs_editor *editor);

// Makes the settings the defaults of their `param` calls. Fails if such a default is computed.
ZS_API zs_edit *zs_editor_save_settings(zs_editor *editor, zs_error *error);

// A place on the surface, as a picture gives it.
typedef struct zs_spot {
    double point[3];
    double reach; // How far from it the surface may lie.
} zs_spot;

// A number in the text, held by a point of the surface that it moves.
typedef struct zs_grip {
    bool found;    // If not, the rest is zero.
    uint32_t rank; // How many more local numbers move the point too.
    uint32_t number;
    char name[64];    // Such as "wall" or "cylinder radius".
    const char *file; // It lives as long as the editor.
    int line;
    double value;
    double point[3];
    double normal[3];
    double rate;  // How far outward the point moves as the number grows by 1.
    double slope; // Of the field there.
} zs_grip;

// Finds the number of that rank, or else of rank 0. It runs the scene at most twice for each number
// that it tries, and keeps those runs.
ZS_API bool zs_editor_grip(zs_editor *editor, const zs_spot *spot, uint32_t rank, zs_grip *grip,
                           zs_error *error);

// Makes one of those runs ahead of need. False, with `error` untouched, once none is left.
ZS_API bool zs_editor_prepare(zs_editor *editor, zs_error *error);

// Sets the number so that the grip's point moves `distance` along its normal. `value` gets a round
// number, within about `precision` millimetres of that, at which the scene runs.
ZS_API zs_edit *zs_editor_pull(zs_editor *editor, const zs_grip *grip, double distance,
                               double precision, double *value, zs_error *error);

ZS_API zs_edit *zs_editor_set(zs_editor *editor, const zs_grip *grip, double value,
                              zs_error *error);

// The tools below act on the *shape* at a path: the call that made that node, with the methods
// that follow it, such as `cylinder(3, 20):move(10, 0, 0)`.

// Both replace `path`, whose items are freed with zs_free. The
// second keeps a path that leads to the marked shape already, and fails if that is not in the tree.
ZS_API bool zs_editor_pick(zs_editor *editor, const zs_spot *spot, zs_tree_path *path,
                           zs_error *error);
ZS_API bool zs_editor_find(zs_editor *editor, uint64_t mark, zs_tree_path *path, zs_error *error);

typedef enum zs_handle_kind {
    ZS_HANDLE_MOVE,  // Its amount is in millimetres,
    ZS_HANDLE_TURN,  // in degrees,
    ZS_HANDLE_SIZE,  // in millimetres,
    ZS_HANDLE_SCALE, // or a share of the present size.
} zs_handle_kind;

typedef struct zs_handle {
    zs_handle_kind kind;
    int axis;
    double point[3];
    // How the point moves for an amount of 1; or the axis of a counter-clockwise turn about it.
    double direction[3];
    double value; // What the amount is added to: the size, 1 for a scale, and otherwise 0.
} zs_handle;

#define ZS_MOST_HANDLES 12

// Returns how many it wrote, or 0 on failure.
ZS_API size_t zs_editor_handles(zs_editor *editor, const zs_tree_path *path,
                                zs_handle handles[ZS_MOST_HANDLES], zs_error *error);

// Changes the numbers that are there, or adds a `:move`, a `:rotate` or a `:scale`.
ZS_API zs_edit *zs_editor_drag(zs_editor *editor, const zs_tree_path *path, size_t index,
                               double amount, zs_error *error);

// Both add a copy: beside the shape, or mirrored along an axis from 0 to 2.
ZS_API zs_edit *zs_editor_duplicate(zs_editor *editor, const zs_tree_path *path, zs_error *error);
ZS_API zs_edit *zs_editor_mirror(zs_editor *editor, const zs_tree_path *path, int axis,
                                 zs_error *error);

// `color` is 0xRRGGBB.
ZS_API zs_edit *zs_editor_color(zs_editor *editor, const zs_tree_path *path, uint32_t color,
                                zs_error *error);

// Takes the shape out of its booleans. Fails if the text uses it in any other way.
ZS_API zs_edit *zs_editor_delete(zs_editor *editor, const zs_tree_path *path, zs_error *error);

typedef enum zs_seam {
    ZS_SEAM_SHARP,
    ZS_SEAM_FILLET,
    ZS_SEAM_BLEND,
} zs_seam;

typedef struct zs_addition {
    zs_primitive primitive;
    bool cuts; // Through the wall at the spot. Otherwise it stands on the surface.
    zs_seam seam;
    double size; // About how wide it is.
} zs_addition;

// Adds a primitive, square to the surface, to the part that has the spot.
ZS_API zs_edit *zs_editor_add(zs_editor *editor, const zs_spot *spot, const zs_addition *addition,
                              zs_error *error);

#endif
