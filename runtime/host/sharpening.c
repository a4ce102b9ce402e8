#include "runtime/host/sharpening.h"

#include "runtime/host/mending.h"
#include "runtime/kernels/sharpen/zone.h"

// Points some of the work's arrays into one block, whose first part is zeroed.
typedef void block_layout(zs_sharpening *work, zs_layout *zeroed, zs_layout *rest);

static void lay_out_selection(zs_selection *selection, zs_u64 items, zs_layout *zeroed,
                              zs_layout *rest) {
    selection->word_count = (unsigned)(items / 32 + 1);
    selection->masks[ZS_VERTICES] = zs_layout_add(zeroed, selection->word_count, sizeof(unsigned));
    selection->masks[ZS_TRIANGLES] = zs_layout_add(zeroed, selection->word_count, sizeof(unsigned));
    selection->ranks = zs_layout_add_sums(rest, selection->word_count);
}

// An open slab may have more vertices than triangles.
static zs_u64 most_elements(const zs_sharpening *work, zs_u64 features) {
    zs_u64 vertices = zs_sharp_count(work, features, ZS_VERTICES);
    zs_u64 triangles = zs_sharp_count(work, features, ZS_TRIANGLES);
    return vertices > triangles ? vertices : triangles;
}

static void lay_out_bricks(zs_sharpening *work, zs_layout *zeroed, zs_layout *rest) {
    work->counters = zs_layout_add(zeroed, 1, sizeof *work->counters);
    work->enlisted = zs_layout_add(zeroed, work->brick_count, sizeof *work->enlisted);
    work->directions = zs_layout_add(rest, work->plain[ZS_VERTICES], sizeof *work->directions);
    for (int list = 0; list < ZS_BRICK_LISTS; list++) {
        work->lists[list] = zs_layout_add(rest, work->brick_count, sizeof(unsigned));
    }
}

static void lay_out_patches(zs_sharpening *work, zs_layout *zeroed, zs_layout *rest) {
    lay_out_selection(&work->selections[ZS_PATCHED], most_elements(work, 0), zeroed, rest);
    work->chains = zs_layout_add(zeroed, work->patch_room, ZS_CHAINS_FOR_PATCH * sizeof(unsigned));
    work->patches = zs_layout_add(rest, work->patch_room, sizeof *work->patches);
}

static void lay_out_zone(zs_sharpening *work, zs_layout *zeroed, zs_layout *rest) {
    zs_u64 items = most_elements(work, work->patch_room);
    lay_out_selection(&work->selections[ZS_ZONE], items, zeroed, rest);
    lay_out_selection(&work->selections[ZS_GONE], items, zeroed, rest);
}

static void lay_out_draft(zs_sharpening *work, zs_layout *zeroed, zs_layout *rest) {
    zs_draft *draft = &work->mender.draft;
    zs_lay_out_mender(&work->mender, zeroed, rest);
    draft->vertices = zs_layout_add(rest, draft->vertex_count, sizeof *draft->vertices);
    draft->tails = zs_layout_add(rest, draft->triangle_count, 3 * sizeof *draft->tails);
    draft->twins = zs_layout_add(rest, draft->triangle_count, 3 * sizeof *draft->twins);
    work->homes = zs_layout_add(rest, draft->triangle_count, sizeof *work->homes);
}

static bool reserve(zs_sharpener *self, enum zs_sharp_block block, block_layout *lay_out) {
    zs_layout zeroed = {0};
    zs_layout rest = {0};
    lay_out(&self->work, &zeroed, &rest);
    char *bytes = self->methods->reserve(self, block, zeroed.size + rest.size, 0);
    if (!bytes) {
        return false;
    }
    lay_out(&self->work, &(zs_layout){bytes, 0}, &(zs_layout){bytes + zeroed.size, 0});
    return self->methods->clear(self, bytes, zeroed.size);
}

// Makes room for `count` positions, normals or triangles, and keeps the first `kept`.
static void *grow_triples(zs_sharpener *self, enum zs_sharp_block block, zs_u64 count,
                          zs_u64 kept) {
    const size_t triple = sizeof(uint32_t[3]);
    return self->methods->reserve(self, block, count * triple, kept * triple);
}

static bool make_room_in_mesh(zs_sharpener *self) {
    zs_sharpening *work = &self->work;
    zs_u64 vertices = zs_sharp_count(work, work->patch_room, ZS_VERTICES);
    zs_u64 triangles = zs_sharp_count(work, work->patch_room, ZS_TRIANGLES);
    if (!zs_check_mesh_size(vertices, triangles, self->error)) {
        return false;
    }
    const unsigned *plain = work->plain;
    work->positions = grow_triples(self, ZS_SHARP_POSITIONS, vertices, plain[ZS_VERTICES]);
    work->normals =
        grow_triples(self, ZS_SHARP_NORMALS, vertices, work->has_normals ? plain[ZS_VERTICES] : 0);
    work->indices = grow_triples(self, ZS_SHARP_INDICES, triangles, plain[ZS_TRIANGLES]);
    return work->positions && work->normals && work->indices;
}

// Usually about an eighth of the bricks are suspect.
static bool settle_suspects(zs_sharpener *self) {
    uint64_t bricks = self->work.brick_count;
    return self->methods->run(self, ZS_PASS_SETTLE, ZS_SETTLING_SHARES * (bricks / 7 + 4096));
}

