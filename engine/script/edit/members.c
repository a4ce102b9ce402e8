// Copies, colours and deletes the selected shape, by what stands round it in the text.
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "engine/model/bounds/bounds.h"
#include "engine/script/edit/numbers.h"
#include "engine/script/edit/selection.h"

static bool same_name(const zs_token *a, const zs_token *b) {
    return a->kind == ZS_TOKEN_NAME && a->length == b->length &&
           memcmp(a->text, b->text, (size_t)a->length) == 0;
}

// Whether `name = name` begins a statement at the token, or `name = union { name` if `gap` is 2.
static bool updates_name(const zs_token *name, int gap) {
    return zs_token_is(name + 1, "=") && same_name(name, name + 2 + gap) &&
           !zs_token_is(name - 1, "local , . ; {");
}

// The statement that does nothing but join the shape to a part or cut it from one, as those that
// zs_editor_add writes. Its `first` is NULL if the shape stands in no such statement.
static zs_span step_around(const zs_editor *editor, zs_span shape) {
    const zs_token *opener = shape.first + shape.first->parent;
    if (shape.first - editor->tokens.items > 4 && zs_token_is(shape.first - 1, "+ -") &&
        updates_name(shape.first - 4, 0) && !zs_token_is_operator(shape.end)) {
        return (zs_span){shape.first - 4, shape.end};
    }
    const zs_token *end = opener + opener->partner + 1;
    if (opener - editor->tokens.items > 3 && zs_token_is(opener, "{") &&
        zs_token_is(opener - 1, "union difference") && updates_name(opener - 3, 2) &&
        shape.first == opener + 3 && zs_item_at(opener, 1).end == shape.end &&
        !zs_item_at(opener, 2).first && zs_expression_from(opener - 1).end == end) {
        return (zs_span){opener - 3, end};
    }
    return (zs_span){0};
}

static const char *line_start(const zs_lua_file *file, const char *place) {
    while (place > file->text && place[-1] != '\n') {
        place--;
    }
    return place;
}

// The span's text as `change` would leave it. Destroys that. NULL when memory runs out.
static char *changed_text(zs_edit *change, const zs_lua_file *file, zs_span span) {
    char *text = change && !change->failed ? zs_edit_new_text(change, file) : NULL;
    zs_edit_destroy(change);
    if (text) {
        size_t length = (size_t)zs_span_length(span) + strlen(text) - strlen(file->text);
        memmove(text, text + (span.first->text - file->text), length);
        text[length] = '\0';
    }
    return text;
}

// Adds a copy with `change` made to it: a step of its own, or else one more operand.
static zs_edit *add_copy(const zs_editor *editor, const zs_selection *selection, zs_edit *change,
                         zs_error *error) {
    const zs_lua_file *file = selection->file;
    zs_span chain = selection->chain;
    zs_span step = step_around(editor, chain);
    zs_span copied = step.first ? step : chain;
    const char *start = copied.first->text;
    const char *end = zs_token_end(copied.end - 1);
    char *copy = changed_text(change, file, copied);
    zs_edit *edit = copy ? zs_edit_create() : NULL;
    const zs_token *before = chain.first - 1;
    if (step.first) {
        const char *line = line_start(file, start);
        size_t indent = strspn(line, " \t");
        const char *rest = end + strspn(end, " \t");
        end = strncmp(rest, "--", 2) == 0 && rest[2] != '[' ? rest + strcspn(rest, "\n") : end;
        zs_edit_replace(edit, file, end, end, "\n%.*s%s", (int)indent, line, copy);
        zs_edit_set_mark(edit, file, end, 1 + indent + (size_t)(chain.first->text - start));
    } else {
        bool is_cut = zs_token_is(before, "-") && !zs_token_is(chain.end, "*");
        bool needs_brackets = zs_token_is(before, "*") || zs_token_is(chain.end, "*");
        zs_edit_replace(edit, file, start, start, "%s", needs_brackets ? "(" : "");
        zs_edit_replace(edit, file, end, end, " %c %s%s", is_cut ? '-' : '+', copy,
                        needs_brackets ? ")" : "");
        zs_edit_set_mark(edit, file, end, strlen(" + "));
    }
    free(copy);
    return zs_edit_finish(edit, error);
}

