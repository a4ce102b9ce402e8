#include "viewer/panels/ui.h"

#include <algorithm>
#include <cmath>
#include <cstdarg>

#include <GLFW/glfw3.h>
#include <backends/imgui_impl_glfw.h>
#include <backends/imgui_impl_opengl3.h>
#include <imgui.h>

namespace {

constexpr float TEXT_SIZE = 15;
constexpr float CODE_SIZE = 13;
constexpr float INDENT = 14;
constexpr size_t DEEPEST_INDENT = 12;

constexpr ImU32 rgb(ImU32 hex, ImU32 alpha = 255) {
    return IM_COL32((hex >> 16) & 255, (hex >> 8) & 255, hex & 255, alpha);
}

constexpr ImU32 PANEL = rgb(0x1b1e24);
constexpr ImU32 WELL = rgb(0x15171c);
constexpr ImU32 ALERT = rgb(0x7a1f24);
constexpr ImU32 CONTROL = rgb(0x2b3039);
constexpr ImU32 HOVERED = rgb(0x39404c);
constexpr ImU32 CHOSEN = rgb(0x2c5687);
constexpr ImU32 HANDLE = rgb(0x3f7fca);

ImU32 color_of(ui_tone tone) {
    switch (tone) {
    case UI_DIM:
        return rgb(0x929aa7);
    case UI_ACCENT:
        return rgb(0x6fb1ff);
    case UI_WARNING:
        return rgb(0xf2b750);
    case UI_RED:
        return rgb(0xf06a6a);
    case UI_GREEN:
        return rgb(0x7fce70);
    case UI_BLUE:
        return rgb(0x62a0ff);
    case UI_DARK:
        return PANEL;
    case UI_PLAIN:
        break;
    }
    return rgb(0xe4e7ec);
}

float window_units_per_point = 1;

float scale() {
    return window_units_per_point;
}

ImVec2 scaled(float x, float y) {
    return {x * scale(), y * scale()};
}

void set_color(ImGuiStyle &style, ImU32 color, std::initializer_list<ImGuiCol> uses) {
    for (ImGuiCol use : uses) {
        style.Colors[use] = ImGui::ColorConvertU32ToFloat4(color);
    }
}

ImGuiStyle make_style() {
    ImGuiStyle style;
    style.WindowPadding = {14, 12};
    style.FramePadding = {9, 5};
    style.ItemSpacing = {6, 7};
    style.WindowMinSize = {1, 1};
    style.WindowBorderSize = style.ChildBorderSize = 0;
    style.FrameRounding = style.ChildRounding = style.PopupRounding = 4;
    style.GrabRounding = 3;
    style.ScrollbarSize = 11;
    set_color(style, color_of(UI_PLAIN), {ImGuiCol_Text});
    set_color(style, PANEL, {ImGuiCol_WindowBg, ImGuiCol_PopupBg});
    set_color(style, WELL, {ImGuiCol_ChildBg});
    set_color(style, 0, {ImGuiCol_ScrollbarBg});
    set_color(style, CONTROL, {ImGuiCol_FrameBg, ImGuiCol_Button, ImGuiCol_Separator});
    set_color(style, HOVERED,
              {ImGuiCol_FrameBgHovered, ImGuiCol_FrameBgActive, ImGuiCol_ButtonHovered,
               ImGuiCol_HeaderHovered, ImGuiCol_ScrollbarGrab, ImGuiCol_Border});
    set_color(style, CHOSEN,
              {ImGuiCol_Header, ImGuiCol_HeaderActive, ImGuiCol_ButtonActive, ImGuiCol_SliderGrab});
    set_color(style, HANDLE, {ImGuiCol_SliderGrabActive, ImGuiCol_PlotHistogram});
    set_color(style, color_of(UI_ACCENT), {ImGuiCol_CheckMark});
    return style;
}

void add_font(const char *path, float pixels) {
    // Latin, Greek and Cyrillic, then punctuation, then the minus sign.
    static const ImWchar ranges[] = {0x20, 0x4ff, 0x2010, 0x2027, 0x2212, 0x2212, 0};
    ImFontAtlas *atlas = ImGui::GetIO().Fonts;
    ImFontConfig config;
    config.SizePixels = pixels;
    config.OversampleH = 2;
    if (!path || !atlas->AddFontFromFileTTF(path, pixels, &config, ranges)) {
        atlas->AddFontDefault(&config);
    }
}

#if IMGUI_VERSION_NUM >= 19200
// Glyphs are drawn when they are needed, at the size and density of the moment.
void size_fonts(const ui_fonts *fonts, float /*pixels_per_point*/) {
    if (ImGui::GetIO().Fonts->Fonts.empty()) {
        add_font(fonts->text, TEXT_SIZE);
        add_font(fonts->code, CODE_SIZE);
    }
    ImGui::GetStyle().FontSizeBase = TEXT_SIZE;
    ImGui::GetStyle().FontScaleDpi = scale();
}

void push_code_font() {
    ImGui::PushFont(ImGui::GetIO().Fonts->Fonts[1], CODE_SIZE);
}
#else
void size_fonts(const ui_fonts *fonts, float pixels_per_point) {
    ImGuiIO &io = ImGui::GetIO();
    ImGui_ImplOpenGL3_DestroyFontsTexture();
    io.Fonts->Clear();
    add_font(fonts->text, TEXT_SIZE * pixels_per_point);
    add_font(fonts->code, CODE_SIZE * pixels_per_point);
    ImGui_ImplOpenGL3_CreateFontsTexture();
    io.FontGlobalScale = scale() / pixels_per_point;
}

void push_code_font() {
    ImGui::PushFont(ImGui::GetIO().Fonts->Fonts[1]);
}
#endif

void begin_padded_child(const char *label, ImVec2 size, ImGuiWindowFlags flags) {
#if IMGUI_VERSION_NUM >= 19000
    ImGui::BeginChild(label, size, ImGuiChildFlags_AlwaysUseWindowPadding, flags);
#else
    ImGui::BeginChild(label, size, false, flags | ImGuiWindowFlags_AlwaysUseWindowPadding);
#endif
}

void fill_width() {
    ImGui::SetNextItemWidth(-FLT_MIN);
}

void draw_arrow(ImVec2 center, bool open) {
    float size = 4 * scale();
    auto corner = [&](float along, float across) {
        return open ? ImVec2{center.x - across * size, center.y + along * size}
                    : ImVec2{center.x + along * size, center.y + across * size};
    };
    ImGui::GetWindowDrawList()->AddTriangleFilled(corner(-0.6f, -1), corner(0.9f, 0),
                                                  corner(-0.6f, 1), color_of(UI_DIM));
}

// Dear ImGui samples the keys once a frame, and would miss one that is tapped between two frames.
// So a release waits here until a frame has seen the press.
bool pressed_keys[GLFW_KEY_LAST + 1];
bool released_keys[GLFW_KEY_LAST + 1];
GLFWkeyfun imgui_key_callback;

void on_key(GLFWwindow *window, int key, int scancode, int action, int modifiers) {
    if (key != GLFW_KEY_UNKNOWN) {
        pressed_keys[key] |= action == GLFW_PRESS;
        released_keys[key] = action == GLFW_RELEASE && pressed_keys[key];
        if (released_keys[key]) {
            return;
        }
    }
    imgui_key_callback(window, key, scancode, action, modifiers);
}

void release_tapped_keys() {
    for (int key = 0; key <= GLFW_KEY_LAST; key++) {
        if (released_keys[key]) {
            imgui_key_callback(glfwGetCurrentContext(), key, 0, GLFW_RELEASE, 0);
        }
        pressed_keys[key] = released_keys[key] = false;
    }
}

} // namespace

