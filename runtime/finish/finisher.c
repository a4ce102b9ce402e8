#include <stdlib.h>

#include "finish/places.h"
#include "finish/samples.h"
#include "finish/steps.h"
#include "finish/transfer.h"
#include "finish/zone.h"
#include "shared/lattice.h"
#include "zeroset/finish.h"

struct zs_finisher {
    zs_finish_options options;
    zs_workshop shop;
    zs_finish_tally tally;
    uint64_t numbered;
    float seam;             // The height at which the last slab ended.
    zs_places seam_numbers; // Of its vertices there, when slabs are only joined.
    zs_draft rim;           // Its triangles near there, when they are edited.
};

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
        zs_draft_free(&finisher->rim);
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

static bool thin_out(zs_finisher *finisher, zs_error *error) {
    zs_workshop *shop = &finisher->shop;
    float *allowances = malloc((shop->draft.vertices.count + 1) * sizeof *allowances);
    bool done = ((allowances && zs_draft_ripen(&shop->draft)) || zs_fail_memory(error)) &&
                zs_find_allowances(shop, allowances, error) &&
                zs_simplify(shop, allowances, error) &&
                zs_straddle(shop, allowances, &finisher->tally.deviation, error);
    free(allowances);
    return done;
}

static bool edit(zs_finisher *finisher, zs_error *error) {
    zs_workshop *shop = &finisher->shop;
    bool sharp = finisher->options.sharp;
    if (!zs_settle_vertices(shop, error) || (sharp && !zs_insert_features(shop, error)) ||
        !zs_draft_take_rim(&shop->draft, &finisher->rim, finisher->seam, error) ||
        !zs_draft_link(&shop->draft, shop->threads, error)) {
        return false;
    }
    finisher->tally.crumbs += zs_drop_crumbs(shop);
    return (!sharp || zs_join_creases(shop, error)) &&
           (shop->tolerance == 0 || thin_out(finisher, error)) && zs_separate_vertices(shop, error);
}

// Leaves in the slab what need not be edited.
static bool begin_draft(zs_finisher *finisher, zs_mesh *slab, float top) {
    zs_workshop *shop = &finisher->shop;
    if (slab->normals && shop->tolerance == 0) {
        zs_zone_request request = {{finisher->seam, top}, finisher->numbered, shop->threads};
        return zs_zone_take(slab, &request, &shop->draft);
    }
    bool fits = zs_draft_from_slab(&shop->draft, slab, top);
    zs_mesh_free(slab);
    return fits;
}

static bool release(zs_finisher *finisher, zs_mesh *bulk, zs_piece *piece, zs_error *error) {
    zs_workshop *shop = &finisher->shop;
    zs_release wanted = {finisher->numbered + bulk->vertex_count, finisher->options.normals};
    bool *on_crease = NULL;
    zs_draft_free(&finisher->rim);
    bool fits = zs_draft_release(&shop->draft, &wanted, piece, &on_crease, &finisher->rim) &&
                (bulk->triangle_count == 0 || zs_zone_restore(bulk, piece, &on_crease));
    zs_draft_free(&shop->draft);
    bool done = fits || zs_fail_memory(error);
    if (done && wanted.normals && finisher->options.sharp) {
        done = zs_split_normals(&shop->probe, &piece->mesh, on_crease, &piece->shaded, error);
    }
    free(on_crease);
    return done;
}

bool zs_finisher_add(zs_finisher *finisher, zs_mesh *slab, int end_layer, zs_piece *piece,
                     zs_error *error) {
    const zs_grid *grid = finisher->shop.probe.grid;
    int top = end_layer * ZS_BRICK_CELLS;
    float height = top < grid->cells[2] ? zs_sample_at(grid, 2, top) : NAN;
    bool done;
    if (zs_finish_edits(&finisher->options)) {
        *piece = (zs_piece){0};
        done = (begin_draft(finisher, slab, height) || zs_fail_memory(error)) &&
               edit(finisher, error) && release(finisher, slab, piece, error);
        zs_mesh_free(slab);
        zs_draft_free(&finisher->shop.draft);
    } else {
        *piece = zs_piece_whole(slab);
        *slab = (zs_mesh){0};
        done = join(finisher, height, piece) || zs_fail_memory(error);
    }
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
