// Writes the tools' edits to the scene's files, and says what was written or why not.
#include "viewer/window/events.h"

void writing_report(app *self, const zs_error *refusal) {
    app_set_status(self, UI_RED, "%s", refusal->message);
    app_keep_status(self);
    event_error(self, refusal);
}

bool writing_repeat(app *self, zs_edit *edit, bool forward) {
    zs_error error;
    if (!(forward ? zs_edit_apply(edit, &error) : zs_edit_revert(edit, &error))) {
        writing_report(self, &error);
        return false;
    }
    const zs_change *first = zs_edit_change(edit, 0);
    app_set_status(self, UI_GREEN, forward ? "Wrote %s:%d" : "Restored %s:%d",
                   file_name_of(first->file), first->line);
    app_keep_status(self);
    for (size_t i = 0; zs_edit_change(edit, i); i++) {
        event_edit(self, zs_edit_change(edit, i), forward);
    }
    return true;
}

bool writing_commit(app *self, zs_edit *edit) {
    if (!zs_edit_change(edit, 0) || !writing_repeat(self, edit, true)) {
        zs_edit_destroy(edit);
        return false;
    }
    for (size_t i = 0; zs_edit_parameter(edit, i); i++) {
        settings_unset(&self->source.values, zs_edit_parameter(edit, i));
    }
    app_check_memory(self, history_commit_edit(&self->edits, &self->source.values, edit));
    return true;
}

void writing_start_scene(app *self, zs_primitive primitive) {
    zs_error error;
    zs_edit *edit = zs_edit_start(self->source.path, primitive, &error);
    if (!edit) {
        writing_report(self, &error);
    } else if (writing_commit(self, edit)) {
        self->tools.can_start = false;
        self->model_error = (zs_error){0};
        self->tools.chosen = TOOL_ADD;
        self->needs_framing = true;
        app_rebuild(self);
    }
}
