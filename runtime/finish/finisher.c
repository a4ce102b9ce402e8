#include <stdlib.h>

#include "common/backend.h"
#include "common/mending.h"
#include "finish/crossing.h"
#include "finish/places.h"
#include "finish/rim.h"
#include "finish/steps.h"
#include "finish/transfer.h"
#include "finish/zone.h"
#include "zeroset/finish.h"

struct zs_finisher {
    zs_finish_options options;
    zs_workshop shop;
    zs_finish_tally tally;
    uint64_t numbered;
    float seam;             // The height at which the last slab ended.
    zs_places seam_numbers; // Of its vertices there, when slabs are only joined.
    zs_rim rim;             // Its triangles near there, when they are edited.
};

static bool needs_draft(const zs_finish_options *options, bool is_whole) {
    return options->tolerance > 0 || (options->sharp && !is_whole);
}

void zs_finish_instruct(const zs_finish_options *options, const zs_grid *grid,
                        zs_mesh_options *mesher) {
    bool is_whole = mesher->first_layer == 0 &&
                    (mesher->layer_count == 0 || mesher->layer_count >= zs_grid_layers(grid));
    mesher->normals = options->normals || needs_draft(options, is_whole);
    mesher->sharp = options->sharp;
    mesher->settled |= options->tolerance > 0;
}

zs_finisher *zs_finisher_create(zs_field *field, const zs_grid *grid,
                                const zs_finish_options *options, zs_error *error) {
    zs_finisher *finisher = malloc(sizeof *finisher);
    if (!finisher) {
        zs_fail_memory(error);
        return NULL;
    }
    *finisher = (zs_finisher){
        .options = *options,
        .shop = {.probe = {field, grid, options->progress, "finishing", 0},
                 .cell = grid->cell,
                 .tolerance = options->tolerance,
                 .threads = options->threads},
        .seam = NAN,
    };
    return finisher;
}

void zs_finisher_destroy(zs_finisher *finisher) {
    if (finisher) {
        zs_places_free(&finisher->seam_numbers);
        zs_draft_free(&finisher->rim.draft);
        free(finisher->shop.old_witnesses.items);
        free(finisher);
    }
}

zs_finish_tally zs_finisher_tally(const zs_finisher *finisher) {
    return finisher->tally;
}

void zs_piece_free(zs_piece *piece) {
    if (piece->shaded.positions != piece->mesh.positions) {
        zs_mesh_free(&piece->shaded);
    }
    zs_mesh_free(&piece->mesh);
    free((void *)piece->numbers);
    *piece = (zs_piece){0};
}

// Gives the vertices on the lower seam the numbers that they had in the slab below.
static bool join(zs_finisher *finisher, float top, zs_piece *piece) {
    if (isnan(finisher->seam) && isnan(top)) {
        return true;
    }
    uint32_t *numbers = malloc((piece->mesh.vertex_count + 1) * sizeof *numbers);
    zs_places on_top = {0};
    piece->numbers = numbers;
    piece->first_new = finisher->numbered;
    piece->new_count = 0;
    bool fits = numbers != NULL;
    for (size_t i = 0; fits && i < piece->mesh.vertex_count; i++) {
        const float *position = piece->mesh.positions + 3 * i;
        uint32_t known = position[2] == finisher->seam
                             ? zs_places_find(&finisher->seam_numbers, position)
                             : ZS_NO_INDEX;
        numbers[i] =
            known != ZS_NO_INDEX ? known : (uint32_t)(piece->first_new + piece->new_count++);
        fits = position[2] != top || zs_places_add(&on_top, position, numbers[i]);
    }
    zs_places_free(&finisher->seam_numbers);
    finisher->seam_numbers = on_top;
    return fits;
}

// It follows untangling, which shrinks some shells to scraps and changes which creases meet.
static bool make_ripe(zs_finisher *finisher) {
    zs_workshop *shop = &finisher->shop;
    if (!zs_drop_scraps(&shop->draft, &finisher->tally.crumbs)) {
        return false;
    }
    zs_mark_corners(&shop->draft);
    return zs_ripen(shop);
}

static bool thin_out(zs_finisher *finisher, zs_error *error) {
    zs_workshop *shop = &finisher->shop;
    size_t room = shop->draft.vertex_count + 1;
    zs_leeway leeway = {malloc(room * sizeof(float)), calloc(room, sizeof(bool))};
    bool fits = leeway.allowances && leeway.is_crowded;
    bool done = (fits || zs_fail_memory(error)) && zs_find_leeway(shop, leeway, error) &&
                zs_untangle(shop, leeway, error) &&
                (make_ripe(finisher) || zs_fail_memory(error)) &&
                zs_simplify(shop, leeway, error) &&
                zs_straddle(shop, leeway, &finisher->tally.deviation, error);
    free(leeway.allowances);
    free(leeway.is_crowded);
    return done;
}

