#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "viewer/worker/state.h"

// The most points that a tint reads the field at: a second pixel or so of a large window.
static const double MOST_TINT_SAMPLES = 300000;

// A point is fully tinted if it moves this share of what the farthest does.
static const float FULL_TINT = 0.25f;

// Fainter, so that the shape's own colour and its handles can be seen.
static const float SELECTION_TINT = 0.6f;

// Preparing for pulls holds up the rays, so it stops after this long.
static const double MOST_PREPARING_MS = 1500;

void tool_results_free(tool_results *self) {
    free(self->answer.path.items);
    zs_edit_destroy(self->draft.edit);
    free(self->tint);
}

bool worker_select(worker *self, const zs_tree_path *path, uint64_t mark) {
    worker_lock(self);
    bool copied = path_copy(&self->wanted.tools.selected, path);
    self->wanted.tools.mark = mark;
    worker_unlock(self);
    return copied;
}

void worker_ask(worker *self, const question *asked) {
    worker_lock(self);
    self->wanted.tools.question = *asked;
    self->wanted.tools.asked_at = zs_milliseconds();
    worker_schedule(self, JOB_ANSWER, 0);
    worker_unlock(self);
}

void worker_prepare_pulls(worker *self) {
    worker_lock(self);
    worker_schedule(self, JOB_PREPARE_PULLS, 0);
    worker_unlock(self);
}

void worker_change(worker *self, const change *wanted) {
    worker_lock(self);
    self->wanted.tools.change = *wanted;
    worker_unlock(self);
}

void worker_tint(worker *self, tint *depths) {
    worker_lock(self);
    free(self->wanted.tools.depths);
    self->wanted.tools.depths = depths;
    worker_schedule(self, JOB_TINT, 0);
    worker_unlock(self);
}

void editing_close(worker *self) {
    zs_editor_close(self->editing.editor);
    mesh_settings_free(&self->editing.source);
    self->editing = (editing){0};
}

static zs_editor *open_editor(worker *self, zs_error *error) {
    editing *state = &self->editing;
    mesh_settings source = {0};
    if (!worker_copy_source(self, &source, error)) {
        return NULL;
    }
    if (state->editor && strcmp(source.path, state->source.path) == 0 &&
        settings_equal(&source.values, &state->source.values)) {
        mesh_settings_free(&source);
        return state->editor;
    }
    editing_close(self);
    state->source = source;
    zs_load_options options = self->options->load;
    options.settings = (const char *const *)source.values.items;
    options.setting_count = source.values.count;
    options.skips_unfit_settings = true;
    options.listener = &self->listener;
    options.memo = self->memo;
    options.device = self->device;
    return state->editor = zs_editor_open(source.path, &options, error);
}

// The caller frees the path's items, even after a failure.
static bool find_selected(worker *self, zs_editor *editor, zs_tree_path *path, zs_error *error) {
    worker_lock(self);
    bool copied = path_copy(path, &self->wanted.tools.selected);
    uint64_t mark = self->wanted.tools.mark;
    worker_unlock(self);
    return (copied || zs_fail_memory(error)) &&
           (!mark || zs_editor_find(editor, mark, path, error));
}

static named_grip name_grip(const zs_grip *grip) {
    named_grip named = {.held = *grip};
    snprintf(named.file, sizeof named.file, "%s", grip->found ? basename(grip->file) : "");
    named.held.file = NULL;
    return named;
}

static bool find_answer(worker *self, const question *asked, answer *found, zs_error *error) {
    zs_editor *editor = open_editor(self, error);
    if (editor && asked->kind == ASK_GRIP) {
        zs_grip grip;
        bool done = zs_editor_grip(editor, &asked->spot, asked->rank, &grip, error);
        found->grip = done ? name_grip(&grip) : found->grip;
        return done;
    }
    return editor &&
           (asked->kind == ASK_SHAPE ? zs_editor_pick(editor, &asked->spot, &found->path, error)
                                     : find_selected(self, editor, &found->path, error)) &&
           (found->handle_count = zs_editor_handles(editor, &found->path, found->handles, error));
}

bool job_answer(worker *self, zs_error *error) {
    tool_requests wanted = worker_read_requests(self).tools;
    answer found = {.kind = wanted.question.kind, .asked_at = wanted.asked_at};
    zs_error cause = {0};
    if (!find_answer(self, &wanted.question, &found, &cause)) {
        found.refusal = cause;
    }
    if (found.refusal.status == ZS_CANCELLED) {
        free(found.path.items);
        return zs_fail_cancelled(error);
    }
    worker_lock(self);
    free(self->posted.tools.answer.path.items);
    self->posted.tools.answer = found;
    self->posted.tools.has_answer = true;
    worker_unlock(self);
    return true;
}

