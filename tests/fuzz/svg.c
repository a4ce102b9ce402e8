// The SVG reader, and the stroking, clipping and filling of what it draws.
#include "engine/io/import/svg/svg.h"

#include "engine/base/text_file.h"
#include "engine/geometry/sweep/cap.h"
#include "harness.h"

enum {
    MOST_REPORTS = 2000
};

// Stands in for a scene's time limit.
static bool may_go_on(void *reports, const char *stage, double fraction) {
    (void)stage;
    (void)fraction;
    return ++*(int *)reports < MOST_REPORTS;
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    zs_error error = {0};
    int reports = 0;
    zs_progress progress = {may_go_on, &reports};
    char *text = zs_text_decode((const char *)bytes, size, "fuzz.svg", &error);
    zs_pen pen = {.map = ZS_AFFINE_IDENTITY};
    zs_svg_omissions omissions;
    zs_soup cap = {0};
    zs_svg_request request = {text, "fuzz.svg", 96, &progress, .keeps_overflow = size % 2};
    if (!text || !zs_svg_read(&request, &pen, &omissions, &error)) {
        zs_fuzz_require(error.message[0] != '\0', "a refusal has a message");
    } else if (pen.edges.count < MOST_REPORTS / 4) {
        zs_fuzz_require(zs_cap_outline(&pen.edges, &progress, &cap, &error) ||
                            error.status == ZS_CANCELLED,
                        "filled edges bound an area that can be cut into triangles");
    }
    zs_soup_free(&cap);
    free(pen.edges.items);
    free(text);
    return 0;
}
