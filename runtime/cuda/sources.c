#include "cuda/sources.h"

#include <stdlib.h>

#include "cuda/knob.h"
#include "zeroset/listing.h"
#include "zeroset/text.h"

const zs_fixed_kernel_info zs_fixed_kernels[ZS_FIXED_KERNEL_COUNT] = {
#define ZS_ROW(ID, file, function, reads_field) {file, function, reads_field},
    ZS_FIXED_KERNELS(ZS_ROW)
#undef ZS_ROW
};

char *zs_fixed_source(zs_fixed_kernel kernel, const char *printed, zs_error *error) {
    zs_text text = {0};
    if (printed) {
        zs_text_format(&text, "#define ZS_FIELD_ONLY\nnamespace printed {\n%s\n}\n", printed);
    }
    zs_text_format(&text, "#include \"cuda/device/%s\"\n", zs_fixed_kernels[kernel].file);
    return zs_text_finish(&text, error);
}

// A larger pack shares more work between samples, but takes registers, and time to compile.
static int choose_pack(const zs_kernel *kernel, bool closes) {
    uint32_t code_budget = closes ? 5000 : 1500;
    int pack = 27;
    while (pack > 1 && (pack * kernel->cost > code_budget || pack * kernel->registers > 96)) {
        pack /= 3;
    }
    return (int)knob(closes ? "ZK_PACK" : "ZK_PACK_INNER", pack);
}

char *zs_stage_source(const zs_program *program, uint32_t stage, zs_error *error) {
    uint32_t index = program->stages.items[stage].kernel;
    const zs_kernel *kernel = &program->kernels.items[index];
    const zs_unit *unit = &program->units.items[kernel->unit];
    bool closes = stage + 1 == program->stages.count;
    char *sampler = zs_listing_sampler(program, index, error);
    if (!sampler) {
        return NULL;
    }
    zs_text text = {0};
    zs_text_format(&text, "#define ZS_PACK %d\n", choose_pack(kernel, closes));
    zs_text_add(&text, "#define ZS_EACH _Pragma(\"unroll\") for (int i = 0; i < ZS_PACK; i++)\n");
    zs_text_format(&text, "#define ZS_GUARDS %u\n", unit->guard_count);
    zs_text_format(&text, "#define ZS_INPUTS %d\n", unit->input_count);
    zs_text_format(&text, "#define ZS_CARRIED_INPUT %uU\n", kernel->carried_input);
    zs_text_format(&text, "#define ZS_CLOSES %d\n", closes);
    zs_text_format(&text, "#define ZS_ALONE %d\n", program->units.count == 1);
    zs_text_format(&text, "#define ZS_CONSTANT_ARGUMENTS %d\n",
                   zs_program_fits_constant_memory(program) ? ZS_CONSTANT_MEMORY_FLOATS : 0);
    zs_text_format(&text, "namespace scene {\n%s}\n#include \"cuda/device/sample.cu\"\n", sampler);
    free(sampler);
    return zs_text_finish(&text, error);
}