void ui_start(GLFWwindow *window) {
    ImGui::CreateContext();
    ImGui::GetIO().IniFilename = nullptr;
    ImGui_ImplGlfw_InitForOpenGL(window, true);
    imgui_key_callback = glfwSetKeyCallback(window, on_key);
    ImGui_ImplOpenGL3_Init("#version 330 core");
    ImGui_ImplOpenGL3_CreateDeviceObjects();
}

void ui_stop() {
    ImGui_ImplOpenGL3_Shutdown();
    ImGui_ImplGlfw_Shutdown();
    ImGui::DestroyContext();
}

void ui_set_scale(const ui_fonts *fonts, float pixels_per_point, float pixels_per_window_unit) {
    window_units_per_point = pixels_per_point / pixels_per_window_unit;
    ImGui::GetStyle() = make_style();
    ImGui::GetStyle().ScaleAllSizes(scale());
    size_fonts(fonts, pixels_per_point);
}

void ui_begin_frame() {
    ImGui_ImplOpenGL3_NewFrame();
    ImGui_ImplGlfw_NewFrame();
    ImGui::NewFrame();
}

void ui_end_frame() {
    ImGui::Render();
    ImGui_ImplOpenGL3_RenderDrawData(ImGui::GetDrawData());
    release_tapped_keys();
}

