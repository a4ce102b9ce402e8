#include "engine/script/edit/editor.h"

#include <stdlib.h>
#include <string.h>

#include "engine/base/file.h"
#include "engine/base/text.h"
#include "engine/model/evaluate/tree_path.h"

enum {
    NEWTON_STEPS = 3 // From within a cell of the surface, these reach it to many digits.
};

bool zs_field_reader_start(zs_field_reader *reader, const zs_node *shape, zs_error *error) {
    return zs_steps_create(shape, &reader->steps, error) &&
           ((reader->values = malloc(reader->steps.count * sizeof *reader->values)) ||
            zs_fail_memory(error));
}

double zs_field_reader_at(const zs_field_reader *reader, zs_vector point) {
    return zs_steps_evaluate(&reader->steps, (double[]){point.x, point.y, point.z}, reader->values);
}

void zs_field_reader_free(zs_field_reader *reader) {
    free(reader->steps.items);
    free(reader->values);
    *reader = (zs_field_reader){0};
}

// Lua has compiled a file before it loads the next, so one text is held at a time.
static const char *hold_text(zs_editor *editor, char *text) {
    free(editor->running_text);
    return editor->running_text = text;
}

static const char *spread_tokens(void *user, const char *path, const char *text) {
    zs_editor *editor = user;
    if (!zs_array_push(&editor->files, (zs_loaded_file){.name = basename(path)})) {
        return NULL;
    }
    zs_loaded_file *loaded = &editor->files.items[editor->files.count - 1];
    loaded->file = (zs_lua_file){strdup(path), strdup(text), (uint32_t)editor->files.count - 1};
    size_t first = editor->tokens.count;
    bool fits = loaded->file.path && loaded->file.text &&
                zs_tokens_scan(&editor->tokens, loaded->file.text, loaded->file.index);
    zs_text spread = {0};
    for (size_t i = first; fits && i < editor->tokens.count; i++) {
        const zs_token *token = &editor->tokens.items[i];
        zs_text_append(&spread, token->text, (size_t)token->length);
        zs_text_add(&spread, "\n");
        for (int at = 0; fits && at <= token->length; at++) {
            fits =
                (at < token->length && token->text[at] != '\n') || zs_array_push(&loaded->lines, i);
        }
    }
    spread.failed |= !fits;
    return hold_text(editor, zs_text_finish(&spread, NULL));
}

static bool note_move(void *user, const zs_node *node, const double offset[3]) {
    zs_editor *editor = user;
    return zs_array_push(&editor->moves, (zs_noted_move){node, zs_vector_from(offset)});
}

static bool run_spread(zs_editor *editor, const char *path, zs_error *error) {
    zs_scene_options options = editor->options;
    options.hooks = (zs_scene_hooks){spread_tokens, note_move, editor};
    zs_error cause;
    editor->scene = zs_scene_load(path, &options, &cause);
    if (editor->scene) {
        return (zs_tokens_link_names(&editor->tokens) || zs_fail_memory(error)) &&
               zs_field_reader_start(&editor->field, editor->scene->shape, error);
    }
    if (cause.status == ZS_FAILED) { // Only a plain run names the right line.
        zs_scene_destroy(zs_scene_load(path, &editor->options, &cause));
    }
    zs_error_set(error, cause.status, "%s", cause.message);
    return false;
}

zs_editor *zs_editor_create(const char *path, const zs_scene_options *options, zs_error *error) {
    if (zs_path_has_extension(path, ".vm")) {
        zs_fail(error, "%s is a tape, and only a Lua scene can be edited", path);
        return NULL;
    }
    zs_editor *editor = calloc(1, sizeof *editor);
    if (!editor) {
        zs_fail_memory(error);
        return NULL;
    }
    editor->options = *options;
    editor->options.on_print = NULL;
    editor->options.on_read = NULL;
    editor->progress = options->progress ? *options->progress : (zs_progress){0};
    editor->options.progress = &editor->progress;
    if (!run_spread(editor, path, error)) {
        zs_editor_close(editor);
        return NULL;
    }
    return editor;
}

