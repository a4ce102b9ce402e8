#include "engine/io/import/svg/markers.h"

// Whether a line of no length ends at the point.
static bool stands_still(const zs_path_point *points, size_t start, size_t end, size_t i) {
    return i > start && i < end && points[i].link == ZS_PATH_SMOOTH &&
           zs_point2_distance(points[i - 1].at, points[i].at) == 0;
}

static double angle_of(zs_path_point point) {
    return atan2(point.direction.y, point.direction.x);
}

// Faces halfway between the directions in which a subpath comes to a vertex and leaves it.
static zs_svg_mark mark_at(const zs_path_point *points, size_t start, size_t end, size_t i) {
    bool is_joint = points[start].is_closed && (i == start || i + 1 == end);
    size_t in = is_joint ? end - 1 : i - (points[i].link == ZS_PATH_CORNER);
    size_t out = is_joint ? start : i;
    double turn = remainder(angle_of(points[out]) - angle_of(points[in]), 2 * M_PI);
    return (zs_svg_mark){.at = points[i].at,
                         .angle = angle_of(points[in]) + turn / 2,
                         .is_vague = fabs(turn) == M_PI || stands_still(points, start, end, in) ||
                                     stands_still(points, start, end, out + 1)};
}

bool zs_svg_list_marks(const zs_path *path, const size_t markers[3], zs_svg_marks *marks) {
    const zs_path_point *points = path->points.items;
    size_t count = markers[0] || markers[1] || markers[2] ? path->points.count : 0;
    bool ok = true;
    for (size_t i = 0, start = 0, end = 0; ok && i < count; i++) {
        if (i == end) {
            start = i;
            end = zs_path_subpath_end(path, start);
        }
        bool is_vertex = i == start || i + 1 == end || points[i].link == ZS_PATH_CORNER;
        const bool is_at[] = {i == 0, is_vertex && i > 0 && i + 1 < count, i + 1 == count};
        for (int kind = 0; ok && kind < 3; kind++) {
            if (is_at[kind] && markers[kind]) {
                zs_svg_mark mark = mark_at(points, start, end, i);
                mark.marker = markers[kind];
                mark.is_start = kind == 0;
                ok = zs_array_push(marks, mark);
            }
        }
    }
    return ok;
}

static double orientation(const zs_svg_instance *marker, zs_svg_mark mark) {
    const char *orient = zs_svg_own(marker, "orient");
    int choice = orient ? zs_svg_choice(orient, "auto auto-start-reverse") : -1;
    if (choice >= 0) {
        marker->reader->omissions->guesses += mark.is_vague;
        return mark.angle + (choice == 1 && mark.is_start ? M_PI : 0);
    }
    double angle = 0;
    if (orient && !zs_svg_angle(orient, &angle)) {
        zs_svg_ignore(marker->reader, marker->element, "orient", orient);
        return 0;
    }
    return angle;
}

// A marker is as large as the stroke is wide, even where that does not scale with the shape.
static double scale_of(const zs_svg_instance *marker, const zs_svg_instance *shape, zs_affine map) {
    const char *units = zs_svg_own(marker, "markerUnits");
    if (units && zs_svg_is(units, "userSpaceOnUse")) {
        return 1;
    }
    double width = zs_svg_property_length(shape, ZS_SVG_STROKE_WIDTH, ZS_SVG_DIAGONAL, 1);
    double mean_scale = hypot(hypot(map.a, map.b), hypot(map.c, map.d)) / M_SQRT2;
    bool scales = zs_svg_style_is(&shape->style, ZS_SVG_VECTOR_EFFECT, "none") || mean_scale == 0;
    return scales ? width : width / mean_scale;
}

zs_affine zs_svg_place_marker(const zs_svg_instance *marker, zs_affine fit, zs_svg_mark mark,
                              const zs_svg_instance *shape, zs_affine shape_map) {
    zs_point2 reference = {zs_svg_attribute_length(marker, "refX", ZS_SVG_ACROSS, 0),
                           zs_svg_attribute_length(marker, "refY", ZS_SVG_DOWN, 0)};
    reference = zs_affine_apply(fit, reference);
    double scale = scale_of(marker, shape, shape_map);
    double angle = orientation(marker, mark);
    zs_point2 way = {scale * cos(angle), scale * sin(angle)};
    zs_affine turn = {way.x, way.y, -way.y, way.x, mark.at.x, mark.at.y};
    return zs_affine_compose(zs_affine_compose(shape_map, turn),
                             zs_svg_shift(-reference.x, -reference.y));
}