bool ui_is_typing() {
    return ImGui::GetIO().WantTextInput;
}

bool ui_has_popup() {
    return ImGui::IsPopupOpen("", ImGuiPopupFlags_AnyPopup);
}

bool ui_is_holding_widget() {
    return ImGui::IsAnyItemActive();
}

void ui_begin_panel(const char *label, ui_panel_kind kind, ui_rect place) {
    bool floats = kind == UI_DIALOG || kind == UI_ALERT;
    ImGuiWindowFlags flags = ImGuiWindowFlags_NoTitleBar | ImGuiWindowFlags_NoResize |
                             ImGuiWindowFlags_NoMove | ImGuiWindowFlags_NoNav;
    flags |= floats ? 0 : ImGuiWindowFlags_NoBringToFrontOnFocus;
    flags |= kind == UI_SIDEBAR ? 0 : ImGuiWindowFlags_NoScrollbar;
    flags |= kind == UI_SIDEBAR ? 0 : ImGuiWindowFlags_NoScrollWithMouse;
    ImVec2 padding = ImGui::GetStyle().WindowPadding;
    if (kind == UI_BAR) {
        padding.y = (place.height * scale() - ImGui::GetFrameHeight()) / 2;
    }
    ImGui::SetNextWindowPos(scaled(place.x, place.y));
    ImGui::SetNextWindowSize(scaled(place.width, floats ? 0 : place.height));
    ImGui::PushStyleVar(ImGuiStyleVar_WindowPadding, padding);
    ImGui::PushStyleVar(ImGuiStyleVar_WindowRounding, floats ? 7 * scale() : 0);
    ImGui::PushStyleVar(ImGuiStyleVar_WindowBorderSize, kind == UI_DIALOG ? 1 : 0);
    ImGui::PushStyleColor(ImGuiCol_WindowBg, kind == UI_ALERT ? ALERT : PANEL);
    ImGui::Begin(label, nullptr, flags);
    ImGui::PopStyleColor();
    ImGui::PopStyleVar(3);
    if (kind == UI_BAR) {
        ImGui::AlignTextToFramePadding();
    }
}

ui_rect ui_end_panel() {
    ImVec2 corner = ImGui::GetWindowPos();
    ImVec2 size = ImGui::GetWindowSize();
    ImGui::End();
    return {corner.x / scale(), corner.y / scale(), size.x / scale(), size.y / scale()};
}

void ui_push_scope(const char *text) {
    ImGui::PushID(text);
}

void ui_pop_scope() {
    ImGui::PopID();
}

void ui_same_line() {
    ImGui::SameLine();
}

void ui_same_line_at(float x) {
    ImGui::SameLine(x * scale());
}

void ui_same_line_right(float width) {
    float last_end = ImGui::GetItemRectMax().x - ImGui::GetWindowPos().x;
    float start = ImGui::GetCursorPosX() + ImGui::GetContentRegionAvail().x - width * scale();
    ImGui::SameLine(std::max(start, last_end + ImGui::GetStyle().ItemSpacing.x));
}

void ui_align_with_widgets() {
    ImGui::AlignTextToFramePadding();
}

void ui_gap() {
    ImGui::Dummy(scaled(8, 4));
}

void ui_heading(const char *text) {
    ui_text(UI_DIM, "%s", text);
    ImGui::Separator();
}

void ui_text(ui_tone tone, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    ImGui::TextColoredV(ImGui::ColorConvertU32ToFloat4(color_of(tone)), format, arguments);
    va_end(arguments);
}

void ui_paragraph(ui_tone tone, const char *text) {
    ImGui::PushTextWrapPos();
    ui_text(tone, "%s", text);
    ImGui::PopTextWrapPos();
}

void ui_tooltip(const char *text) {
    if (ImGui::IsItemHovered()) {
        ImGui::SetTooltip("%s", text);
    }
}

void ui_bar(float fraction) {
    ImGui::ProgressBar(fraction, {-FLT_MIN, 4 * scale()}, "");
}