// One run at a time, so that a hover waits for no more. A scene that fails is reported by its
// build.
bool job_prepare_pulls(worker *self, zs_error *error) {
    zs_error cause = {0};
    zs_editor *editor = self->shown->is_draft ? NULL : open_editor(self, &cause);
    bool has_more = editor && zs_editor_prepare(editor, &cause);
    self->editing.preparing_ms += zs_milliseconds() - self->started_at;
    if (has_more && self->editing.preparing_ms < MOST_PREPARING_MS) {
        worker_prepare_pulls(self);
    }
    return cause.status != ZS_CANCELLED || zs_fail_cancelled(error);
}

// A drag keeps the number that it began with.
static zs_edit *move_number(worker *self, const change *wanted, named_grip *result,
                            zs_error *error) {
    editing *state = &self->editing;
    if (state->gripped_for != wanted->serial &&
        !zs_editor_grip(state->editor, &wanted->spot, wanted->rank, &state->grip, error)) {
        return NULL;
    }
    state->gripped_for = wanted->serial;
    const zs_grip *grip = &state->grip;
    *result = name_grip(grip);
    if (wanted->kind == CHANGE_TYPE) {
        return zs_editor_set(state->editor, grip, wanted->amount, error);
    }
    double distance =
        grip->found ? stroke_along(&wanted->drag, vec3_of(grip->point), vec3_of(grip->normal)) : 0;
    return zs_editor_pull(state->editor, grip, distance, wanted->precision, &result->held.value,
                          error);
}

static zs_edit *change_shape(zs_editor *editor, const zs_tree_path *path, const change *wanted,
                             zs_error *error) {
    switch (wanted->kind) {
    case CHANGE_HANDLE:
        return zs_editor_drag(editor, path, wanted->choice, wanted->amount, error);
    case CHANGE_DUPLICATE:
        return zs_editor_duplicate(editor, path, error);
    case CHANGE_MIRROR:
        return zs_editor_mirror(editor, path, (int)wanted->choice, error);
    case CHANGE_COLOR:
        return zs_editor_color(editor, path, wanted->choice, error);
    default:
        return zs_editor_delete(editor, path, error);
    }
}

static zs_edit *make_edit(worker *self, const change *wanted, named_grip *grip, zs_error *error) {
    zs_editor *editor = open_editor(self, error);
    if (!editor) {
        return NULL;
    }
    if (wanted->kind == CHANGE_SAVE) {
        return zs_editor_save_settings(editor, error);
    }
    if (wanted->kind == CHANGE_PULL || wanted->kind == CHANGE_TYPE) {
        return move_number(self, wanted, grip, error);
    }
    if (wanted->kind == CHANGE_ADD) {
        return zs_editor_add(editor, &wanted->spot, &wanted->addition, error);
    }
    zs_tree_path path = {0};
    zs_edit *edit = find_selected(self, editor, &path, error)
                        ? change_shape(editor, &path, wanted, error)
                        : NULL;
    free(path.items);
    return edit;
}

static bool show_edit(worker *self, zs_edit *edit, const requests *wanted, zs_error *error) {
    zs_model *whole = zs_editor_preview(self->editing.editor, edit, error);
    model *drafted =
        whole ? model_of_draft(whole, &self->editing.source, self->options, error) : NULL;
    if (drafted) {
        drafted->scene_ms = zs_milliseconds() - self->started_at;
    }
    return drafted && show_model(self, drafted, wanted, error);
}

static bool job_draft(worker *self, const requests *wanted, zs_error *error) {
    const change *asked = &wanted->tools.change;
    draft made = {.serial = asked->serial, .is_final = asked->is_final};
    zs_error cause = {0};
    zs_edit *edit = make_edit(self, asked, &made.grip, &cause);
    bool shown = edit && show_edit(self, edit, wanted, &cause);
    made.edit = shown && made.is_final ? edit : NULL;
    if (!made.edit) {
        zs_edit_destroy(edit);
    }
    if (!shown && cause.status == ZS_CANCELLED) {
        return zs_fail_cancelled(error);
    }
    made.refusal = shown ? (zs_error){0} : cause;
    if (made.is_final) {
        editing_close(self); // The files are about to change.
    }
    worker_lock(self);
    if (made.is_final && self->wanted.tools.change.serial == made.serial) {
        self->wanted.tools.change.kind = CHANGE_NONE;
    }
    zs_edit_destroy(self->posted.tools.draft.edit);
    self->posted.tools.draft = made;
    self->posted.tools.has_draft = true;
    worker_unlock(self);
    return true;
}