// The copy goes along the shape's narrower side, with a gap of about half of that.
zs_edit *zs_editor_duplicate(zs_editor *editor, const zs_tree_path *path, zs_error *error) {
    zs_selection selection;
    zs_box box;
    if (!zs_editor_select(editor, path, &selection, error) ||
        !zs_shape_bounds(selection.node, &box, error)) {
        return NULL;
    }
    double sides[2] = {box.high[0] - box.low[0], box.high[1] - box.low[1]};
    int axis = sides[1] < 0.99 * sides[0];
    double step = zs_round_step(sides[axis] / 2);
    double offset[3] = {0};
    offset[axis] = step * round(1.5 * sides[axis] / step);
    zs_edit *change = zs_edit_create();
    zs_selection_move(editor, change, &selection, offset);
    return add_copy(editor, &selection, change, error);
}

zs_edit *zs_editor_mirror(zs_editor *editor, const zs_tree_path *path, int axis, zs_error *error) {
    zs_selection selection;
    if (!((axis >= 0 && axis < 3) || zs_fail(error, "%d is no axis", axis)) ||
        !zs_editor_select(editor, path, &selection, error)) {
        return NULL;
    }
    const char *end = zs_token_end(selection.chain.end - 1);
    zs_edit *change = zs_edit_create();
    zs_edit_replace(change, selection.file, end, end, ":mirror(\"%c\")", "xyz"[axis]);
    return add_copy(editor, &selection, change, error);
}

zs_edit *zs_editor_color(zs_editor *editor, const zs_tree_path *path, uint32_t color,
                         zs_error *error) {
    zs_selection selection;
    if (!zs_editor_select(editor, path, &selection, error)) {
        return NULL;
    }
    const zs_token *old = zs_method_before(selection.chain.end);
    const char *end = zs_token_end(selection.chain.end - 1);
    bool repaints = old && zs_token_is(old, "color");
    zs_edit *edit = zs_edit_create();
    zs_edit_replace(edit, selection.file, repaints ? zs_token_end(old) : end, end, "%s(\"#%06x\")",
                    repaints ? "" : ":color", color & 0xffffff);
    return zs_selection_finish(&selection, edit, error);
}

// The tokens that are to go. Two shapes in one list may each want the same comma.
typedef struct deletion {
    const zs_editor *editor;
    bool *gone;
} deletion;

static bool *gone_at(const deletion *state, const zs_token *token) {
    return &state->gone[token - state->editor->tokens.items];
}

static bool strike(const deletion *state, const zs_token *first, const zs_token *end) {
    memset(gone_at(state, first), true, (size_t)(end - first));
    return true;
}

static bool strike_item(const deletion *state, zs_span shape) {
    const zs_token *opener = shape.first + shape.first->parent;
    const zs_token *callee = zs_callee_of(opener);
    bool is_list = callee ? zs_token_is(callee, "union intersection difference")
                          : zs_token_is(opener, "{") && !zs_token_is(opener - 1, "return");
    if (!is_list || !zs_token_is(shape.first - 1, "( { , ;") ||
        !zs_token_is(shape.end, ") } , ;") ||
        (callee && zs_token_is(callee, "difference") &&
         zs_item_at(opener, 0).first == shape.first)) {
        return false;
    }
    if (zs_token_is(shape.end, ", ;")) {
        return strike(state, shape.first, shape.end + 1);
    }
    const zs_token *comma = shape.first - 1;
    while (comma > opener && *gone_at(state, comma)) {
        comma--;
    }
    return strike(state, comma + (comma == opener), shape.end);
}

