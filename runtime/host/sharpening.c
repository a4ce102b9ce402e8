#include "runtime/host/sharpening.h"

#include "runtime/kernels/sharpen/repair.h"
#include "runtime/kernels/sharpen/submesh.h"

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

static void lay_out_selections(zs_sharpening *work, zs_layout *zeroed, zs_layout *rest) {
    zs_u64 items = most_elements(work, work->patch_room);
    lay_out_selection(&work->selections[ZS_SUBMESH], items, zeroed, rest);
    lay_out_selection(&work->selections[ZS_REMOVED], items, zeroed, rest);
}

void zs_lay_out_repair(zs_repairing *repair, zs_layout *zeroed, zs_layout *rest) {
    size_t vertices = repair->mesh.vertex_count;
    size_t edges = 4 * (size_t)repair->mesh.triangle_count;
    repair->heads = zs_layout_add(zeroed, vertices, sizeof(unsigned));
    repair->last_listed = zs_layout_add(zeroed, vertices, sizeof(unsigned));
    repair->last_beaten = zs_layout_add(zeroed, vertices, sizeof(unsigned));
    repair->mesh.vertices = zs_layout_add(rest, vertices, sizeof(zs_vertex));
    repair->mesh.triangles = zs_layout_add(rest, repair->mesh.triangle_count, sizeof(zs_triangle));
    repair->normals = zs_layout_add(rest, vertices, sizeof(zs_xyz));
    repair->numbers = zs_layout_add(rest, vertices, sizeof(unsigned));
    repair->even_list = zs_layout_add(rest, vertices, sizeof(unsigned));
    repair->odd_list = zs_layout_add(rest, vertices, sizeof(unsigned));
    repair->edits = zs_layout_add(rest, vertices, sizeof *repair->edits);
    repair->links = zs_layout_add(rest, edges > vertices ? edges : vertices, sizeof(unsigned));
}

static void lay_out_submesh(zs_sharpening *work, zs_layout *zeroed, zs_layout *rest) {
    zs_lay_out_repair(&work->repair, zeroed, rest);
    work->homes = zs_layout_add(rest, work->repair.mesh.triangle_count, sizeof *work->homes);
}

static void reserve(zs_sharpener *self, unsigned block, block_layout *lay_out) {
    zs_layout zeroed = {0};
    zs_layout rest = {0};
    lay_out(&self->work, &zeroed, &rest);
    char *bytes = zs_reserve(&self->runner, block, (zeroed.size + rest.size) / ZS_LAYOUT_ALIGNMENT,
                             ZS_LAYOUT_ALIGNMENT, 0);
    if (bytes) {
        lay_out(&self->work, &(zs_layout){bytes, 0}, &(zs_layout){bytes + zeroed.size, 0});
        zs_fill(&self->runner, bytes, 0, zeroed.size);
    }
}

static void run(zs_sharpener *self, enum zs_sharp_pass pass, uint64_t expected) {
    self->pass = pass;
    self->runner.failed = self->runner.failed || !self->run(self, expected);
}

static void rank(zs_sharpener *self, enum zs_selection_name selection) {
    self->runner.failed = self->runner.failed || !self->rank(self, selection);
}

// False after any failure so far.
static bool count(zs_sharpener *self) {
    return !self->runner.failed && zs_runner_check(&self->runner, self->count(self));
}

// Fails unless so many items can be numbered.
static void check_size(zs_sharpener *self, uint64_t items) {
    self->runner.failed = self->runner.failed || !zs_check_mesh_size(0, items, self->runner.error);
}

static void make_room_in_mesh(zs_sharpener *self, bool keeps_normals) {
    zs_runner *runner = &self->runner;
    zs_sharpening *work = &self->work;
    zs_u64 vertices = zs_sharp_count(work, work->patch_room, ZS_VERTICES);
    zs_u64 triangles = zs_sharp_count(work, work->patch_room, ZS_TRIANGLES);
    size_t kept = work->plain[ZS_VERTICES];
    work->positions = zs_reserve(runner, ZS_BLOCK_POSITIONS, vertices, sizeof(zs_xyz), kept);
    work->normals =
        zs_reserve(runner, ZS_BLOCK_NORMALS, vertices, sizeof(zs_xyz), keeps_normals ? kept : 0);
    work->indices = zs_reserve(runner, ZS_BLOCK_INDICES, triangles, sizeof(unsigned[3]),
                               work->plain[ZS_TRIANGLES]);
}

static bool try_fans(zs_sharpener *self) {
    uint64_t patches = self->work.patch_room;
    reserve(self, ZS_BLOCK_SHARP_PATCHES, lay_out_patches);
    run(self, ZS_PASS_SEARCH, self->work.brick_count / 4 + 4096);
    run(self, ZS_PASS_FEATURES, patches);
    rank(self, ZS_PATCHED);
    run(self, ZS_PASS_FANS, ZS_PATCH_PARTS * patches);
    return count(self);
}

// A search that ran out of room has changed nothing, and has counted what it needs. Even a mesh
// without normals keeps those that projection read.
static bool make_fans(zs_sharpener *self) {
    zs_sharpening *work = &self->work;
    if (!try_fans(self) || self->counted.patches <= work->patch_room) {
        return !self->runner.failed;
    }
    work->patch_room = self->counted.patches;
    check_size(self, ZS_PATCH_PARTS * (uint64_t)work->patch_room);
    make_room_in_mesh(self, true);
    zs_fill(&self->runner, &work->counters->patches, 0, sizeof(unsigned));
    return try_fans(self);
}

