// From each of a few starts, Newton's method goes to each face. On either side of it the point then
// slides along the face toward lower values of the field, as in the relaxation method (Motzkin and
// Schoenberg, 1954). That finds the solid in a corner between faces, or where a curved one barely
// pokes through another.
#include "engine/model/bounds/faces.h"

#include "engine/base/box.h"

enum {
    MOST_FACES = 8,    // A box with more is better halved.
    STARTS = 9,        // The centre, and one for each corner.
    NEWTON_STEPS = 8,  // A distance needs one, and most formulas four.
    LANDING_SIDES = 2, // From a start to a face that cuts the box is less than this many sides.
    SLIDES = 6,        // Each takes a curved face a sixteenth as far from a tangent one.
    // A box may be this part of the solid. Two primitives have no detail to hide between the
    // starts.
    PARTS_FOR_TWO_PRIMITIVES = 4,
    PARTS = 16,
    PARTS_FOR_FORMULAS = 1024, // Unless faces are flush. A formula need not point to its solid.
};

static const double OVERSHOOT = 1.5; // Lands a slide within the solid, and not on its edge.
static const double PARALLEL = 0.1;  // The sine of the most that back to back faces may differ by.

typedef struct inspection {
    zs_probe *probe;
    const zs_box *box;
    zs_box near; // Points may stray this far, where the pruned list only resembles the field.
    double grain;
    zs_faces_finding finding;
    zs_vector inside;
} inspection;

typedef struct face_list {
    size_t steps[MOST_FACES];
    size_t count;
    size_t meetings; // Booleans in which both operands may change sign.
    bool has_table;
    bool has_formula; // Or another leaf that has no bounds rule, such as a lattice.
} face_list;

static bool holds(const zs_box *box, zs_vector point) {
    return point.x >= box->low[0] && point.y >= box->low[1] && point.z >= box->low[2] &&
           point.x <= box->high[0] && point.y <= box->high[1] && point.z <= box->high[2];
}

static bool may_change_sign(const zs_probe *probe, size_t step) {
    zs_interval interval = probe->intervals[step].intervals[0];
    return interval.low <= 0 && interval.high >= 0;
}

// Adds a step unless it is a sharp boolean, which has only the faces of its operands.
static void add_face(const zs_probe *probe, size_t step, face_list *faces) {
    const zs_operation *operation = &zs_operations[probe->pruned.items[step].node->op];
    bool is_sharp = operation->choice != ZS_CHOICE_NONE && operation->reach == ZS_REACH_NONE;
    if (!is_sharp && may_change_sign(probe, step) && faces->count++ < MOST_FACES) {
        faces->steps[faces->count - 1] = step;
    }
}

static face_list list_faces(zs_probe *probe, const zs_box *box) {
    face_list faces = {0};
    const zs_steps *list = &probe->pruned;
    probe->spent += list->count;
    zs_steps_bound(list, box, probe->intervals);
    for (size_t i = 1; i < list->count; i++) {
        const zs_node *node = list->items[i].node;
        const uint32_t *operands = list->items[i].operands;
        const zs_operation *operation = &zs_operations[node->op];
        faces.has_table |= node->table != NULL;
        faces.has_formula |=
            node->child_count == 0 && !operation->support && node->op != ZS_OP_HALF_SPACE;
        if (operation->choice != ZS_CHOICE_NONE && may_change_sign(probe, i)) {
            add_face(probe, operands[0], &faces);
            add_face(probe, operands[1], &faces);
            faces.meetings +=
                may_change_sign(probe, operands[0]) && may_change_sign(probe, operands[1]);
        }
    }
    add_face(probe, list->count - 1, &faces);
    return faces;
}

// Moves the point onto the face. False if it strays, or does not arrive.
static bool land(const inspection *state, size_t face, zs_vector *point, zs_vector *normal) {
    double value = zs_probe_step(state->probe, face, *point);
    for (int i = 0; i < NEWTON_STEPS; i++) {
        zs_vector gradient = zs_probe_gradient(state->probe, face, *point, value, state->grain);
        double slope = zs_vector_length(gradient);
        *normal = zs_vector_unit(gradient);
        *point = zs_vector_along(*point, *normal, -value / slope);
        if (!holds(&state->near, *point)) { // Also if it is NaN.
            return false;
        }
        value = zs_probe_step(state->probe, face, *point);
        if (fabs(value) < slope * state->grain / 4) {
            return true;
        }
    }
    return false;
}

