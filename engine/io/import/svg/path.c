#include "engine/io/import/svg/path.h"

#include <math.h>
#include <string.h>

#include "engine/io/import/svg/values.h"

// A letter for each number that a command takes: a coordinate, another number, or a flag.
static const struct {
    char command;
    const char *numbers;
} COMMANDS[] = {
    {'m', "xy"},   {'l', "xy"},   {'h', "x"},  {'v', "y"},       {'c', "xyxyxy"},
    {'s', "xyxy"}, {'q', "xyxy"}, {'t', "xy"}, {'a', "nnnffxy"}, {'z', ""},
};

typedef struct drawing {
    zs_path *path;
    char curve; // 'c' or 'q' if the last command was such a curve.
    zs_point2 control;
} drawing;

// Works where the ellipse is a unit circle. Radii that are too short are lengthened.
static void draw_arc(zs_path *path, const double v[7]) {
    zs_point2 to = {v[5], v[6]};
    double cosine = cos(v[2] * (M_PI / 180));
    double sine = sin(v[2] * (M_PI / 180));
    zs_point2 back = {(path->at.x - to.x) / 2, (path->at.y - to.y) / 2};
    zs_point2 half = {(back.x * cosine + back.y * sine) / fabs(v[0]),
                      (back.y * cosine - back.x * sine) / fabs(v[1])};
    double half_chord = hypot(half.x, half.y);
    if (!(half_chord > 1e-9 && isfinite(half_chord))) {
        zs_path_line(path, to);
        return;
    }
    double growth = fmax(half_chord, 1);
    double shorter = 2 * asin(half_chord / growth);
    double sweep = (v[3] ? 2 * M_PI - shorter : shorter) * (v[4] ? 1 : -1);
    double start = atan2(half.y, half.x) + (copysign(M_PI, sweep) - sweep) / 2;
    zs_point2 radii = {fabs(v[0]) * growth, fabs(v[1]) * growth};
    zs_affine ellipse = {radii.x * cosine, radii.x * sine, -radii.y * sine, radii.y * cosine, 0, 0};
    zs_point2 outward = zs_affine_apply(ellipse, (zs_point2){cos(start), sin(start)});
    ellipse.e = path->at.x - outward.x;
    ellipse.f = path->at.y - outward.y;
    zs_path_arc(path, ellipse, start, sweep, to);
}

static zs_point2 smooth_control(const drawing *state, char curve) {
    zs_point2 at = state->path->at;
    zs_point2 mirrored = {2 * at.x - state->control.x, 2 * at.y - state->control.y};
    return state->curve == curve ? mirrored : at;
}

static void draw_command(drawing *state, char command, const double v[7]) {
    zs_path *path = state->path;
    const zs_point2 p[3] = {{v[0], v[1]}, {v[2], v[3]}, {v[4], v[5]}};
    char curve = '\0';
    switch (command) {
    case 'm':
        zs_path_move(path, p[0]);
        break;
    case 'l':
        zs_path_line(path, p[0]);
        break;
    case 'h':
        zs_path_line(path, (zs_point2){v[0], path->at.y});
        break;
    case 'v':
        zs_path_line(path, (zs_point2){path->at.x, v[0]});
        break;
    case 'c':
    case 's': {
        const zs_point2 *rest = p + (command == 'c');
        zs_path_cubic(path, command == 'c' ? p[0] : smooth_control(state, 'c'), rest[0], rest[1]);
        state->control = rest[0];
        curve = 'c';
        break;
    }
    case 'q':
    case 't':
        state->control = command == 'q' ? p[0] : smooth_control(state, 'q');
        zs_path_quadratic(path, state->control, p[command == 'q']);
        curve = 'q';
        break;
    case 'a':
        draw_arc(path, v);
        break;
    default:
        zs_path_close(path);
    }
    state->curve = curve;
}

// A flag is one digit, and needs nothing after it.
static bool read_numbers(const char **data, const char *kinds, zs_point2 origin, double *numbers) {
    for (; *kinds; kinds++, numbers++) {
        *data += strspn(*data, ZS_SVG_SEPARATORS);
        if (*kinds == 'f' && (**data == '0' || **data == '1')) {
            *numbers = *(*data)++ == '1';
        } else if (*kinds == 'f' || zs_svg_numbers(data, numbers, 1) != 1) {
            return false;
        }
        *numbers += *kinds == 'x' ? origin.x : (*kinds == 'y' ? origin.y : 0);
    }
    return true;
}

static char lower_case(char letter) {
    return letter >= 'A' && letter <= 'Z' ? (char)(letter - 'A' + 'a') : letter;
}

static const char *numbers_of(char letter) {
    for (size_t i = 0; i < ZS_COUNT_OF(COMMANDS); i++) {
        if (COMMANDS[i].command == lower_case(letter)) {
            return COMMANDS[i].numbers;
        }
    }
    return NULL;
}

const char *zs_svg_read_path(zs_path *path, const char *data) {
    drawing state = {.path = path};
    char letter = '\0'; // The command that numbers alone repeat.
    while (*(data += strspn(data, ZS_SVG_SEPARATORS))) {
        const char *start = data;
        letter = numbers_of(*data) ? *data++ : letter;
        const char *kinds = numbers_of(letter);
        char command = lower_case(letter);
        double numbers[7] = {0};
        if (!kinds || !read_numbers(&data, kinds, letter == command ? path->at : (zs_point2){0, 0},
                                    numbers)) {
            return start;
        }
        draw_command(&state, command, numbers);
        if (command == 'm') {
            letter = letter == 'm' ? 'l' : 'L';
        } else if (command == 'z') {
            letter = '\0';
        }
    }
    return NULL;
}