static bool settle(zs_sharpener *self) {
    return make_room_in_mesh(self) && reserve(self, ZS_SHARP_BRICKS, lay_out_bricks) &&
           self->methods->run(self, ZS_PASS_SCREEN, self->work.brick_count) &&
           settle_suspects(self);
}

static const zs_sharp_counters *try_fans(zs_sharpener *self) {
    const zs_sharpener_methods *methods = self->methods;
    uint64_t patches = self->work.patch_room;
    bool ok = reserve(self, ZS_SHARP_PATCHES, lay_out_patches) &&
              methods->run(self, ZS_PASS_SEARCH, self->work.brick_count / 4 + 4096) &&
              methods->run(self, ZS_PASS_FEATURES, patches) && methods->rank(self, ZS_PATCHED) &&
              methods->run(self, ZS_PASS_FANS, ZS_PATCH_PARTS * patches);
    return ok ? methods->count(self) : NULL;
}

// A search that ran out of room has changed nothing, and has counted what it needs. A mesh without
// normals loses the few that settling read as its arrays grow, so those are read again.
static const zs_sharp_counters *make_fans(zs_sharpener *self) {
    zs_sharpening *work = &self->work;
    const zs_sharp_counters *counted = try_fans(self);
    if (!counted || counted->patches <= work->patch_room) {
        return counted;
    }
    work->patch_room = counted->patches;
    bool ok = zs_check_mesh_size(0, ZS_PATCH_PARTS * (uint64_t)work->patch_room, self->error) &&
              make_room_in_mesh(self) && (work->has_normals || settle_suspects(self)) &&
              self->methods->clear(self, &work->counters->patches, sizeof(unsigned));
    return ok ? try_fans(self) : NULL;
}

static const zs_sharp_counters *find_zone(zs_sharpener *self, unsigned bricks) {
    bool ok = reserve(self, ZS_SHARP_ZONE, lay_out_zone) &&
              self->methods->run(self, ZS_PASS_MARK, bricks) && self->methods->rank(self, ZS_ZONE);
    return ok ? self->methods->count(self) : NULL;
}

static const zs_sharp_counters *mend_zone(zs_sharpener *self, zs_u64 size) {
    const zs_sharpener_methods *methods = self->methods;
    zs_sharpening *work = &self->work;
    zs_draft draft = {.vertex_count = zs_half_of(size, ZS_VERTICES),
                      .triangle_count = zs_half_of(size, ZS_TRIANGLES),
                      .per_cell = work->per_cell};
    work->mender = (zs_mender){draft, work->grid.margin, .counters = &work->counters->mending};
    uint64_t items = (uint64_t)draft.vertex_count + draft.triangle_count;
    bool ok = zs_check_mesh_size(0, 3 * items, self->error) &&
              reserve(self, ZS_SHARP_DRAFT, lay_out_draft) &&
              methods->run(self, ZS_PASS_DRAFT, items) && methods->run(self, ZS_PASS_MEND, items) &&
              methods->run(self, ZS_PASS_RESTORE, items) && methods->rank(self, ZS_GONE) &&
              methods->run(self, ZS_PASS_CLOSE, work->plain[ZS_TRIANGLES] / 8);
    return ok ? methods->count(self) : NULL;
}

static const zs_sharp_counters *run_passes(zs_sharpener *self) {
    if (!settle(self)) {
        return NULL;
    }
    const zs_sharp_counters *counted =
        self->job->options.sharp ? make_fans(self) : self->methods->count(self);
    if (!counted || counted->bricks[ZS_TROUBLED_BRICKS] == 0) {
        return counted;
    }
    counted = find_zone(self, counted->bricks[ZS_TROUBLED_BRICKS]);
    return counted ? mend_zone(self, counted->selected[ZS_ZONE]) : NULL;
}

static void begin(zs_sharpening *work, const zs_mesh_job *job, const zs_mesh *mesh) {
    work->grid = job->grid;
    work->brick_count = (unsigned)job->summary.bricks;
    work->plain[ZS_VERTICES] = (unsigned)mesh->vertex_count;
    work->plain[ZS_TRIANGLES] = (unsigned)mesh->triangle_count;
    work->per_cell = 1 / job->grid.cell;
    work->projects_all = job->options.projected;
    work->has_normals = job->options.normals;
    unsigned usual = (unsigned)zs_usual_features(mesh->vertex_count);
    work->patch_room = work->patch_room > usual ? work->patch_room : usual;
}

bool zs_sharpen(zs_sharpener *self) {
    zs_mesh_job *job = self->job;
    zs_mesh *mesh = &job->field->backend->mesh;
    const zs_sharpening *work = &self->work;
    double start = zs_milliseconds();
    begin(&self->work, job, mesh);
    const zs_sharp_counters *counted = run_passes(self);
    if (!counted) {
        return false;
    }
    *mesh = (zs_mesh){.positions = work->positions,
                      .normals = job->options.normals ? work->normals : NULL,
                      .indices = work->indices,
                      .vertex_count = zs_final_count(work, counted, ZS_VERTICES),
                      .triangle_count = zs_final_count(work, counted, ZS_TRIANGLES)};
    job->summary.mesh_ms += zs_milliseconds() - start;
    job->summary.patches = counted->patches;
    job->summary.repaired = work->mender.draft.triangle_count;
    job->summary.small_components = counted->mending.crumbs;
    return zs_check_separated(&counted->mending, self->error);
}
