// Every format is read back by Assimp.
#include <assimp/cimport.h>
#include <assimp/scene.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "engine/base/file.h"
#include "engine/io/export/export.h"
#include "support/check.h"

enum {
    RINGS = 150, // Enough for several chunks in every format.
    VERTICES = RINGS * RINGS,
    TRIANGLES = 2 * VERTICES,
};

static const char *const all_formats[] = {"obj", "stl", "ply", "3mf", "glb"};

static float positions[VERTICES][3];
static float normals[VERTICES][3];
static uint8_t colors[VERTICES][4];
static uint32_t indices[VERTICES][6];
static char folder[] = "/tmp/zeroset-test-XXXXXX";

static zs_mesh torus(bool colored) {
    for (int i = 0; i < VERTICES; i++) {
        int ring = i / RINGS;
        double u = 2 * M_PI * ring / RINGS;
        double v = 2 * M_PI * (i % RINGS) / RINGS;
        const double normal[3] = {cos(u) * cos(v), sin(u) * cos(v), sin(v)};
        const double centre[3] = {8 * cos(u), 20 + 8 * sin(u), 5};
        for (int axis = 0; axis < 3; axis++) {
            positions[i][axis] = (float)(centre[axis] + 3 * normal[axis]);
            normals[i][axis] = (float)normal[axis];
            colors[i][axis] = axis == ring % 3 ? 255 : 0;
        }
        uint32_t beside = (uint32_t)(ring * RINGS + (i + 1) % RINGS);
        uint32_t ahead = (uint32_t)(i + RINGS) % VERTICES;
        uint32_t across = (beside + RINGS) % VERTICES;
        memcpy(indices[i], (uint32_t[]){i, ahead, across, i, across, beside}, sizeof indices[i]);
    }
    return (zs_mesh){.positions = (float *)positions,
                     .normals = (float *)normals,
                     .colors = colored ? (uint8_t *)colors : NULL,
                     .indices = (uint32_t *)indices,
                     .vertex_count = VERTICES,
                     .triangle_count = TRIANGLES};
}

static zs_export_job job_for(const char *format, int threads) {
    static char path[64];
    snprintf(path, sizeof path, "%s/mesh.%s", folder, format);
    return (zs_export_job){zs_format_find(NULL, path, NULL), path, .threads = threads};
}

static const struct aiScene *read_back(const zs_export_job *job) {
    const struct aiScene *scene = aiImportFile(job->path, 0);
    assert_non_null(scene);
    unlink(job->path);
    return scene;
}

// Assimp's own parser of decimals is a few bits short of exact.
static void check_vector(struct aiVector3D read, const float *wanted, bool y_up, double scale) {
    assert_true(fabs(read.x * scale - wanted[0]) < 1e-5);
    assert_true(fabs((y_up ? -read.z : read.y) * scale - wanted[1]) < 1e-5);
    assert_true(fabs((y_up ? read.y : read.z) * scale - wanted[2]) < 1e-5);
}

static void check_torus(const struct aiMesh *read, const zs_format *format, bool colored) {
    bool is_glb = strcmp(format->name, "glb") == 0;
    assert_int_equal(read->mNumFaces, TRIANGLES);
    for (size_t corner = 0; corner < 3 * (size_t)TRIANGLES; corner++) {
        uint32_t ours = indices[corner / 6][corner % 6];
        uint32_t theirs = read->mFaces[corner / 3].mIndices[corner % 3];
        check_vector(read->mVertices[theirs], positions[ours], is_glb, is_glb ? 1000 : 1);
        if (format->keeps_normals) {
            check_vector(read->mNormals[theirs], normals[ours], is_glb, 1);
        }
        if (colored) {
            assert_true(read->mColors[0][theirs].g == (colors[ours][1] ? 1 : 0));
        }
    }
}

static bool read_whole(void *mesh, size_t part, zs_piece_visitor *visit, void *context,
                       zs_error *error) {
    (void)part;
    zs_piece piece = zs_piece_whole(mesh);
    return visit(context, &piece, error);
}

static bool export_torus(const zs_mesh *mesh, const zs_export_job *job, zs_error *error) {
    const char *name = "torus";
    zs_mesh borrowed = *mesh;
    zs_piece_source source = {
        .part_names = &name, .part_count = 1, .read_part = read_whole, .self = &borrowed};
    return zs_export_pieces(&source, job, error);
}

static void every_corner_reads_back(void **state) {
    (void)state;
    for (size_t i = 0; i < 2 * sizeof all_formats / sizeof all_formats[0]; i++) {
        zs_export_job job = job_for(all_formats[i / 2], 3);
        // Assimp does not read 3MF's colour groups; the tests of the commands use lib3mf for them.
        bool colored = i % 2 && job.format->keeps_colors && strcmp(job.format->name, "3mf") != 0;
        zs_mesh mesh = torus(colored);
        assert_true(export_torus(&mesh, &job, NULL));
        const struct aiScene *scene = read_back(&job);
        assert_int_equal(scene->mNumMeshes, 1);
        check_torus(scene->mMeshes[0], job.format, colored);
        aiReleaseImport(scene);
    }
}