// Slides just beside the face, on the side with this sign. Returns whether the field came to change
// only across the face, as it does where another lies parallel.
static bool slide(inspection *state, size_t face, zs_vector point, zs_vector normal, int side) {
    size_t field = state->probe->pruned.count - 1;
    bool is_parallel = false;
    for (int i = 0; i < SLIDES; i++) {
        zs_vector beside = zs_vector_along(point, normal, side * state->grain);
        double value = zs_probe_field(state->probe, beside);
        if (zs_probe_is_solid(state->probe, beside, value, state->grain)) {
            state->finding = holds(state->box, beside) ? ZS_FACES_SOLID : ZS_FACES_NEAR_SOLID;
            state->inside = beside;
            return false;
        }
        zs_vector gradient = zs_probe_gradient(state->probe, field, beside, value, state->grain);
        zs_vector along = zs_vector_along(gradient, normal, -zs_vector_dot(gradient, normal));
        double slope = zs_vector_length(along);
        is_parallel |= slope < PARALLEL * zs_vector_length(gradient);
        double distance = OVERSHOOT * value / slope;
        point = zs_vector_along(point, along, -distance / slope);
        if (!(fabs(distance) < zs_box_longest_side(state->box)) ||
            !land(state, face, &point, &normal)) {
            break;
        }
    }
    return is_parallel;
}

// A corner's start lies a little beyond it, so that it is past any plane that cuts the box. The
// axes differ, so that it is on no plane of symmetry.
static zs_vector start_of(const inspection *state, int start) {
    static const double beyond[3] = {0.11, 0.13, 0.17};
    const zs_box *box = state->box;
    double place[3];
    for (int axis = 0; axis < 3; axis++) {
        double offset = zs_box_side(box, axis) / 2 + beyond[axis] * zs_box_longest_side(box);
        bool is_central = start == 0 || zs_probe_is_flat(state->probe, axis, state->grain);
        place[axis] = (box->low[axis] + box->high[axis]) / 2;
        place[axis] += is_central ? 0 : start >> axis & 1 ? offset : -offset;
    }
    return (zs_vector){place[0], place[1], place[2]};
}

zs_faces_finding zs_faces_inspect(zs_probe *probe, const zs_box *box, double size, double grain,
                                  zs_vector *inside) {
    double side = zs_box_longest_side(box);
    if (side > size / PARTS_FOR_TWO_PRIMITIVES) {
        return ZS_FACES_UNKNOWN;
    }
    face_list faces = list_faces(probe, box);
    if (faces.count > MOST_FACES ||
        ((faces.has_table || faces.has_formula || faces.meetings > 1) && side > size / PARTS)) {
        return ZS_FACES_UNKNOWN;
    }
    inspection state = {probe, box, zs_box_grown(*box, LANDING_SIDES * side), .grain = grain};
    bool is_flush = false;
    for (size_t i = 0; i < STARTS * faces.count; i++) {
        size_t face = faces.steps[i % faces.count];
        zs_vector point = start_of(&state, (int)(i / faces.count));
        zs_vector normal;
        int parallel_sides = 0;
        bool has_landed = land(&state, face, &point, &normal);
        for (int sign = -1; has_landed && sign <= 1; sign += 2) {
            parallel_sides += slide(&state, face, point, normal, sign);
            if (state.finding != ZS_FACES_UNKNOWN) {
                *inside = state.inside;
                return state.finding;
            }
        }
        is_flush |= parallel_sides == 2;
    }
    if (is_flush) {
        return ZS_FACES_FLUSH;
    }
    return faces.has_formula && side > size / PARTS_FOR_FORMULAS ? ZS_FACES_UNKNOWN
                                                                 : ZS_FACES_CLEAR;
}
