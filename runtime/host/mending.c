#include "runtime/host/mending.h"

#include "runtime/host/ranges.h"

typedef struct pass_run {
    const zs_mender *mender;
    void (*pass)(const zs_mender *mender, unsigned item);
} pass_run;

static void visit(void *context, size_t item) {
    const pass_run *run = context;
    run->pass(run->mender, (unsigned)item);
}

#define ZS_FOR_ALL(mender, count, lanes, pass)                                                     \
    zs_for_each(((zs_host_mender *)(mender))->threads, count, visit, &(pass_run){mender, pass})

#include "runtime/kernels/sharpen/repair/mend.h"

void zs_lay_out_mender(zs_mender *mender, zs_layout *zeroed, zs_layout *rest) {
    size_t vertices = mender->draft.vertex_count;
    size_t triangles = mender->draft.triangle_count;
    mender->heads = zs_layout_add(zeroed, vertices, sizeof *mender->heads);
    mender->claims = zs_layout_add(zeroed, vertices, sizeof *mender->claims);
    mender->last_listed = zs_layout_add(zeroed, vertices, sizeof *mender->last_listed);
    mender->last_beaten = zs_layout_add(zeroed, vertices, sizeof *mender->last_beaten);
    mender->links = zs_layout_add(rest, 3 * triangles > vertices ? 3 * triangles : vertices,
                                  sizeof *mender->links);
    mender->even_list = zs_layout_add(rest, vertices, sizeof(unsigned));
    mender->odd_list = zs_layout_add(rest, vertices, sizeof(unsigned));
    mender->edits = zs_layout_add(rest, vertices, sizeof *mender->edits);
    mender->nudges = zs_layout_add(rest, vertices, sizeof *mender->nudges);
}

bool zs_check_separated(const zs_mend_counters *counters, zs_error *error) {
    return !counters->is_crowded ||
           zs_fail(error, "vertices could not be kept apart at this cell size; try another");
}

void zs_host_chain(zs_host_mender *host) {
    ZS_FOR_ALL(&host->mender, host->mender.draft.triangle_count, 1, zs_chain_triangle);
}

void zs_host_link(zs_host_mender *host) {
    zs_link_draft(&host->mender);
}

void zs_host_mend(zs_host_mender *host) {
    zs_mend_draft(&host->mender);
}

void zs_host_separate_vertices(zs_host_mender *host) {
    zs_separate_vertices(&host->mender);
}