static bool repair_defects(zs_sharpener *self) {
    zs_sharpening *work = &self->work;
    reserve(self, ZS_BLOCK_SHARP_SELECTIONS, lay_out_selections);
    run(self, ZS_PASS_MARK, self->counted.bricks[ZS_DEFECTIVE_BRICKS]);
    rank(self, ZS_SUBMESH);
    if (!count(self)) {
        return false;
    }
    zs_u64 size = self->counted.selected[ZS_SUBMESH];
    zs_halfedge_mesh mesh = {.vertex_count = zs_half_of(size, ZS_VERTICES),
                             .triangle_count = zs_half_of(size, ZS_TRIANGLES)};
    work->repair =
        (zs_repairing){mesh, work->surface.per_cell, work->surface.grid.margin,
                       &work->counters->repair, .threads = self->job->field->backend->threads};
    uint64_t items = (uint64_t)mesh.vertex_count + mesh.triangle_count;
    check_size(self, 4 * (uint64_t)mesh.triangle_count + mesh.vertex_count);
    reserve(self, ZS_BLOCK_SHARP_SUBMESH, lay_out_submesh);
    run(self, ZS_PASS_EXTRACT, items);
    run(self, ZS_PASS_REPAIR, items);
    run(self, ZS_PASS_RESTORE, items);
    rank(self, ZS_REMOVED);
    run(self, ZS_PASS_CLOSE, work->plain[ZS_TRIANGLES] / 8);
    return count(self);
}

static void begin(zs_sharpening *work, const zs_mesh_job *job, const zs_mesh *mesh) {
    zs_surface *surface = &work->surface;
    surface->grid = job->grid;
    surface->per_cell = 1 / job->grid.cell;
    float margin = job->grid.margin * job->grid.cell; // The mesher caps the solid this far in.
    for (int axis = 0; axis < 3; axis++) {
        surface->low[axis] = job->grid.origin[axis] + margin;
        surface->high[axis] = job->grid.end[axis] - margin;
    }
    work->brick_count = (unsigned)job->summary.bricks;
    work->plain[ZS_VERTICES] = (unsigned)mesh->vertex_count;
    work->plain[ZS_TRIANGLES] = (unsigned)mesh->triangle_count;
    work->projects_all = job->options.projected;
    work->has_normals = job->options.normals;
    unsigned usual = (unsigned)zs_usual_features(mesh->vertex_count);
    work->patch_room = work->patch_room > usual ? work->patch_room : usual;
}

bool zs_sharpen(zs_sharpener *self, zs_error *error) {
    zs_mesh_job *job = self->job;
    zs_backend *backend = job->field->backend;
    const zs_sharpening *work = &self->work;
    const zs_sharp_counters *counted = &self->counted;
    double start = zs_milliseconds();
    // The mesher has the back end open, and no kernel of remeshing is wanted.
    self->runner = (zs_runner){backend->methods->runner, job->field, .error = error};
    begin(&self->work, job, &backend->mesh);
    make_room_in_mesh(self, work->has_normals);
    reserve(self, ZS_BLOCK_SHARP_BRICKS, lay_out_bricks);
    run(self, ZS_PASS_SCREEN, work->brick_count);
    // Usually about an eighth of the bricks are not smooth.
    run(self, ZS_PASS_PROJECT, ZS_PROJECTION_SHARES * ((uint64_t)work->brick_count / 7 + 4096));
    if (!(job->options.sharp ? make_fans(self) : count(self)) ||
        (counted->bricks[ZS_DEFECTIVE_BRICKS] > 0 && !repair_defects(self))) {
        return false;
    }
    backend->mesh = (zs_mesh){.positions = (float *)work->positions,
                              .normals = job->options.normals ? (float *)work->normals : NULL,
                              .indices = work->indices,
                              .vertex_count = zs_final_count(work, counted, ZS_VERTICES),
                              .triangle_count = zs_final_count(work, counted, ZS_TRIANGLES)};
    job->summary.mesh_ms += zs_milliseconds() - start;
    job->summary.patches = counted->patches;
    job->summary.repaired = work->repair.mesh.triangle_count;
    job->summary.small_components = counted->repair.small_components;
    return zs_check_separated(&counted->repair, error);
}

static bool is_smooth_at(const zs_halfedge_mesh *mesh, unsigned vertex, float height) {
    return zs_position(mesh, vertex).z == height && !zs_has_flag(mesh, vertex, ZS_VERTEX_CREASE);
}

// Within a slab, fans.h would have flipped such an edge.
static bool separates_two_fans(const zs_repairing *repair, unsigned edge, float seam) {
    const zs_halfedge_mesh *mesh = &repair->mesh;
    unsigned from = zs_origin(mesh, edge);
    unsigned to = zs_destination(mesh, edge);
    return is_smooth_at(mesh, from, seam) && is_smooth_at(mesh, to, seam) &&
           zs_can_flip(mesh, edge) &&
           zs_has_flag(mesh, zs_opposite(mesh, edge), ZS_VERTEX_CREASE) &&
           zs_has_flag(mesh, zs_opposite(mesh, zs_twin(mesh, edge)), ZS_VERTEX_CREASE) &&
           zs_normals_span_crease(repair->normals[to], repair->normals[from]);
}

void zs_repair_on_host(zs_repairing repair, float seam) {
    zs_link_submesh(&repair);
    for (unsigned edge = 0; !isnan(seam) && edge < 4 * repair.mesh.triangle_count; edge++) {
        if (edge % 4 < 3 && separates_two_fans(&repair, edge, seam)) {
            zs_flip_edge(&repair.mesh, edge);
        }
    }
    zs_repair_submesh(&repair, ZS_ANY_VISITS);
}

bool zs_check_separated(const zs_repair_counters *counters, zs_error *error) {
    return !counters->is_crowded ||
           zs_fail(error, "vertices could not be kept apart at this cell size; try another");
}
