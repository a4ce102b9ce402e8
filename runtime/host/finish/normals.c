// Splits normals at creases. Each side's is read from the field just inside its own triangle, so
// that a curved face is shaded smoothly right up to its edge.
#include <stdlib.h>
#include <string.h>

#include "runtime/host/finish/finish.h"
#include "runtime/kernels/scalar.h"

// Cosines. A reading over 26 degrees from its triangle is of the face next door. Two sides within 8
// degrees, which is under any crease, share a vertex.
static const double own_face = 0.9;
static const double same_side = 0.99;

static zs_vector corner_position(const zs_mesh *mesh, uint32_t corner) {
    return zs_vector_load(mesh->positions, mesh->indices[corner]);
}

static bool is_on_crease(const zs_mesh *mesh, uint32_t corner) {
    return zs_xyz_is_zero(zs_xyz_load(mesh->normals + 3 * (size_t)mesh->indices[corner]));
}

static bool place_readings(const zs_mesh *mesh, double cell, zs_readings *readings) {
    for (uint32_t corner = 0; corner < 3 * mesh->triangle_count; corner++) {
        if (!is_on_crease(mesh, corner)) {
            continue;
        }
        zs_vector position = corner_position(mesh, corner);
        zs_vector across = zs_vector_add(corner_position(mesh, zs_corner_next(corner)),
                                         corner_position(mesh, zs_corner_previous(corner)));
        zs_vector inward = zs_vector_subtract(zs_vector_scale(across, 0.5), position);
        double share = fmin(0.5, cell / zs_vector_length(inward));
        if (!zs_readings_add(readings, zs_vector_along(position, inward, share))) {
            return false;
        }
    }
    return true;
}

static void *copy_with_room(const void *items, size_t size, size_t room) {
    void *copy = malloc(room + 1);
    return copy ? memcpy(copy, items, size) : NULL;
}

static bool copy_mesh(const zs_mesh *mesh, size_t more_vertices, zs_mesh *copy) {
    size_t count = mesh->vertex_count;
    size_t room = count + more_vertices;
    size_t index_bytes = 3 * mesh->triangle_count * sizeof *mesh->indices;
    *copy = *mesh;
    copy->positions =
        copy_with_room(mesh->positions, count * sizeof(float[3]), room * sizeof(float[3]));
    copy->normals =
        copy_with_room(mesh->normals, count * sizeof(float[3]), room * sizeof(float[3]));
    copy->indices = copy_with_room(mesh->indices, index_bytes, index_bytes);
    return copy->positions && copy->normals && copy->indices;
}

// The reading may have caught the face next door; the triangle's own normal is then the best.
static zs_vector side_normal(const zs_mesh *mesh, uint32_t corner, const zs_reading *reading) {
    zs_vector facing = zs_vector_unit(zs_triangle_normal(
        corner_position(mesh, corner), corner_position(mesh, zs_corner_next(corner)),
        corner_position(mesh, zs_corner_previous(corner))));
    zs_vector normal = zs_reading_normal(reading);
    return zs_vector_dot(normal, facing) > own_face ? normal : facing;
}

// `next_side` chains a vertex's twins, and ends at one that names itself. It is UINT32_MAX for a
// vertex that has no side yet.
static uint32_t vertex_for_side(zs_mesh *shaded, uint32_t *next_side, uint32_t vertex,
                                zs_vector normal) {
    uint32_t side = vertex;
    while (next_side[side] != UINT32_MAX) {
        if (zs_vector_dot(zs_vector_load(shaded->normals, side), normal) > same_side) {
            return side;
        }
        if (next_side[side] == side) {
            next_side[side] = (uint32_t)shaded->vertex_count++;
        }
        side = next_side[side];
    }
    next_side[side] = side;
    zs_vector_store(shaded->positions, side, zs_vector_load(shaded->positions, vertex));
    zs_vector_store(shaded->normals, side, normal);
    return side;
}

static bool split(const zs_mesh *mesh, const zs_readings *readings, zs_mesh *shaded) {
    size_t chain_bytes = (mesh->vertex_count + readings->count + 1) * sizeof(uint32_t);
    uint32_t *next_side = copy_mesh(mesh, readings->count, shaded) ? malloc(chain_bytes) : NULL;
    if (!next_side) {
        zs_mesh_free(shaded);
        return false;
    }
    memset(next_side, 0xff, chain_bytes);
    for (uint32_t corner = 0, taken = 0; taken < readings->count; corner++) {
        if (is_on_crease(mesh, corner)) {
            zs_vector normal = side_normal(mesh, corner, &readings->items[taken++]);
            shaded->indices[corner] =
                vertex_for_side(shaded, next_side, mesh->indices[corner], normal);
        }
    }
    free(next_side);
    return true;
}

bool zs_piece_split_normals(const zs_probe *probe, zs_piece *piece, zs_error *error) {
    const zs_mesh *mesh = &piece->mesh;
    zs_readings readings = {0};
    bool done =
        (place_readings(mesh, probe->grid->cell, &readings) || zs_fail_memory(error)) &&
        zs_probe_read(probe, readings.items, readings.count, error) &&
        (readings.count == 0 || split(mesh, &readings, &piece->shaded) || zs_fail_memory(error));
    free(readings.items);
    return done;
}
