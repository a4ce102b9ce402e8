#include "cuda/pictures/ray_plan.h"

#include <stdlib.h>

#include "common/layout.h"
#include "cuda/pictures/ray_sources.h"

static bool upload_tables(zs_ray_plan *self, zs_cuda *cuda, const unsigned *kernels) {
    const zs_program *program = self->program;
    const struct {
        const void *items;
        size_t size;
    } tables[] = {
        {program->seats.items, program->seats.count * sizeof(zs_seat)},
        {program->units.items, program->units.count * sizeof(zs_unit)},
        {program->wires.items, program->wires.count * sizeof(zs_wire)},
        {kernels, program->units.count * sizeof *kernels},
    };
    zs_layout layout = {0};
    for (size_t i = 0; i < ZS_COUNT_OF(tables); i++) {
        zs_layout_add(&layout, tables[i].size, 1);
    }
    layout = (zs_layout){.base = zs_picture_reserve(cuda, &self->tables, layout.size)};
    void *resident[ZS_COUNT_OF(tables)] = {0};
    bool ok = layout.base != NULL;
    for (size_t i = 0; ok && i < ZS_COUNT_OF(tables); i++) {
        resident[i] = zs_layout_add(&layout, tables[i].size, 1);
        ok = zs_cuda_copy(cuda, resident[i], tables[i].items, tables[i].size);
    }
    self->units = (zs_unit_tables){resident[0], resident[1], resident[2], resident[3]};
    return ok && zs_cuda_finish(cuda);
}

bool zs_ray_plan_follow(zs_ray_plan *self, const zs_field *field) {
    zs_cuda *cuda = zs_cuda_of(field);
    uint64_t number = ((const zs_cuda_field *)field->state)->number;
    if (self->field_number == number) {
        return true;
    }
    zs_program_destroy(self->recut);
    *self = (zs_ray_plan){.program = field->program, .tables = self->tables};
    if (!zs_suits_rays(field->program)) {
        self->program = self->recut = zs_recut_for_rays(field->program, cuda->error);
    }
    if (!self->program) {
        return false;
    }
    unsigned *kernels = calloc(self->program->units.count, sizeof *kernels);
    if (!kernels) {
        return zs_fail_memory(cuda->error);
    }
    zs_list_unit_kernels(self->program, kernels);
    bool ok = upload_tables(self, cuda, kernels);
    free(kernels);
    self->field_number = ok ? number : 0;
    return ok;
}

void zs_ray_plan_free(zs_ray_plan *self, zs_cuda *cuda) {
    zs_program_destroy(self->recut);
    zs_picture_release(cuda, &self->tables, 1);
}
