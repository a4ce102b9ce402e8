#include "codegen/source/unstamped.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <xxhash.h>

#include "codegen/source/field_text.h"
#include "codegen/source/stamp.h"

// The tables and the constant here record a release, and never change. Hashes are cut to 32 bits.
enum {
    RELEASED_TABLE_LAYOUT = 1
};

// zs_operation_layout of each operation that had arguments.
static const uint32_t released_layouts[] = {
    0xbef21424, 0x58139628, 0x5bd6f6ad, 0xbd610df3, 0xebf1c161, 0x18ff9851, 0xb2d5847a, 0x27b10eca,
    0x930b32cc, 0x9d7b6809, 0xb323d522, 0x288c3e20, 0x8c538b3f, 0x0fd32c28, 0x1af3b4e9, 0x5267b9d4,
    0x3debc4db, 0xc82ccb24, 0x7b33e9a9, 0x949e3149, 0x60b629cb, 0xa3d6cbc8, 0x49437700, 0x11035bef,
    0xf4a6b7d1, 0x39a44f03, 0x3d35b7cb, 0xd089ec76, 0xfe0188c6, 0xe3df9908, 0xded5782c, 0xd698743e,
    0x702110e4, 0x680241c5, 0x9cdd6df0, 0xe3b56131, 0xc9aeb567, 0x729a7c7e, 0xfa9c2592, 0x75f064cd,
    0x3751baec, 0x81cdc2f1, 0xdd626c8c, 0x968345b2, 0xb9f5e90f, 0x27bc0c13, 0xc07405ac, 0x3347b59a,
};