float ui_text_width(const char *text) {
    return ImGui::CalcTextSize(text).x / scale();
}

bool ui_button(const char *label, bool enabled) {
    ImGui::BeginDisabled(!enabled);
    bool pressed = ImGui::Button(label);
    ImGui::EndDisabled();
    return pressed;
}

bool ui_toggle(const char *label, bool on) {
    ImGui::PushStyleColor(ImGuiCol_Button, on ? CHOSEN : CONTROL);
    ImGui::PushStyleColor(ImGuiCol_ButtonHovered, on ? HANDLE : HOVERED);
    bool pressed = ImGui::Button(label);
    ImGui::PopStyleColor(2);
    return pressed;
}

bool ui_swatch(unsigned color) {
    ImGui::PushID(static_cast<int>(color));
    bool pressed = ImGui::ColorButton(
        "##swatch", ImGui::ColorConvertU32ToFloat4(rgb(color)),
        ImGuiColorEditFlags_NoTooltip | ImGuiColorEditFlags_NoDragDrop, scaled(23, 23));
    ImGui::PopID();
    return pressed;
}

bool ui_link(const char *label) {
    ui_text(UI_ACCENT, "%s", label);
    if (ImGui::IsItemHovered()) {
        ImGui::SetMouseCursor(ImGuiMouseCursor_Hand);
    }
    return ImGui::IsItemClicked();
}

bool ui_checkbox(const char *label, bool *value) {
    return ImGui::Checkbox(label, value);
}

bool ui_slider(const char *label, double *value, double min, double max, const char *format) {
    fill_width();
    return ImGui::SliderScalar(label, ImGuiDataType_Double, value, &min, &max, format,
                               ImGuiSliderFlags_AlwaysClamp | ImGuiSliderFlags_NoRoundToFormat);
}

bool ui_drag(const char *label, double *value, double speed, const char *format) {
    fill_width();
    return ImGui::DragScalar(label, ImGuiDataType_Double, value, static_cast<float>(speed), nullptr,
                             nullptr, format, ImGuiSliderFlags_NoRoundToFormat);
}

bool ui_choice(const char *label, size_t *chosen, const char *const *choices, size_t count) {
    int index = static_cast<int>(*chosen);
    fill_width();
    bool changed = ImGui::Combo(label, &index, choices, static_cast<int>(count), 12);
    *chosen = static_cast<size_t>(index);
    return changed;
}

bool ui_text_field(const char *label, char *text, size_t capacity, bool take_focus) {
    if (take_focus) {
        ImGui::SetKeyboardFocusHere();
    }
    fill_width();
    return ImGui::InputText(label, text, capacity,
                            ImGuiInputTextFlags_EnterReturnsTrue |
                                ImGuiInputTextFlags_AutoSelectAll);
}

void ui_list(const char *label, float height, size_t count, size_t reveal,
             void (*draw_row)(void *user, size_t row), void *user) {
    ImGui::PushStyleVar(ImGuiStyleVar_WindowPadding, scaled(6, 8));
    begin_padded_child(label, scaled(0, height), 0);
    ImGui::PopStyleVar();
    float pitch = ImGui::GetTextLineHeightWithSpacing();
    if (reveal < count) {
        ImGui::SetScrollY(static_cast<float>(reveal) * pitch - ImGui::GetWindowHeight() / 2);
    }
    ImGuiListClipper clipper;
    clipper.Begin(static_cast<int>(count), pitch);
    while (clipper.Step()) {
        for (int row = clipper.DisplayStart; row < clipper.DisplayEnd; row++) {
            ImGui::PushID(row);
            draw_row(user, static_cast<size_t>(row));
            ImGui::PopID();
        }
    }
    ImGui::EndChild();
}

