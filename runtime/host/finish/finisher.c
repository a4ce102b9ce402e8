#include <stdlib.h>

#include "engine/geometry/mesh/position_map.h"
#include "runtime/host/backend.h"
#include "runtime/host/finish/creases.h"
#include "runtime/host/finish/finish.h"
#include "runtime/host/finish/seam_band.h"
#include "runtime/host/finish/zone.h"
#include "runtime/host/mending.h"

struct zs_finisher {
    zs_finish_options options;
    zs_probe probe;
    uint64_t small_components;
    uint64_t numbered;
    float seam;                   // The height at which the last slab ended.
    zs_position_map seam_numbers; // Of its vertices there, when slabs are only joined.
    zs_draft band;                // Its triangles near there, when they are edited.
};

static bool needs_draft(const zs_finish_options *options, bool is_whole) {
    return options->sharp && !is_whole;
}

void zs_finish_instruct(const zs_finish_options *options, const zs_grid *grid,
                        zs_mesh_options *mesher) {
    bool is_whole = mesher->first_layer == 0 &&
                    (mesher->layer_count == 0 || mesher->layer_count >= zs_grid_layers(grid));
    mesher->normals = options->normals || needs_draft(options, is_whole);
    mesher->sharp = options->sharp;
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
        .probe = {field, grid, options->progress, "finishing", 0},
        .seam = NAN,
    };
    return finisher;
}

void zs_finisher_destroy(zs_finisher *finisher) {
    if (finisher) {
        zs_position_map_free(&finisher->seam_numbers);
        zs_draft_free(&finisher->band);
        free(finisher);
    }
}

uint64_t zs_finisher_small_components(const zs_finisher *finisher) {
    return finisher->small_components;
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
    zs_position_map on_top = {0};
    piece->numbers = numbers;
    piece->first_new = finisher->numbered;
    piece->new_count = 0;
    bool fits = numbers != NULL;
    for (size_t i = 0; fits && i < piece->mesh.vertex_count; i++) {
        const float *position = piece->mesh.positions + 3 * i;
        if (position[2] != finisher->seam ||
            !zs_position_map_find(&finisher->seam_numbers, position, &numbers[i])) {
            numbers[i] = (uint32_t)(piece->first_new + piece->new_count++);
        }
        fits = position[2] != top || zs_position_map_add(&on_top, position, numbers[i]);
    }
    zs_position_map_free(&finisher->seam_numbers);
    finisher->seam_numbers = on_top;
    return fits;
}

// Joins the creases across the lower seam, and mends what the mesher had to leave there.
static bool edit(zs_finisher *finisher, zs_draft *draft, zs_error *error) {
    const zs_grid *grid = finisher->probe.grid;
    draft->per_cell = 1 / grid->cell;
    draft->twins = malloc((3 * (size_t)draft->triangle_count + 1) * sizeof *draft->twins);
    zs_mend_counters counters = {0};
    zs_host_mender host = {{*draft, grid->margin, .counters = &counters},
                           finisher->options.threads};
    zs_layout layout = {0};
    zs_lay_out_mender(&host.mender, &layout, &layout);
    layout = (zs_layout){.base = calloc(layout.size + 1, 1)};
    zs_lay_out_mender(&host.mender, &layout, &layout);
    bool fits = draft->twins && layout.base;
    if (fits) {
        zs_host_chain(&host);
        zs_host_link(&host);
        if (!isnan(finisher->seam)) {
            zs_join_creases(&host.mender.draft, finisher->seam);
        }
        zs_host_mend(&host);
        finisher->small_components += counters.crumbs;
    }
    free(layout.base);
    return (fits || zs_fail_memory(error)) && zs_check_separated(&counters, error);
}

static bool release(zs_finisher *finisher, zs_draft *draft, zs_mesh *bulk, zs_piece *piece) {
    zs_release wanted = {finisher->numbered + bulk->vertex_count, finisher->options.normals};
    zs_draft_free(&finisher->band);
    return zs_seam_band_split(draft, &wanted, piece, &finisher->band) &&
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
    zs_zone_request zone = {{finisher->seam, top}, finisher->probe.grid->cell, finisher->numbered};
    zs_draft draft = {0};
    bool done = (zs_zone_take(slab, &zone, &draft) || zs_fail_memory(error)) &&
                zs_seam_band_weld(&draft, &finisher->band, finisher->seam, error) &&
                edit(finisher, &draft, error) &&
                (release(finisher, &draft, slab, piece) || zs_fail_memory(error));
    zs_mesh_free(slab);
    zs_draft_free(&draft);
    return done;
}

bool zs_finisher_add(zs_finisher *finisher, zs_mesh *slab, int end_layer, zs_piece *piece,
                     zs_error *error) {
    const zs_grid *grid = finisher->probe.grid;
    int top = end_layer * ZS_BRICK_CELLS;
    zs_brick_grid grid = zs_brick_grid_of(grid, 0, 0);
    float height = top < grid->cells[2] ? zs_sample_coordinate(&grid, 2, top) : NAN;
    const zs_finish_options *options = &finisher->options;
    bool done = make_piece(finisher, slab, height, piece, error) &&
                (!options->sharp || !options->normals ||
                 zs_piece_split_normals(&finisher->probe, piece, error));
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
