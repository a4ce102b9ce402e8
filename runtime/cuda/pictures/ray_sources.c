#include "cuda/pictures/ray_sources.h"

#include <inttypes.h>
#include <stdlib.h>

#include "zeroset/fold_order.h"
#include "zeroset/listing.h"
#include "zeroset/text.h"

// Rays stray through all of a scene at once, so its distinct code must fit a GPU's instruction
// cache. Past that they wait for instructions, and run several times slower than the interpreter.
enum {
    MOST_DISTINCT_COST = 3500,
    // Units of this many nodes have more in common, and may bring a scene down by a few times.
    FINER_SPLIT = 32,
    MOST_FINER_COST = 4 * MOST_DISTINCT_COST,
};

static uint64_t distinct_cost(const zs_program *program) {
    uint64_t cost = 0;
    for (size_t i = 0; i < program->kernels.count; i++) {
        cost += program->kernels.items[i].cost;
    }
    return cost;
}

bool zs_suits_rays(const zs_program *program) {
    return distinct_cost(program) <= MOST_DISTINCT_COST;
}

// Units of one node need only a kernel for each kind. Between the two sizes, a warp's rays would
// too seldom be in the same one.
zs_program *zs_recut_for_rays(const zs_program *program, zs_error *error) {
    if (distinct_cost(program) <= MOST_FINER_COST) {
        zs_program *finer = zs_program_create(program->shape, FINER_SPLIT, error);
        if (!finer || zs_suits_rays(finer)) {
            return finer;
        }
        zs_program_destroy(finer);
    }
    return zs_program_create(program->shape, 1, error);
}

// The frame has an interpreter only for colours.
static bool interprets_heavy_operations(const zs_program *program) {
    return program->has_heavy_operations && program->shape->has_color;
}

uint64_t zs_ray_part_structure(const zs_program *program, size_t part) {
    if (part == ZS_FRAME_PART) {
        return program->shape->has_color + interprets_heavy_operations(program);
    }
    if (part == ZS_TABLE_PART) {
        uint64_t hash = ZS_TABLE_PART;
        for (size_t i = 0; i < program->kernels.count; i++) {
            hash = zs_structure_mix(hash, program->kernels.items[i].structure);
        }
        return hash;
    }
    const zs_kernel *kernel = &program->kernels.items[part - ZS_FIRST_UNIT_PART];
    return zs_structure_mix(kernel->structure, kernel->carried_input);
}

static void print_frame(const zs_program *program, zs_text *text) {
    if (!program->shape->has_color) {
        zs_text_add(text, "#define ZS_COLORLESS\n");
    }
    if (!interprets_heavy_operations(program)) {
        zs_text_add(text, "#define ZS_PLAIN_OPERATIONS_ONLY\n");
    }
    zs_text_add(text, "#define ZS_GENERATED_FIELD\n#include \"cuda/device/trace.cu\"\n");
}

static void print_table(const zs_program *program, zs_text *text) {
    zs_text_add(text, "#define ZS_EACH_KERNEL(ROW)");
    for (size_t i = 0; i < program->kernels.count; i++) {
        zs_text_format(text, " ROW(x%016" PRIx64 ")", program->kernels.items[i].structure);
    }
    zs_text_add(text, "\n#include \"cuda/device/ray_table.cu\"\n");
}

static void print_unit(const zs_program *program, uint32_t index, zs_text *text) {
    const zs_kernel *kernel = &program->kernels.items[index];
    char *sampler = zs_listing_slope_sampler(program, index, NULL);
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