// Every definition that operations.cuh could hold, in the order of printing, and last the entry
// points of field.cuh. Each is the length and XXH3 hash of its zs_source_code.
static const struct {
    uint32_t length;
    uint32_t hash;
} released_definitions[] = {
    {54, 0xcde47ba6},   {64, 0x81188db0},  {76, 0xad4ebe7c},  {64, 0xae62bd26},   {72, 0x0fd10bc2},
    {393, 0x43971024},  {102, 0x968c06d2}, {103, 0x8e106c47}, {147, 0xb8668f28},  {44, 0x45fbec38},
    {39, 0xb8cc732f},   {18, 0xd27c1cae},  {23, 0xf11e9481},  {58, 0xad3e8cf8},   {52, 0xc2c6c613},
    {52, 0x1c8ac74d},   {97, 0xb38c44bf},  {52, 0x3159e95a},  {44, 0xfc980e9f},   {67, 0x9279f2ad},
    {186, 0x0445447f},  {50, 0xa5f2c0bc},  {97, 0x767aacaf},  {97, 0xc1cbe47f},   {170, 0x64ddd64f},
    {170, 0x7014272b},  {61, 0x5e2dd43e},  {246, 0xef4054ee}, {51, 0xb0fe4837},   {86, 0xf3d9f29f},
    {103, 0x0ad87976},  {53, 0x43f12f78},  {51, 0x395e32ed},  {78, 0x18f883a9},   {71, 0x5af56ced},
    {119, 0x3aab0946},  {74, 0xffaa852a},  {68, 0xbcb77614},  {87, 0x2a6c10e1},   {28, 0xc4aff4bf},
    {654, 0x507e93e2},  {61, 0x13f0a3c6},  {61, 0xd38bcef9},  {71, 0x65e27e37},   {401, 0x9c234358},
    {303, 0x45d26571},  {61, 0xf0ab90a0},  {78, 0xbd46e5fd},  {78, 0xac525373},   {27, 0xef737170},
    {112, 0x9a111d7e},  {494, 0x92395871}, {599, 0xd97af924}, {65, 0x8d820099},   {106, 0xd8e0542b},
    {80, 0x6d1aaed0},   {118, 0x49195b17}, {160, 0x7319b362}, {151, 0x102f474a},  {114, 0xf08eef8f},
    {114, 0x6afdd435},  {132, 0x283c31c0}, {146, 0xaa68e056}, {165, 0xfd91b500},  {86, 0x87d90a02},
    {151, 0xe321d2e7},  {98, 0x3b41d8cf},  {91, 0x8d52bcba},  {90, 0x073f743d},   {110, 0xf6b2739b},
    {110, 0xf397aebb},  {99, 0x31a276b5},  {92, 0x3d77783c},  {123, 0x3a2f8768},  {209, 0xf9b6f702},
    {270, 0xf3e336ad},  {81, 0x97dde2f7},  {79, 0x474755de},  {88, 0x3e531da8},   {180, 0x5e18a9e9},
    {109, 0x99912fa2},  {112, 0xb75819a2}, {98, 0x9258bee5},  {130, 0x2c7881e6},  {104, 0xb1e7a4d8},
    {105, 0x8a8a3157},  {128, 0xa65439a4}, {158, 0x5aefd998}, {155, 0xba3f1bae},  {111, 0xb5578bc3},
    {240, 0xf062755d},  {106, 0x50e93eb8}, {114, 0x89d241b9}, {70, 0xba3a4567},   {74, 0xf95e5546},
    {72, 0x7d8dac4d},   {69, 0x6eaeb9c8},  {21, 0x9bcecf1b},  {22, 0xc202e8b8},   {112, 0xad0c7ed9},
    {95, 0x64971fbc},   {121, 0xc9219fb5}, {239, 0x94f7fa3f}, {187, 0x7068f463},  {200, 0xd9292ff2},
    {110, 0xfeafd4c2},  {264, 0xcf0d29ef}, {126, 0x65c18664}, {126, 0x352c1554},  {158, 0xfcdcc692},
    {223, 0xeb870c5a},  {333, 0x363a372c}, {96, 0x31fb723e},  {517, 0x2d042e25},  {150, 0x3deee59c},
    {152, 0xa8d1bd52},  {152, 0xff257293}, {95, 0x5ea69a8c},  {95, 0xe7e42686},   {170, 0xd3107371},
    {285, 0x7d791e23},  {147, 0x8ac9688f}, {206, 0x364fa862}, {259, 0x47abe9cf},  {112, 0x127cd144},
    {109, 0x9fd8f7e9},  {126, 0xbbfb643e}, {419, 0xb9462dd0}, {164, 0x86d14102},  {214, 0xdff21d51},
    {186, 0x659b3398},  {166, 0xfe4695c7}, {234, 0x2d35b3bc}, {412, 0x2ca0cf70},  {86, 0xd719c959},
    {86, 0x34e9cf6d},   {217, 0x4c1004d7}, {153, 0xf7ce2ba2}, {153, 0x4e669d9f},  {124, 0xd857f54c},
    {366, 0xcead15ff},  {121, 0xcf48a5ab}, {159, 0x48fa22e8}, {105, 0x28cf32dd},  {23, 0xf11a845c},
    {22, 0x0abc549f},   {55, 0xc312a83a},  {89, 0xbaeadbbf},  {134, 0xe1145ca1},  {109, 0xfcf41494},
    {102, 0xd5a5b57b},  {94, 0x619a6baf},  {81, 0xe91ba78d},  {94, 0xd4f7b76f},   {140, 0x69f4e463},
    {97, 0x97349c63},   {108, 0x18b54a65}, {117, 0x5012b0e7}, {216, 0x56e2f68e},  {258, 0x844b6a26},
    {72, 0x1bc74811},   {413, 0xec675e0a}, {86, 0x9b39d8a9},  {99, 0x409b69f4},   {221, 0x596a9cd2},
    {608, 0x74567b90},  {95, 0x240d169e},  {435, 0xdea12cbb}, {137, 0x964942b1},  {58, 0xde69bf72},
    {523, 0x76e5e423},  {118, 0xd3df3a79}, {259, 0x862c5845}, {183, 0x2da6983a},  {549, 0x86dc11a2},
    {66, 0xbd7736be},   {193, 0xe5004e0a}, {127, 0x0f1ecaaf}, {120, 0xd5fbf712},  {276, 0x2437c02f},
    {497, 0xdb0cd23d},  {151, 0x7ce13e38}, {669, 0xf89f7640}, {743, 0xbd4a905c},  {385, 0xdfadd40a},
    {74, 0x9b982ee5},   {24, 0x0018d8ed},  {26, 0x343da71a},  {1112, 0xcecdd07f}, {119, 0x5b1c6177},
    {68, 0x10727257},   {60, 0xcc10c3f7},  {83, 0x5ebf3c79},  {43, 0x8fd7b9a2},   {24, 0x8a280dd6},
    {30, 0x29e66a30},   {106, 0xedc1b429}, {131, 0x330b0a13}, {151, 0xb19d462d},  {427, 0x2d29e12b},
    {168, 0xa9617010},  {276, 0x040b3f65}, {576, 0xfd63fa3f}, {627, 0x111d88b6},  {118, 0x2922ef44},
    {161, 0x308572d2},  {76, 0xceceee63},  {320, 0x9cca0281}, {200, 0x6615841e},  {766, 0x52f856a2},
    {1184, 0x9492b665}, {70, 0x0ae8e3a3},  {20, 0x736e035f},  {493, 0x91c64859},  {458, 0xc4ee3c48},
    {539, 0x9b4c3fc2},  {109, 0x407569d9}, {248, 0x26871336}, {162, 0xe5b0a789},  {72, 0xdde59f91},
    {98, 0xf1d88408},   {382, 0x07c52d86}, {129, 0x0ab22203}, {27, 0xc2e38ad2},   {252, 0x0e36f747},
    {118, 0x6cef9b9c},  {94, 0xd9786df8},  {342, 0xca876c66}, {400, 0x5aa30260},  {121, 0xe214fb16},
    {210, 0x70f36fec},  {197, 0x063a285b}, {264, 0xcd473c3b}, {82, 0x1034714f},   {550, 0x975c2030},
    {218, 0x5abe208a},  {74, 0x276d6422},  {25, 0x3b6b948c},  {192, 0x16f8aa15},  {519, 0xaf5d1208},
    {423, 0x6baf0d76},  {217, 0xee9d26c0}, {166, 0xef5c84a9}, {240, 0x038c5ee5},  {387, 0x1aabf2f0},
    {610, 0x6f7a1bdd},  {143, 0xbf2e26c1}, {575, 0x4f6c86b3}, {394, 0x1bf9ca65},  {119, 0xc170eccc},
    {40, 0x789507e9},   {78, 0xcbe75678},  {198, 0x9b34e97e}, {158, 0x83694842},  {81, 0x0d1bb236},
    {148, 0x536d6faa},  {148, 0xd6c15673}, {148, 0x39092728}, {148, 0xd6a3c2c2},  {124, 0xb1c03555},
    {220, 0x8b535300},  {235, 0x1a08f4ee}, {169, 0xa5fc26f8}, {202, 0x15b236a7},  {202, 0x2ab1581f},
    {226, 0xd5cdc649},  {226, 0x8e949dfe}, {187, 0x1be3d3d9}, {175, 0x61f8eceb},  {226, 0x33b74d92},
    {259, 0x4bb73cf5},  {181, 0xa3d71e38}, {175, 0x7af91ae3}, {181, 0x5a964e26},  {202, 0xe7b65dae},
    {226, 0x20a99607},  {292, 0x864ed79f}, {259, 0x2b618bc5}, {187, 0x9534db74},  {187, 0x287127a0},
    {169, 0x3e061d8c},  {169, 0xdb15956a}, {169, 0x65160ad6}, {175, 0xacb611cb},  {175, 0x80eca4a7},
    {175, 0x8f283e29},  {214, 0x435e4a5e}, {169, 0x675e28df}, {169, 0x4c108d78},  {247, 0xea763497},
    {349, 0xb869c407},  {394, 0xef645251}, {358, 0x496ebf72}, {394, 0x0ad0d72f},  {289, 0x45bf6879},
    {50, 0xf242433f},   {118, 0x09633935}, {345, 0xff72dc24}, {322, 0x291ade4f},  {652, 0x21e1b3b0},
    {149, 0x6152e2d3},  {174, 0x1b84147a}, {210, 0x97e1f0f4}, {365, 0xba74ca0a},  {615, 0xe05ace9d},
    {114, 0x2445b158},  {247, 0x32b71eed}, {409, 0xca4f820d}, {247, 0x0c90355b},  {199, 0x1d3553ed},
    {196, 0x5acbf294},  {156, 0xb22b46ea}, {399, 0x2f2b1bdb}, {324, 0x7dfac108},  {416, 0x4359a252},
    {280, 0xdbca0d9b},  {252, 0x2e3e567f}, {480, 0x7165cfdc}, {68, 0x5c78fd85},   {93, 0xe2697400},
    {143, 0x4747d1a3},  {151, 0xfc2806a2}, {468, 0x06f5562b}, {151, 0x24542e42},  {464, 0x3221bf00},
    {61, 0x75854c23},   {68, 0x037e31de},  {54, 0xc946732f},  {186, 0x0c9dc88b},  {192, 0x4a4af09f},
    {202, 0xef866302},  {210, 0x8ca88c0a}, {202, 0xdb17f407}, {210, 0x4b08bcec},  {90, 0x10e7a2f0},
    {102, 0x4d4ad912},  {87, 0x570e2c6c},  {56, 0x055f0c8f},  {98, 0xd1c1700e},   {61, 0x09786baf},
    {176, 0x3703a53f},  {461, 0xb0cc2184}, {218, 0xad000cdc}, {216, 0x9dfae089},  {229, 0xab386120},
    {62, 0x0c967744},   {100, 0x5bfc4f04}, {112, 0x0c6fde1b}, {243, 0x6f3b255c},  {128, 0xe149aec6},
    {883, 0xb2d39e66},
};

