#include "cuda/pictures/ray_sources.h"

#include <inttypes.h>
#include <stdlib.h>

#include "zeroset/fold_order.h"
#include "zeroset/listing.h"
#include "zeroset/text.h"

// Gradients take three times as long as values to compile, and a ray needs one for many of those.
enum {
    MOST_KERNELS_WITH_SLOPES = 32
};

static bool generates_slopes(const zs_program *program) {
    return program->kernels.count <= MOST_KERNELS_WITH_SLOPES;
}

// The frame has an interpreter only for colours, and for gradients that are not generated.
static bool interprets_heavy_operations(const zs_program *program) {
    return program->has_heavy_operations &&
           (program->shape->has_color || !generates_slopes(program));
}

uint64_t zs_ray_part_structure(const zs_program *program, size_t part) {
    uint64_t hash = zs_structure_mix(ZS_TABLE_PART, generates_slopes(program));
    if (part == ZS_FRAME_PART) {
        return zs_structure_mix(hash, 2 * program->shape->has_color +
                                          interprets_heavy_operations(program));
    }
    if (part == ZS_TABLE_PART) {
        for (size_t i = 0; i < program->kernels.count; i++) {
            hash = zs_structure_mix(hash, program->kernels.items[i].structure);
        }
        return hash;
    }
    const zs_kernel *kernel = &program->kernels.items[part - ZS_FIRST_UNIT_PART];
    return zs_structure_mix(zs_structure_mix(hash, kernel->carried_input), kernel->structure);
}

static void print_frame(const zs_program *program, zs_text *text) {
    if (generates_slopes(program)) {
        zs_text_add(text, "#define ZS_GENERATED_SLOPES\n");
    }
    if (!program->shape->has_color) {
        zs_text_add(text, "#define ZS_COLORLESS\n");
    }
    if (!interprets_heavy_operations(program)) {
        zs_text_add(text, "#define ZS_PLAIN_OPERATIONS_ONLY\n");
    }
    zs_text_add(text, "#define ZS_GENERATED_VALUES\n#include \"cuda/device/trace.cu\"\n");
}

static void print_table(const zs_program *program, zs_text *text) {
    zs_text_format(text, "#define ZS_SLOPES %d\n", generates_slopes(program));
    zs_text_add(text, "#define ZS_EACH_KERNEL(ROW)");
    for (size_t i = 0; i < program->kernels.count; i++) {
        zs_text_format(text, " ROW(x%016" PRIx64 ")", program->kernels.items[i].structure);
    }
    zs_text_add(text, "\n#include \"cuda/device/ray_table.cu\"\n");
}

static void print_unit(const zs_program *program, uint32_t index, zs_text *text) {
    const zs_kernel *kernel = &program->kernels.items[index];
    bool slopes = generates_slopes(program);
    char *sampler = (slopes ? zs_listing_slope_sampler : zs_listing_sampler)(program, index, NULL);
    if (!sampler) {
        text->failed = true;
        return;
    }
    // A host's own headers must come before the namespace.
    zs_text_add(text, "#include \"trace/leg.h\"\n#define ZS_PACK 1\n"
                      "#define ZS_EACH for (int i = 0; i < ZS_PACK; i++)\n");
    zs_text_format(text, "#define ZS_NAMED(prefix) prefix##x%016" PRIx64 "\n", kernel->structure);
    zs_text_format(text, "#define ZS_INPUTS %d\n", program->units.items[kernel->unit].input_count);
    zs_text_format(text, "#define ZS_CARRIED_INPUT %uU\n", kernel->carried_input);
    zs_text_format(text, "#define ZS_SLOPES %d\n", slopes);
    zs_text_format(text, "namespace {\nnamespace scene {\n%s}\n", sampler);
    zs_text_add(text, "}\n#include \"cuda/device/ray_unit.cu\"\n");
    free(sampler);
}

char *zs_ray_part_source(const zs_program *program, size_t part, zs_error *error) {
    zs_text text = {0};
    if (part == ZS_FRAME_PART) {
        print_frame(program, &text);
    } else if (part == ZS_TABLE_PART) {
        print_table(program, &text);
    } else {
        print_unit(program, (uint32_t)(part - ZS_FIRST_UNIT_PART), &text);
    }
    return zs_text_finish(&text, error);
}

void zs_list_unit_kernels(const zs_program *program, unsigned *kernels) {
    for (size_t i = 0; i < program->units.count; i++) {
        kernels[i] = program->stages.items[program->units.items[i].stage].kernel;
    }
}