// False if the shape is not a member that its boolean could do without.
static bool strike_member(const deletion *state, zs_span shape) {
    zs_span step = step_around(state->editor, shape);
    const zs_token *before = shape.first - 1;
    if (step.first) {
        return strike(state, step.first, step.end);
    }
    if (zs_token_is(before, "*") || (zs_token_is(before, "+ -") && !zs_token_is(shape.end, "*"))) {
        return strike(state, before, shape.end);
    }
    if (zs_token_is(shape.end, "+ *")) {
        return strike(state, shape.first, shape.end + 1);
    }
    return strike_item(state, shape);
}

// A shape that is all of `local name = ...` goes with that statement and every use of the name.
static bool strike_local(const deletion *state, zs_span shape, zs_error *error) {
    const zs_token *name = shape.first - 2;
    if (!zs_token_is(name + 1, "=") || name->kind != ZS_TOKEN_NAME ||
        !zs_token_is(name - 1, "local") || zs_token_is_operator(shape.end) ||
        zs_token_is(shape.end, ",")) {
        return zs_editor_refuse(state->editor, shape.first,
                                "the rest is built on this shape, so delete it in the text", error);
    }
    const zs_token *block = name + name->parent;
    for (const zs_token *use = name + name->namesake;
         use > name && use->file == name->file && (block == name || use < block + block->partner);
         use = use->namesake > 0 ? use + use->namesake : name) {
        bool is_field = zs_token_is(use - 1, ". :") ||
                        (zs_token_is(use + 1, "=") && zs_token_is(use + use->parent, "{"));
        if (!is_field && use >= shape.end && !strike_member(state, zs_chain_around(use))) {
            return zs_editor_refuse(state->editor, use,
                                    "this is built on the shape, so delete it in the text", error);
        }
    }
    return strike(state, name - 1, shape.end);
}

// With the blanks on one side of it, or with its lines if it is alone on them.
static void erase(zs_edit *edit, const zs_lua_file *file, zs_span span) {
    const char *start = span.first->text;
    const char *end = zs_token_end(span.end - 1);
    const char *left = start;
    const char *right = end + strspn(end, " \t");
    while (left > file->text && (left[-1] == ' ' || left[-1] == '\t')) {
        left--;
    }
    bool begins_line = left == line_start(file, start);
    if (begins_line && (*right == '\n' || *right == '\0')) {
        start = left;
        end = right + (*right == '\n');
    } else if (begins_line || (left == start && zs_token_is(span.end - 1, ", ; + *"))) {
        end = right;
    } else {
        start = left;
    }
    zs_edit_replace(edit, file, start, end, "%s", "");
}

// A comment between two tokens stays.
static bool is_joined_to_next(const zs_token *token) {
    return zs_token_end(token) + strspn(zs_token_end(token), " \t\n") == token[1].text;
}

zs_edit *zs_editor_delete(zs_editor *editor, const zs_tree_path *path, zs_error *error) {
    zs_selection selection;
    if (!zs_editor_select(editor, path, &selection, error)) {
        return NULL;
    }
    deletion state = {editor, calloc(editor->tokens.count, sizeof(bool))};
    if (!(state.gone || zs_fail_memory(error)) ||
        !(strike_member(&state, selection.chain) || strike_local(&state, selection.chain, error))) {
        free(state.gone);
        return NULL;
    }
    zs_edit *edit = zs_edit_create();
    for (size_t i = 0; i < editor->tokens.count; i++) {
        const zs_token *first = &editor->tokens.items[i];
        if (state.gone[i]) {
            while (state.gone[i + 1] && is_joined_to_next(&editor->tokens.items[i])) {
                i++;
            }
            erase(edit, selection.file, (zs_span){first, &editor->tokens.items[i + 1]});
        }
    }
    free(state.gone);
    return zs_edit_finish(edit, error);
}
