// Turns the mouse, the keyboard and dropped files into changes of the window's state.
#include <ctype.h>
#include <math.h>

#include "viewer/panels/panels.h"
#include "viewer/window/commands.h"

// A drag across the picture is about a full turn, and five notches double the size.
static const float DEGREES_PER_POINT = 0.4f;
static const float ZOOM_PER_NOTCH = 1.15f;

// A press that strays no more than this many points is a click.
static const float CLICK_SLACK = 3;

static bool contains(ui_rect area, ui_point point) {
    return point.x >= area.x && point.x < area.x + area.width && point.y >= area.y &&
           point.y < area.y + area.height;
}

static app *app_of_event(GLFWwindow *window) {
    app *self = glfwGetWindowUserPointer(window);
    app_request_frames(self);
    return self;
}

bool input_is_on_picture(const app *self, ui_point cursor) {
    return contains(self->viewport, cursor) && !contains(self->dialog, cursor) && !ui_has_popup();
}

bool input_point_under(const app *self, ui_point cursor, vec3s *point) {
    int x = (int)((cursor.x - self->viewport.x) * self->system.pixels_per_point);
    int y = (int)((cursor.y - self->viewport.y) * self->system.pixels_per_point);
    float depth = canvas_depth_at(&self->renderer.picture, x, y);
    bool on_surface = depth < ZS_NO_DEPTH;
    vec3s place = {{(float)x + 0.5f, (float)y + 0.5f, on_surface ? depth : self->orbit.distance}};
    *point = zs_camera_unproject(&self->camera, place);
    return on_surface;
}

static void begin_gesture(app *self, int button, int modifiers) {
    ui_point cursor = self->cursor;
    if (self->drag.active || !input_is_on_picture(self, cursor)) {
        return;
    }
    gesture *drag = &self->drag;
    *drag = (gesture){.active = true,
                      .button = button,
                      .pans = button != GLFW_MOUSE_BUTTON_LEFT || (modifiers & GLFW_MOD_SHIFT),
                      .start = cursor,
                      .last = cursor};
    drag->on_surface = input_point_under(self, cursor, &drag->anchor);
    if (!drag->on_surface) {
        drag->anchor = self->orbit.target;
    }
    drag->uses_tool = !drag->pans && tools_press(self);
}

static void end_gesture(app *self) {
    gesture *drag = &self->drag;
    drag->active = false;
    if (drag->uses_tool) {
        tools_release(self);
        return;
    }
    if (drag->moved || drag->button != GLFW_MOUSE_BUTTON_LEFT || markers_click(self) ||
        tools_click(self)) {
        return;
    }
    if (drag->on_surface && self->source.isolated.count == 0 && app_is_arranged(self)) {
        app_set_status(self, UI_DIM, "Press Esc to put the parts back, and then click a node");
    } else if (drag->on_surface) {
        worker_pick(self->worker, drag->anchor);
    } else {
        self->selected.active = false;
    }
}

static void on_button(GLFWwindow *window, int button, int action, int modifiers) {
    app *self = app_of_event(window);
    if (action == GLFW_PRESS) {
        begin_gesture(self, button, modifiers);
    } else if (self->drag.active && button == self->drag.button) {
        end_gesture(self);
    }
}

static void on_cursor(GLFWwindow *window, double x, double y) {
    app *self = app_of_event(window);
    gesture *drag = &self->drag;
    ui_point cursor = self->cursor = platform_cursor(&self->system, x, y);
    drag->moved |= hypotf(cursor.x - drag->start.x, cursor.y - drag->start.y) > CLICK_SLACK;
    if (!drag->active || !drag->moved) {
        return;
    }
    ui_point step = {cursor.x - drag->last.x, cursor.y - drag->last.y};
    drag->last = cursor;
    if (drag->uses_tool) {
        tools_drag(self);
    } else if (drag->pans) {
        float scale = self->system.pixels_per_point;
        zs_orbit_pan(&self->orbit, &self->camera, drag->anchor, step.x * scale, step.y * scale);
    } else {
        zs_orbit_turn(&self->orbit, drag->anchor, -step.x * DEGREES_PER_POINT,
                      step.y * DEGREES_PER_POINT);
    }
}

static void on_scroll(GLFWwindow *window, double across, double notches) {
    (void)across;
    app *self = app_of_event(window);
    ui_point cursor = self->cursor;
    if (input_is_on_picture(self, cursor) && !(self->drag.active && self->drag.uses_tool)) {
        vec3s anchor;
        input_point_under(self, cursor, &anchor);
        zs_orbit_zoom(&self->orbit, anchor, powf(ZOOM_PER_NOTCH, (float)notches));
    }
}

// GLFW names keys by their place on a US keyboard, but a shortcut should follow its letter.
static int key_in_layout(int key, int scancode) {
    const char *name = glfwGetKeyName(key, scancode);
    if (name && name[0] >= 'a' && name[0] <= 'z') {
        return toupper(name[0]);
    }
    return key >= GLFW_KEY_KP_0 && key <= GLFW_KEY_KP_9 ? '0' + key - GLFW_KEY_KP_0 : key;
}

static void on_key(GLFWwindow *window, int key, int scancode, int action, int modifiers) {
    app *self = app_of_event(window);
    bool asks = self->export.open || self->tools.typing.open;
    bool is_held = asks || (self->drag.active && self->drag.uses_tool); // Only Esc gets through.
    if (action != GLFW_PRESS || (is_held ? key != GLFW_KEY_ESCAPE : ui_is_typing())) {
        return;
    }
    key = key_in_layout(key, scancode);
    for (command_id id = 0; id < COMMAND_COUNT; id++) {
        if (commands[id].key == key && commands[id].modifiers == modifiers) {
            command_run(self, id);
        }
    }
}

static void on_drop(GLFWwindow *window, int count, const char **paths) {
    app *self = app_of_event(window);
    if (count > 0) {
        app_check_memory(self, app_open(self, paths[0], NULL));
    }
}

void input_connect(app *self) {
    GLFWwindow *window = self->system.window;
    glfwSetWindowUserPointer(window, self);
    glfwSetMouseButtonCallback(window, on_button);
    glfwSetCursorPosCallback(window, on_cursor);
    glfwSetScrollCallback(window, on_scroll);
    glfwSetKeyCallback(window, on_key);
    glfwSetDropCallback(window, on_drop);
}