static bool was_released(uint64_t layout) {
    bool found = layout == 0;
    for (size_t i = 0; !found && i < ZS_COUNT_OF(released_layouts); i++) {
        found = released_layouts[i] == (uint32_t)layout;
    }
    return found;
}

bool zs_unstamped_layout_holds(const zs_program *program) {
    bool holds = !program->has_tables || ((int)ZS_TABLE_LAYOUT == (int)RELEASED_TABLE_LAYOUT &&
                                          !zs_has_foreign_signs(program));
    for (size_t i = 0; holds && i < program->statements.count; i++) {
        const zs_statement *statement = &program->statements.items[i];
        holds = was_released(zs_placement_layout(statement)) &&
                was_released(zs_operation_layout(statement->op));
    }
    return holds;
}

// A folder holds only the definitions that its scene uses, so any may be absent.
static const char *skip_definitions(const char *code) {
    for (size_t i = 0; i < ZS_COUNT_OF(released_definitions); i++) {
        size_t length = released_definitions[i].length;
        if (strnlen(code, length) == length &&
            (uint32_t)XXH3_64bits(code, length) == released_definitions[i].hash) {
            code += length;
        }
    }
    return code;
}

// The size of zs_arguments is left open, as it follows the scene's tables.
static bool is_released_ending(const char *code) {
    int length = 0;
    (void)sscanf(code,
                 "#defineZS_STRUCTURE0x%*[0-9a-f]#ifdefined(__CUDACC__)&&!defined(ZS_FIELD_ONLY)"
                 "%*[a-z_](16)floatzs_arguments[%*[0-9]];%n",
                 &length);
    return length > 0 && *skip_definitions(code + length) == '\0';
}

// The statements differ from scene to scene, so they are compared with today's.
static char *code_of_statements(const zs_program *program, zs_error *error) {
    zs_printer printer = zs_printer_create(program, "");
    zs_text text = {0};
    for (uint32_t kernel = 0; kernel < program->kernels.count; kernel++) {
        zs_print_kernel(&printer, &text, kernel);
    }
    zs_print_driver(program, &text);
    zs_printer_free(&printer);
    char *source = zs_text_finish(&text, error);
    char *code = source ? zs_source_code(source, error) : NULL;
    free(source);
    return code;
}

bool zs_unstamped_find_edits(const zs_program *program, const char *source, bool *edited,
                             zs_error *error) {
    char *code = zs_source_code(source, error);
    char *statements = code ? code_of_statements(program, error) : NULL;
    bool ok = statements != NULL;
    if (ok) {
        const char *rest = skip_definitions(code);
        size_t length = strlen(statements);
        *edited = strncmp(rest, statements, length) != 0 || !is_released_ending(rest + length);
    }
    free(code);
    free(statements);
    return ok;
}