static bool edit_linked(zs_finisher *finisher, zs_host_mender *host, zs_error *error) {
    zs_host_chain(host);
    zs_host_link(host);
    if (finisher->options.sharp && !isnan(finisher->seam)) {
        zs_join_creases(&host->mender.draft, finisher->seam);
    }
    zs_host_mend(host);
    finisher->tally.crumbs += host->mender.counters->crumbs;
    zs_workshop *shop = &finisher->shop;
    bool fits;
    if (shop->tolerance == 0) {
        fits = zs_decide_fates(shop);
    } else if (thin_out(finisher, error)) {
        zs_host_separate_vertices(host);
        fits = zs_count_crossing(shop, &finisher->tally.crossing) && zs_choose_footing(shop);
    } else {
        return false;
    }
    return (fits || zs_fail_memory(error)) && zs_check_separated(host->mender.counters, error);
}

static bool edit(zs_finisher *finisher, zs_error *error) {
    zs_workshop *shop = &finisher->shop;
    zs_draft *draft = &shop->draft;
    if (!zs_take_rim(shop, &finisher->rim, finisher->seam, error)) {
        return false;
    }
    draft->per_cell = 1 / shop->probe.grid->cell;
    draft->twins = malloc((3 * (size_t)draft->triangle_count + 1) * sizeof *draft->twins);
    zs_mend_counters counters = {0};
    zs_host_mender host = {{*draft, shop->probe.grid->margin, .counters = &counters},
                           shop->threads};
    zs_layout layout = {0};
    zs_lay_out_mender(&host.mender, &layout, &layout);
    layout = (zs_layout){.base = calloc(layout.size + 1, 1)};
    zs_lay_out_mender(&host.mender, &layout, &layout);
    bool done = ((draft->twins && layout.base) || zs_fail_memory(error)) &&
                edit_linked(finisher, &host, error);
    free(layout.base);
    return done;
}

// Leaves in the slab what need not be edited.
static bool begin_draft(zs_finisher *finisher, zs_mesh *slab, float top) {
    zs_workshop *shop = &finisher->shop;
    shop->top = top;
    if (shop->tolerance == 0) {
        zs_zone_request request = {{finisher->seam, top}, (float)shop->cell, finisher->numbered};
        return zs_zone_take(slab, &request, &shop->draft);
    }
    bool fits = zs_draft_from_slab(&shop->draft, slab, top);
    zs_mesh_free(slab);
    return fits;
}

static bool release(zs_finisher *finisher, zs_mesh *bulk, zs_piece *piece) {
    zs_release wanted = {finisher->numbered + bulk->vertex_count, finisher->options.normals};
    zs_draft_free(&finisher->rim.draft);
    return zs_release_draft(&finisher->shop, &wanted, piece, &finisher->rim) &&
           (bulk->triangle_count == 0 || zs_zone_restore(bulk, piece));
}

static bool make_piece(zs_finisher *finisher, zs_mesh *slab, float top, zs_piece *piece,
                       zs_error *error) {
    if (!needs_draft(&finisher->options, isnan(finisher->seam) && isnan(top))) {
        *piece = zs_piece_whole(slab);
        *slab = (zs_mesh){0};
        return join(finisher, top, piece) || zs_fail_memory(error);
    }
    *piece = (zs_piece){0};
    bool done = (begin_draft(finisher, slab, top) || zs_fail_memory(error)) &&
                edit(finisher, error) && (release(finisher, slab, piece) || zs_fail_memory(error));
    zs_mesh_free(slab);
    zs_draft_free(&finisher->shop.draft);
    free(finisher->shop.fates);
    finisher->shop.fates = NULL;
    return done;
}

bool zs_finisher_add(zs_finisher *finisher, zs_mesh *slab, int end_layer, zs_piece *piece,
                     zs_error *error) {
    const zs_grid *grid = finisher->shop.probe.grid;
    int top = end_layer * ZS_BRICK_CELLS;
    zs_lattice lattice = zs_lattice_of(grid, 0, 0);
    float height = top < grid->cells[2] ? zs_sample_coordinate(&lattice, 2, top) : NAN;
    const zs_finish_options *options = &finisher->options;
    bool done = make_piece(finisher, slab, height, piece, error) &&
                (!options->sharp || !options->normals ||
                 zs_split_normals(&finisher->shop.probe, &piece->mesh, &piece->shaded, error));
    finisher->seam = height;
    finisher->numbered += piece->new_count;
    piece->fraction = fmin(1, (double)top / grid->cells[2]);
    if (done && finisher->numbered >= ZS_NO_INDEX) {
        done = zs_fail(error, "the mesh is over the limit of 2^32 vertices");
    }
    if (!done) {
        zs_piece_free(piece);
    }
    return done;
}

bool zs_mesh_finish(zs_field *field, const zs_grid *grid, const zs_finish_options *options,
                    zs_mesh *mesh, zs_finish_tally *tally, zs_error *error) {
    zs_finisher *finisher = zs_finisher_create(field, grid, options, error);
    zs_piece piece;
    if (!finisher || !zs_finisher_add(finisher, mesh, zs_grid_layers(grid), &piece, error)) {
        zs_finisher_destroy(finisher);
        zs_mesh_free(mesh);
        return false;
    }
    *mesh = piece.shaded;
    if (piece.mesh.positions != mesh->positions) {
        zs_mesh_free(&piece.mesh);
    }
    free((void *)piece.numbers);
    if (tally) {
        *tally = finisher->tally;
    }
    zs_finisher_destroy(finisher);
    return true;
}