void zs_editor_drop_nudges(zs_editor *editor) {
    while (editor->nudges.count > 0) {
        zs_nudge *nudge = &editor->nudges.items[--editor->nudges.count];
        zs_field_reader_free(&nudge->field);
        zs_scene_destroy(nudge->scene);
    }
}

void zs_editor_close(zs_editor *editor) {
    if (!editor) {
        return;
    }
    for (size_t i = 0; i < editor->files.count; i++) {
        free(editor->files.items[i].file.path);
        free(editor->files.items[i].file.text);
        free(editor->files.items[i].lines.items);
    }
    zs_editor_drop_nudges(editor);
    zs_field_reader_free(&editor->field);
    zs_scene_destroy(editor->scene);
    free(editor->files.items);
    free(editor->tokens.items);
    free(editor->moves.items);
    free(editor->nudges.items);
    free(editor->running_text);
    free(editor);
}

static const char *edited_text(void *user, const char *path, const char *text) {
    zs_editor *editor = user;
    for (size_t i = 0; i < editor->files.count; i++) {
        const zs_lua_file *file = &editor->files.items[i].file;
        if (strcmp(file->path, path) == 0) {
            return hold_text(editor, zs_edit_new_text(editor->running_edit, file));
        }
    }
    return text;
}

static bool hides_edit(const char *setting, const zs_edit *edit) {
    for (size_t i = 0; i < edit->parameters.count; i++) {
        size_t length = strlen(edit->parameters.items[i]);
        if (strncmp(setting, edit->parameters.items[i], length) == 0 && setting[length] == '=') {
            return true;
        }
    }
    return false;
}

zs_scene *zs_editor_run(zs_editor *editor, const zs_edit *edit, zs_error *error) {
    zs_scene_options options = editor->options;
    const char **settings = malloc((options.setting_count + 1) * sizeof *settings);
    if (!settings) {
        zs_fail_memory(error);
        return NULL;
    }
    options.settings = settings;
    options.setting_count = 0;
    for (size_t i = 0; i < editor->options.setting_count; i++) {
        if (!hides_edit(editor->options.settings[i], edit)) {
            settings[options.setting_count++] = editor->options.settings[i];
        }
    }
    options.hooks = (zs_scene_hooks){.rewrite = edited_text, .user = editor};
    editor->running_edit = edit;
    zs_scene *scene = zs_scene_run("", editor->files.items[0].file.path, &options, error);
    free(settings);
    return scene;
}

zs_span zs_editor_chain_of(const zs_editor *editor, const zs_node *node) {
    size_t line = (size_t)node->source.line;
    for (size_t i = 0; i < editor->files.count; i++) {
        const zs_loaded_file *loaded = &editor->files.items[i];
        if (loaded->name == node->source.file && line >= 1 && line <= loaded->lines.count) {
            return zs_chain_around(&editor->tokens.items[loaded->lines.items[line - 1]]);
        }
    }
    return (zs_span){0};
}

bool zs_editor_refuse(const zs_editor *editor, const zs_token *token, const char *cause,
                      zs_error *error) {
    const zs_lua_file *file = zs_file_of(editor, token);
    return zs_fail(error, "%s:%d: %s", file->path, zs_line_at(file, token->text), cause);
}

bool zs_editor_find_surface(const zs_editor *editor, const zs_spot *spot, zs_surface_point *found) {
    const double step = 1e-4 * spot->reach; // Small beside any detail that the picture shows.
    zs_vector point = zs_vector_from(spot->point);
    double value = zs_field_reader_at(&editor->field, point);
    double gradient[3];
    for (int axis = 0; axis < 3; axis++) {
        zs_vector along = zs_vector_axis(axis);
        double ahead = zs_field_reader_at(&editor->field, zs_vector_along(point, along, step));
        gradient[axis] = (ahead - value) / step;
    }
    found->slope = zs_vector_length(zs_vector_from(gradient));
    found->normal = zs_vector_unit(zs_vector_from(gradient));
    if (!(fabs(value) < spot->reach * found->slope)) {
        return false;
    }
    for (int i = 0; i < NEWTON_STEPS && value != 0; i++) {
        point = zs_vector_along(point, found->normal, -value / found->slope);
        value = i + 1 < NEWTON_STEPS ? zs_field_reader_at(&editor->field, point) : 0;
    }
    found->point = point;
    return true;
}

