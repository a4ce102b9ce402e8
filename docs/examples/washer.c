// Builds a washer without a scene file, reads its field, and meshes it into memory and into a file.
//
//   cc washer.c $(pkg-config --cflags --libs zeroset) -o washer && ./washer washer.stl
#include <stdio.h>
#include <zeroset.h>

static zs_model *build_washer(zs_error *error) {
    zs_builder *builder = zs_builder_create(error);
    if (!builder) {
        return NULL;
    }
    zs_term disc_and_hole[] = {zs_build_cylinder(builder, 10, 2, 0.5),
                               zs_build_cylinder(builder, 4, 20, 0)};
    zs_term washer = zs_build_difference(builder, disc_and_hole, 2, 0);
    zs_model *model = zs_builder_finish(builder, washer, NULL, error);
    zs_builder_destroy(builder);
    return model;
}

static bool use_washer(zs_solid *solid, const char *path, zs_error *error) {
    const float centre[3] = {0, 0, 0};
    float value;
    zs_job job = {.size = sizeof job, .cell = 0.25, .sharp = true};
    zs_mesh mesh;
    if (!zs_solid_evaluate(solid, centre, 1, &value, NULL, error) ||
        !zs_solid_mesh(solid, &job, &mesh, NULL, error)) {
        return false;
    }
    printf("the field at the centre is %g\n", value);
    printf("%zu vertices, %zu triangles\n", mesh.vertex_count, mesh.triangle_count);
    zs_mesh_free(&mesh);
    return zs_solid_export(solid, &job, path, NULL, NULL, error);
}

int main(int argc, char **argv) {
    zs_error error;
    zs_model *model = build_washer(&error);
    zs_device *device = model ? zs_device_open(NULL, &error) : NULL;
    zs_solid *solid = device ? zs_solid_create(device, model, NULL, &error) : NULL;
    bool done = solid && use_washer(solid, argc > 1 ? argv[1] : "washer.stl", &error);
    if (!done) {
        fprintf(stderr, "%s\n", error.message);
    }
    zs_solid_destroy(solid);
    zs_device_close(device);
    zs_model_destroy(model);
    return !done;
}
