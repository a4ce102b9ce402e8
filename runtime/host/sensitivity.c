#include "runtime/host/sensitivity.h"

#include <stdlib.h>

#include "runtime/host/backend.h"

// One run over the points, for as many parameters as a dual number holds.
typedef struct pass {
    zs_field *field;
    zs_dual *arguments; // Those of the seeds.
    zs_seeds seeds;
} pass;

struct zs_sensitivity {
    zs_field *field;
    ZS_ARRAY(pass) passes;
    ZS_ARRAY(zs_field *) others; // Of the stencils' shapes.
    bool takes_differences;
};

zs_sensitivity *zs_sensitivity_create(zs_field *field, zs_error *error) {
    zs_sensitivity *sensitivity = calloc(1, sizeof *sensitivity);
    if (!sensitivity) {
        (void)zs_fail_memory(error);
        return NULL;
    }
    sensitivity->field = field;
    return sensitivity;
}

void zs_sensitivity_destroy(zs_sensitivity *sensitivity) {
    if (!sensitivity) {
        return;
    }
    for (size_t i = 0; i < sensitivity->passes.count; i++) {
        free(sensitivity->passes.items[i].arguments);
    }
    for (size_t i = 0; i < sensitivity->others.count; i++) {
        zs_field_destroy(sensitivity->others.items[i]);
    }
    free(sensitivity->passes.items);
    free(sensitivity->others.items);
    free(sensitivity);
}

// The sensitivity owns any that it has to make.
static zs_field *field_of(zs_sensitivity *sensitivity, const zs_node *shape, zs_error *error) {
    zs_field *own = sensitivity->field;
    if (shape == own->program->shape) {
        return own;
    }
    zs_field *other = zs_field_create(own->backend, shape, &own->options, error);
    if (other && !zs_array_push(&sensitivity->others, other)) {
        zs_field_destroy(other);
        (void)zs_fail_memory(error);
        return NULL;
    }
    return other;
}

// The last pass if it has room, or else a new one. NULL when memory runs out.
static pass *pass_for(zs_sensitivity *sensitivity, zs_field *field) {
    size_t count = sensitivity->passes.count;
    pass *last = count > 0 ? &sensitivity->passes.items[count - 1] : NULL;
    if (last && last->field == field && last->seeds.count < ZS_SEEDED_PARAMETERS) {
        return last;
    }
    const zs_program *program = field->program;
    zs_dual *arguments = calloc(program->number_count + 1, sizeof *arguments);
    if (!arguments ||
        !zs_array_push(&sensitivity->passes, (pass){field, arguments, {.arguments = arguments}})) {
        free(arguments);
        return NULL;
    }
    for (size_t i = 0; i < program->number_count; i++) {
        arguments[i].value = program->arguments.items[i];
    }
    return &sensitivity->passes.items[count];
}

bool zs_sensitivity_add(zs_sensitivity *sensitivity, const zs_stencil *stencil,
                        const zs_rates *rates, zs_error *error) {
    zs_field *centre = field_of(sensitivity, stencil->shapes[0], error);
    if (!centre) {
        return false;
    }
    pass *own = pass_for(sensitivity, centre);
    if (!own) {
        return zs_fail_memory(error);
    }
    unsigned slot = own->seeds.count++;
    for (size_t i = 0; i < centre->program->number_count; i++) {
        zs_dual *argument = &own->arguments[i];
        float *const slots[ZS_SEEDED_PARAMETERS] = {&argument->dx, &argument->dy, &argument->dz};
        *slots[slot] = rates->items[i];
    }
    sensitivity->takes_differences |= rates->changes_tables;
    for (int side = 0; rates->changes_tables && side < 2; side++) {
        const zs_field *neighbour = field_of(sensitivity, stencil->shapes[side + 1], error);
        if (!neighbour) {
            return false;
        }
        own->seeds.neighbours[slot][side] =
            (zs_neighbour){neighbour->arguments, (float)(1 / stencil->offsets[side]),
                           (float)zs_stencil_weight(stencil, side)};
    }
    return true;
}

bool zs_sensitivity_takes_differences(const zs_sensitivity *sensitivity) {
    return sensitivity->takes_differences;
}

bool zs_sensitivity_evaluate(zs_sensitivity *sensitivity, const float *points, size_t count,
                             float *values, float *rows, bool resident, zs_error *error) {
    const zs_field *last = NULL;
    for (size_t i = 0; count > 0 && i < sensitivity->passes.count; i++) {
        pass *own = &sensitivity->passes.items[i];
        own->seeds.row_length = count;
        zs_point_batch batch = {points,           count,      values, rows, resident,
                                own->field->zero, &own->seeds};
        if (!own->field->backend->methods->evaluate(own->field, &batch, error)) {
            return false;
        }
        rows += own->seeds.count * count;
        last = own->field;
    }
    // Each pass leaves the values of its own field.
    return last == sensitivity->field ||
           (resident ? zs_field_evaluate_resident : zs_field_evaluate)(sensitivity->field, points,
                                                                       count, values, NULL, error);
}
