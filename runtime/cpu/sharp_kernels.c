// The passes of kernels/sharpen/, but for repair. The build defines ZS_SHARP_KERNELS for each
// instruction set.
#include "runtime/cpu/cpu.h"
#include "runtime/cpu/fine_tapes.h"
#include "runtime/host/sharpening.h"
#include "runtime/kernels/sharpen/features.h"
#include "runtime/kernels/sharpen/project.h"
#include "runtime/kernels/sharpen/submesh.h"

static void screen(const zs_sharpening *work, unsigned rank, zs_reader reader) {
    zs_dual corners[ZS_CORNERS];
    for (unsigned corner = 0; corner < ZS_CORNERS; corner++) {
        corners[corner] = zs_read_corner(work, rank, corner, reader);
    }
    zs_screen_brick(work, rank, corners, 0, 1);
}

bool ZS_SHARP_KERNELS(void *context, size_t begin, size_t end, zs_cpu_worker *worker) {
    static void (*const reading[ZS_SHARP_PASSES])(const zs_sharpening *, unsigned, zs_reader) = {
        [ZS_PASS_SCREEN] = screen,
        [ZS_PASS_PROJECT] = zs_project_share,
        [ZS_PASS_FEATURES] = zs_feature_patch,
    };
    static void (*const others[ZS_SHARP_PASSES])(const zs_sharpening *, unsigned) = {
        [ZS_PASS_SEARCH] = zs_search_brick,     [ZS_PASS_FANS] = zs_put_fan_part,
        [ZS_PASS_MARK] = zs_mark_submesh,       [ZS_PASS_EXTRACT] = zs_extract_submesh,
        [ZS_PASS_RESTORE] = zs_restore_submesh, [ZS_PASS_CLOSE] = zs_close_holes,
    };
    const zs_sharpener *self = context;
    const zs_cpu *cpu = (const zs_cpu *)self->job->field->backend;
    zs_surface surface = self->work.surface;
    zs_fine_tapes fine_tapes;
    if (self->pass != ZS_PASS_SCREEN) { // That reads each corner of a brick once.
        zs_fine_tapes_begin(&fine_tapes, &surface.grid, cpu->kernels, &worker->pruner);
        surface.shorten = zs_fine_tape_at;
        surface.shortener = &fine_tapes;
    }
    zs_reader reader = {&surface, (zs_dual *)worker->registers};
    for (unsigned item = (unsigned)begin; item < end; item++) {
        if (reading[self->pass]) {
            reading[self->pass](&self->work, item, reader);
        } else {
            others[self->pass](&self->work, item);
        }
    }
    return true;
}
