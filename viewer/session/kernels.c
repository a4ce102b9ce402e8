#include "viewer/session/kernels.h"

#include <stdio.h>
#include <stdlib.h>

#include "codegen/source/listing.h"

static void describe(const zs_field *field, uint32_t index, kernel_entry *entry) {
    const zs_kernel *kernel = &zs_field_describe(field).program->kernels.items[index];
    snprintf(entry->name, sizeof entry->name,
             kernel->unit_count > 1 ? "Kernel %u, for %u sub-trees" : "Kernel %u", index,
             kernel->unit_count);

    zs_kernel_info info = zs_field_describe_kernel(field, index);
    char compiled[64] = "interpreted";
    if (info.ready) {
        snprintf(compiled, sizeof compiled,
                 info.cached && info.compile_ms == 0 ? "%d registers, cached"
                                                     : "%d registers, %.0f ms",
                 info.registers, info.compile_ms);
    }
    snprintf(entry->figures, sizeof entry->figures, "%u live value%s, %s", kernel->registers,
             kernel->registers == 1 ? "" : "s", compiled);
}

kernel_list *kernel_list_create(const zs_field *field, zs_error *error) {
    zs_field_info info = zs_field_describe(field);
    size_t count = info.program->kernels.count;
    kernel_list *self = calloc(1, sizeof *self + count * sizeof *self->entries);
    if (!self) {
        zs_fail_memory(error);
        return NULL;
    }
    char pending[32] = "";
    if (info.kernels_pending > 0) {
        snprintf(pending, sizeof pending, "; %d compiling", info.kernels_pending);
    }
    snprintf(self->summary, sizeof self->summary, "%zu statements in %zu kernel%s%s.",
             info.program->statements.count, count, count == 1 ? "" : "s", pending);
    for (; self->count < count; self->count++) {
        kernel_entry *entry = &self->entries[self->count];
        describe(field, (uint32_t)self->count, entry);
        entry->source = zs_listing_kernel(info.program, (uint32_t)self->count, error);
        if (!entry->source) {
            kernel_list_destroy(self);
            return NULL;
        }
    }
    return self;
}

void kernel_list_destroy(kernel_list *self) {
    for (size_t i = 0; self && i < self->count; i++) {
        free(self->entries[i].source);
    }
    free(self);
}