bool job_build_or_draft(worker *self, zs_error *error) {
    requests wanted = worker_read_requests(self);
    if (wanted.tools.change.kind != CHANGE_NONE) {
        return job_draft(self, &wanted, error);
    }
    editing_close(self);
    return job_build(self, error);
}

// Shrinks the picture in place to the depths that are sampled, and returns how many show surface.
static size_t gather_points(tint *picture, float *points) {
    const zs_camera *camera = &picture->camera;
    size_t count = 0;
    for (int row = 0; row < picture->height; row++) {
        for (int column = 0; column < picture->width; column++) {
            int x = column * picture->stride;
            int y = row * picture->stride;
            float depth = picture->values[(size_t)y * (size_t)camera->width + (size_t)x];
            picture->values[(size_t)row * (size_t)picture->width + (size_t)column] = depth;
            if (depth < ZS_NO_DEPTH) {
                vec3s place = {{(float)x + 0.5f, (float)(camera->height - y) - 0.5f, depth}};
                memcpy(&points[3 * count++], zs_camera_unproject(camera, place).raw, sizeof place);
            }
        }
    }
    return count;
}

// Turns the other model's field into tints, for the points where its surface has moved.
static bool compare(worker *self, const float *points, size_t count, float *values,
                    zs_error *error) {
    float *before = values + count;
    if (!zs_solid_evaluate(self->solid, points, count, before, NULL, error)) {
        return false;
    }
    float most = 0;
    for (size_t i = 0; i < count; i++) {
        values[i] = fabsf(values[i] - before[i]);
        most = fmaxf(most, values[i]);
    }
    for (size_t i = 0; most > 0 && i < count; i++) {
        values[i] = fminf(values[i] / (FULL_TINT * most), 1);
    }
    return true;
}

static zs_model *model_for_tint(worker *self, const tint *picture, zs_error *error) {
    zs_editor *editor = self->editing.editor;
    if (picture->grip.found) {
        return zs_editor_nudged(editor, &picture->grip, error);
    }
    zs_tree_path path = {0};
    zs_model *shape = find_selected(self, editor, &path, error)
                          ? zs_model_isolate(self->shown->whole, &path, error)
                          : NULL;
    free(path.items);
    return shape;
}

// The other model is interpreted, so that a hover never starts a compile.
static bool paint(worker *self, tint *picture, zs_error *error) {
    const zs_camera *camera = &picture->camera;
    picture->stride = (int)ceil(sqrt((double)camera->width * camera->height / MOST_TINT_SAMPLES));
    picture->width = (camera->width + picture->stride - 1) / picture->stride;
    picture->height = (camera->height + picture->stride - 1) / picture->stride;
    size_t room = (size_t)picture->width * (size_t)picture->height;
    float *points = calloc(room, sizeof(float[5]));
    if (!points) {
        return zs_fail_memory(error);
    }
    float *values = points + 3 * room;
    size_t count = gather_points(picture, points);
    zs_solid_options options = {.size = sizeof options, .evaluator = "interpreted"};
    zs_model *other = model_for_tint(self, picture, error);
    zs_solid *solid = other ? zs_solid_create(self->device, other, &options, error) : NULL;
    bool done = solid && zs_solid_evaluate(solid, points, count, values, NULL, error) &&
                (!picture->grip.found || compare(self, points, count, values, error));
    for (size_t i = 0; done && !picture->grip.found && i < count; i++) {
        values[i] = fabsf(values[i]) < picture->cell / 2 ? SELECTION_TINT : 0;
    }
    for (size_t i = 0; done && i < room; i++) {
        picture->values[i] = picture->values[i] < ZS_NO_DEPTH ? *values++ : 0;
    }
    zs_solid_destroy(solid);
    zs_model_destroy(other);
    free(points);
    return done;
}

// The window asks anew for each model, so a tint that fails for one that has gone is dropped.
bool job_tint(worker *self, zs_error *error) {
    worker_lock(self);
    tint *picture = self->wanted.tools.depths;
    self->wanted.tools.depths = NULL;
    worker_unlock(self);
    bool is_current = picture && self->editing.editor && !self->shown->is_draft;
    if (!is_current || !paint(self, picture, error)) {
        free(picture);
        return error->status != ZS_OUT_OF_MEMORY;
    }
    worker_lock(self);
    free(self->posted.tools.tint);
    self->posted.tools.tint = picture;
    worker_unlock(self);
    return true;
}
