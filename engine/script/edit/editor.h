// What the editing tools share: a scene's text, and a run of it that ties each node to a token.
//
// Lua tells only the line that is running. So the editor runs the scene with each token on a line
// of its own, which builds the same tree. It learns all else by running changed text again.
#ifndef ZEROSET_SCRIPT_EDIT_EDITOR_H
#define ZEROSET_SCRIPT_EDIT_EDITOR_H

#include "engine/base/vector.h"
#include "engine/model/evaluate/reference.h"
#include "engine/script/edit/edit.h"
#include "engine/script/edit/tokens.h"

// A shape's field, ready to be read at a few points. A zeroed one is empty.
typedef struct zs_field_reader {
    zs_steps steps;
    zs_step_value *values;
} zs_field_reader;

typedef struct zs_loaded_file {
    zs_lua_file file;
    const char *name;       // The very pointer that its nodes' sources have.
    ZS_ARRAY(size_t) lines; // The token on each line of the text that was run.
} zs_loaded_file;

typedef struct zs_noted_move {
    const zs_node *node;
    zs_vector offset;
} zs_noted_move;

// A run with one number changed a little.
typedef struct zs_nudge {
    const zs_token *number;
    double amount;
    zs_scene *scene; // NULL if the scene fails either way, as it does for a count.
    zs_field_reader field;
} zs_nudge;

// With this value, the number moves the point so far, and at this rate.
typedef struct zs_solved_pull {
    const zs_token *number;
    zs_vector point;
    double distance;
    double value;
    double rate;
} zs_solved_pull;

struct zs_editor {
    zs_scene_options options;
    zs_progress progress;
    ZS_ARRAY(zs_loaded_file) files; // The scene's own is first.
    zs_tokens tokens;
    zs_scene *scene;
    zs_field_reader field;
    ZS_ARRAY(zs_noted_move) moves;
    ZS_ARRAY(zs_nudge) nudges;
    zs_solved_pull last_pull;
    char *running_text; // Of the file that Lua is compiling.
    const zs_edit *running_edit;
};

// It copies the options and their progress, but nothing else that they point to.
zs_editor *zs_editor_create(const char *path, const zs_scene_options *options, zs_error *error);

// The scene as it would be after the edit.
zs_scene *zs_editor_run(zs_editor *editor, const zs_edit *edit, zs_error *error);

const zs_token *zs_editor_number_of(const zs_editor *editor, const zs_grip *grip, zs_error *error);

// The editor owns the result, which lasts until the next call.
const zs_nudge *zs_editor_nudge(zs_editor *editor, const zs_token *number, zs_error *error);
void zs_editor_drop_nudges(zs_editor *editor);

// Free it even after a failure.
bool zs_field_reader_start(zs_field_reader *reader, const zs_node *shape, zs_error *error);
double zs_field_reader_at(const zs_field_reader *reader, zs_vector point);
void zs_field_reader_free(zs_field_reader *reader);

typedef struct zs_surface_point {
    zs_vector point;
    zs_vector normal;
    double slope; // Of the field.
} zs_surface_point;

// False if no surface is within the spot's reach.
bool zs_editor_find_surface(const zs_editor *editor, const zs_spot *spot, zs_surface_point *found);

static inline const zs_lua_file *zs_file_of(const zs_editor *editor, const zs_token *token) {
    return &editor->files.items[token->file].file;
}

// The chain that made a node. Its `first` is NULL if an operator did.
zs_span zs_editor_chain_of(const zs_editor *editor, const zs_node *node);

// Fails with "file:line: cause".
bool zs_editor_refuse(const zs_editor *editor, const zs_token *token, const char *cause,
                      zs_error *error);

#endif
