#include "engine/script/scene/parts.h"

#include <string.h>

#include "engine/base/text.h"

static bool check_name(const zs_scene *scene, const char *name, zs_error *error) {
    for (size_t i = 0; i < scene->part_count; i++) {
        if (strcmp(scene->parts[i].name, name) == 0) {
            return true;
        }
    }
    zs_text list = {0};
    for (size_t i = 0; i < scene->part_count; i++) {
        zs_text_format(&list, "%s\"%s\"", i > 0 ? ", " : "", scene->parts[i].name);
    }
    if (list.failed) {
        zs_fail_memory(error);
    } else {
        zs_fail(error, "the scene has no part \"%s\", only %s", name, list.bytes);
    }
    zs_text_free(&list);
    return false;
}

static bool is_among(const char *name, const char *const *names, size_t count) {
    for (size_t i = 0; i < count; i++) {
        if (strcmp(names[i], name) == 0) {
            return true;
        }
    }
    return false;
}

bool zs_parts_keep(zs_scene *scene, const char *const *names, size_t count, zs_error *error) {
    for (size_t i = 0; i < count; i++) {
        if (!check_name(scene, names[i], error)) {
            return false;
        }
    }
    zs_part *parts = zs_tree_allocate(scene->tree, count * sizeof *parts);
    const zs_node **shapes = zs_tree_allocate(scene->tree, count * sizeof *shapes);
    if (!parts || !shapes) {
        return zs_fail_memory(error);
    }
    size_t kept = 0;
    for (size_t i = 0; i < scene->part_count; i++) {
        if (is_among(scene->parts[i].name, names, count)) {
            parts[kept] = scene->parts[i];
            shapes[kept++] = scene->parts[i].shape;
        }
    }
    zs_node_spec all = {ZS_OP_UNION, shapes, kept, .source = scene->shape->source};
    scene->shape = zs_tree_add(scene->tree, &all);
    scene->parts = parts;
    scene->part_count = kept;
    return scene->shape || zs_fail_memory(error);
}