ui_row_action ui_list_row(const ui_row *row) {
    ImVec2 corner = ImGui::GetCursorScreenPos();
    float right = corner.x + ImGui::GetContentRegionAvail().x;
    float indent = INDENT * scale();
    float left = corner.x + indent * static_cast<float>(std::min(row->depth, DEEPEST_INDENT) + 1);
    bool clicked = ImGui::Selectable("##row", row->selected, ImGuiSelectableFlags_AllowDoubleClick);

    ImDrawList *canvas = ImGui::GetWindowDrawList();
    if (row->can_open) {
        draw_arrow({left - indent * 0.6f, corner.y + ImGui::GetFontSize() / 2}, row->open);
    }
    canvas->AddText({left, corner.y}, color_of(row->tone), row->text);
    float note_left = std::max(right - ImGui::CalcTextSize(row->note).x,
                               left + ImGui::CalcTextSize(row->text).x + indent);
    canvas->AddText({note_left, corner.y}, color_of(row->selected ? UI_PLAIN : UI_DIM), row->note);

    if (!clicked) {
        return UI_ROW_NONE;
    }
    if (row->can_open && ImGui::GetMousePos().x < left) {
        return UI_ROW_TOGGLED;
    }
    return ImGui::IsMouseDoubleClicked(0) ? UI_ROW_DOUBLE_CLICKED : UI_ROW_CLICKED;
}

void ui_code(const char *label, const char *text) {
    begin_padded_child(label, {0, 0}, ImGuiWindowFlags_HorizontalScrollbar);
    push_code_font();
    ImGui::TextUnformatted(text);
    ImGui::PopFont();
    ImGui::EndChild();
}

void ui_overlay_line(ui_point from, ui_point to, ui_tone tone, float thickness) {
    ImGui::GetBackgroundDrawList()->AddLine(scaled(from.x, from.y), scaled(to.x, to.y),
                                            color_of(tone), thickness * scale());
}

// A dark edge keeps it clear on a model of any colour.
void ui_overlay_path(const ui_point *points, int count, ui_tone tone, bool has_arrowhead) {
    ImDrawList *canvas = ImGui::GetBackgroundDrawList();
    const ui_point tip = points[count - 1];
    const float angle = std::atan2(tip.y - points[count - 2].y, tip.x - points[count - 2].x);
    auto corner = [&](float along, float across) {
        return scaled(tip.x + along * std::cos(angle) - across * std::sin(angle),
                      tip.y + along * std::sin(angle) + across * std::cos(angle));
    };
    for (float edge : {1.2f, 0.0f}) {
        ImU32 color = edge > 0 ? rgb(0x1b1e24, 170) : color_of(tone);
        for (int i = 0; i < count; i++) {
            canvas->PathLineTo(scaled(points[i].x, points[i].y));
        }
        canvas->PathStroke(color, 0, (2.6f + 2 * edge) * scale());
        if (has_arrowhead) {
            canvas->AddTriangleFilled(corner(8 + 2.5f * edge, 0),
                                      corner(-7 - edge, 6 + 1.5f * edge),
                                      corner(-7 - edge, -6 - 1.5f * edge), color);
        }
    }
}

void ui_overlay_box(ui_rect place) {
    ImGui::GetBackgroundDrawList()->AddRectFilled(
        scaled(place.x, place.y), scaled(place.x + place.width, place.y + place.height),
        rgb(0x1b1e24, 215), 6 * scale());
}

void ui_overlay_gradient(ui_rect place, const unsigned *colors, int count) {
    float step = place.width / static_cast<float>(count - 1);
    for (int i = 0; i + 1 < count; i++) {
        float x = place.x + step * static_cast<float>(i);
        ImU32 left = rgb(colors[i]);
        ImU32 right = rgb(colors[i + 1]);
        ImGui::GetBackgroundDrawList()->AddRectFilledMultiColor(
            scaled(x, place.y), scaled(x + step, place.y + place.height), left, right, right, left);
    }
}

void ui_overlay_dot(ui_point center, float radius, ui_tone tone) {
    ImDrawList *canvas = ImGui::GetBackgroundDrawList();
    canvas->AddCircleFilled(scaled(center.x, center.y), (radius + 1.5f) * scale(), PANEL);
    canvas->AddCircleFilled(scaled(center.x, center.y), radius * scale(), color_of(tone));
}

void ui_overlay_label(ui_point center, const char *text, ui_tone tone, bool boxed) {
    ImDrawList *canvas = ImGui::GetBackgroundDrawList();
    ImVec2 size = ImGui::CalcTextSize(text);
    ImVec2 corner = {center.x * scale() - size.x / 2, center.y * scale() - size.y / 2};
    ImVec2 margin = scaled(6, 3);
    if (boxed) {
        canvas->AddRectFilled({corner.x - margin.x, corner.y - margin.y},
                              {corner.x + size.x + margin.x, corner.y + size.y + margin.y},
                              rgb(0x1b1e24, 215), 4 * scale());
    }
    canvas->AddText(corner, color_of(tone), text);
}