// The planes and discs that keep a union's fillet off its flush faces are no shapes of the user's.
static bool bounds_a_seam(const zs_node *node) {
    const zs_node *first = node->op == ZS_OP_INTERSECTION ? node->children[0] : NULL;
    return first && (first->op == ZS_OP_FILLET_UNION || first->op == ZS_OP_CHAMFER_UNION) &&
           first->source.file == node->source.file && first->source.line == node->source.line;
}

bool zs_editor_pick(zs_editor *editor, const zs_spot *spot, zs_tree_path *path, zs_error *error) {
    const zs_node *root = editor->scene->shape;
    const zs_node *node = root;
    zs_tree_path picked = {0};
    if (!zs_tree_path_pick(root, &(zs_tree_path){0}, spot->point, &picked, error)) {
        return false;
    }
    for (size_t i = 0; i < picked.count; node = node->children[picked.items[i++]]) {
        if (picked.items[i] > 0 && bounds_a_seam(node)) {
            zs_tree_path within = {picked.items, i + 1};
            within.items[i] = 0;
            bool found = zs_tree_path_pick(root, &within, spot->point, &picked, error);
            free(within.items);
            if (!found) {
                return false;
            }
        }
    }
    free(path->items);
    *path = picked;
    return true;
}

static bool is_marked(const zs_editor *editor, const zs_node *node, uint64_t mark) {
    const zs_token *first = zs_editor_chain_of(editor, node).first;
    return first &&
           mark == zs_mark_at(first->file, (size_t)(first->text - zs_file_of(editor, first)->text));
}

static bool leads_to_mark(const zs_editor *editor, const zs_tree_path *path, uint64_t mark) {
    const zs_node *node = editor->scene->shape;
    if (!zs_tree_path_follow(node, path)) {
        return false;
    }
    for (size_t i = 0; i < path->count && !is_marked(editor, node, mark); i++) {
        node = node->children[path->items[i]];
    }
    return is_marked(editor, node, mark);
}

// How a node was first reached from the root.
typedef struct arrival {
    const zs_node *node;
    uint32_t parent;
    uint32_t child;
    size_t depth;
} arrival;

// A parent's id is above its children's, so one pass downward reaches every shape.
static const arrival *search_for_mark(const zs_editor *editor, uint64_t mark, arrival *arrivals) {
    const zs_node *root = editor->scene->shape;
    arrivals[root->id].node = root;
    for (uint32_t id = root->id + 1; id-- > 0;) {
        const zs_node *node = arrivals[id].node;
        if (node && is_marked(editor, node, mark)) {
            return &arrivals[id];
        }
        for (uint32_t child = 0; node && child < node->child_count; child++) {
            arrival *below = &arrivals[node->children[child]->id];
            if (!below->node && zs_tree_path_can_take(node, child)) {
                *below = (arrival){node->children[child], id, child, arrivals[id].depth + 1};
            }
        }
    }
    return NULL;
}

bool zs_editor_find(zs_editor *editor, uint64_t mark, zs_tree_path *path, zs_error *error) {
    if (leads_to_mark(editor, path, mark)) {
        return true;
    }
    arrival *arrivals = calloc((size_t)editor->scene->shape->id + 1, sizeof *arrivals);
    const arrival *at = arrivals ? search_for_mark(editor, mark, arrivals) : NULL;
    uint32_t *items = at ? malloc((at->depth + 1) * sizeof *items) : NULL;
    if (items) {
        free(path->items);
        *path = (zs_tree_path){items, at->depth};
        for (; at->depth > 0; at = &arrivals[at->parent]) {
            items[at->depth - 1] = at->child;
        }
    }
    bool is_absent = arrivals && !at;
    free(arrivals);
    return items || (is_absent ? zs_fail(error, "the scene no longer has that shape")
                               : zs_fail_memory(error));
}