// Gives the torus in two pieces, of which the second brings no new vertex.
static bool read_halves(void *self, size_t part, zs_piece_visitor *visit, void *context,
                        zs_error *error) {
    (void)part;
    static uint32_t numbers[VERTICES];
    for (uint32_t i = 0; i < VERTICES; i++) {
        numbers[i] = i;
    }
    zs_mesh half = *(zs_mesh *)self;
    half.triangle_count /= 2;
    zs_piece first = zs_piece_whole(&half);
    half.indices += 3 * half.triangle_count;
    zs_piece second = {half, half, numbers, .first_new = VERTICES, .fraction = 1};
    return visit(context, &first, error) && visit(context, &second, error);
}

static void parts_keep_their_names_and_pieces_join(void **state) {
    (void)state;
    static const char *const names[] = {"wall", "a\"<b>&\\\n\xff\xc3\xa9 #"};
    static const char *const expected[][2] = {
        {"obj", "a\"<b>&___\xc3\xa9__"},
        {"3mf", "Object_2"}, // Assimp makes up its own, but would refuse broken XML.
        {"glb", "a\"<b>&\\__\xc3\xa9 #"},
    };
    zs_mesh mesh = torus(false);
    zs_piece_source source = {names, 2, read_halves, &mesh};
    for (size_t i = 0; i < 3; i++) {
        zs_export_job job = job_for(expected[i][0], 2);
        assert_true(zs_export_pieces(&source, &job, NULL));
        const struct aiScene *scene = read_back(&job);
        bool share_object = strcmp(expected[i][0], "3mf") == 0; // As the parts touch.
        size_t last = share_object ? 0 : 1;
        assert_int_equal(scene->mNumMeshes, last + 1);
        assert_string_equal(scene->mRootNode->mChildren[last]->mName.data, expected[i][1]);
        if (share_object) {
            assert_int_equal(scene->mMeshes[0]->mNumFaces, 2 * mesh.triangle_count);
        } else {
            check_torus(scene->mMeshes[1], job.format, false);
        }
        aiReleaseImport(scene);
    }
}

static char *exported(const char *format, int threads, size_t *size) {
    zs_mesh mesh = torus(true);
    zs_export_job job = job_for(format, threads);
    assert_true(export_torus(&mesh, &job, NULL));
    char *bytes = zs_file_read(job.path, SIZE_MAX, size, NULL);
    unlink(job.path);
    return bytes;
}

static void bytes_do_not_depend_on_threads(void **state) {
    (void)state;
    for (size_t i = 0; i < sizeof all_formats / sizeof all_formats[0]; i++) {
        size_t sizes[2];
        char *one = exported(all_formats[i], 1, &sizes[0]);
        char *many = exported(all_formats[i], 5, &sizes[1]);
        assert_int_equal(sizes[0], sizes[1]);
        assert_memory_equal(one, many, sizes[0]);
        free(one);
        free(many);
    }
}

static bool cancel_midway(void *user, const char *stage, double fraction) {
    (void)user;
    (void)stage;
    return fraction < 0.3;
}

static void cancelling_keeps_the_old_file(void **state) {
    (void)state;
    zs_mesh mesh = torus(false);
    zs_export_job job = job_for("obj", 4);
    job.progress = &(zs_progress){.report = cancel_midway};
    zs_error error;
    assert_true(zs_file_write(job.path, "old", 3, NULL));
    assert_false(export_torus(&mesh, &job, &error));
    assert_int_equal(error.status, ZS_CANCELLED);
    char *kept = zs_file_read(job.path, SIZE_MAX, NULL, NULL);
    assert_string_equal(kept, "old");
    free(kept);
    unlink(job.path);
}

// The count reads no triangles, so a piece can claim any number.
static void check_refused(const char *format, size_t triangle_count, const char *cause) {
    zs_mesh mesh = torus(false);
    mesh.triangle_count = triangle_count;
    zs_export_job job = job_for(format, 1);
    zs_error error;
    assert_false(export_torus(&mesh, &job, &error));
    assert_non_null(strstr(error.message, cause));
    assert_int_not_equal(access(job.path, F_OK), 0);
}

static void impossible_files_are_refused(void **state) {
    (void)state;
    check_refused("stl", 0, "empty");
    check_refused("stl", 5000000000, "about 5000 million triangles");
    check_refused("glb", 400000000, "about 4801 MB");
    check_refused("ply", (size_t)1 << 58, "free");
}

static void formats_are_found_in_any_case(void **state) {
    (void)state;
    assert_string_equal(zs_format_find(NULL, "a.b/Part.STL", NULL)->name, "stl");
    assert_string_equal(zs_format_find("ply", "part.stl", NULL)->name, "ply");
    assert_null(zs_format_find(NULL, "a.obj/part", NULL));
}

static int make_folder(void **state) {
    (void)state;
    return !mkdtemp(folder);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_corner_reads_back),
        cmocka_unit_test(parts_keep_their_names_and_pieces_join),
        cmocka_unit_test(bytes_do_not_depend_on_threads),
        cmocka_unit_test(cancelling_keeps_the_old_file),
        cmocka_unit_test(impossible_files_are_refused),
        cmocka_unit_test(formats_are_found_in_any_case),
    };
    int failures = cmocka_run_group_tests(tests, make_folder, NULL);
    return failures || rmdir(folder) != 0; // No temporary file may be left.
}
