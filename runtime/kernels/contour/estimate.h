// Estimates how far a triangle of the contour and the surface are apart, from the tangent planes at
// its corners.
#ifndef ZEROSET_KERNELS_CONTOUR_ESTIMATE_H
#define ZEROSET_KERNELS_CONTOUR_ESTIMATE_H

#include "runtime/kernels/contour/intersections.h"

// Of the tolerance. A lower step or bevel is within the room that every surface sample keeps.
#define ZS_ROUGH_HEIGHT 0.15f

// Between normals. A triangle that turns by less may just be on a tight curve.
#define ZS_BEVEL_COSINE 0.75f

typedef struct zs_estimate {
    float error;
    bool is_rough; // The surface may reach well past its corners.
    bool
        is_smooth; // The triangle lies on one face, so its error falls with the square of its size.
} zs_estimate;

// For a chord of one face. If the tangents at its ends meet over it, a parabola rises half as high
// as that, and the middle of a triangle a third more. If they do not, there may be a step, whose
// height is then given as negative.
ZS_INLINE float zs_chord_error(zs_xyz from, zs_tangent_sample start, zs_xyz to,
                               zs_tangent_sample end) {
    float a = zs_height_over(from, start, to) - end.distance;
    float b = zs_height_over(to, end, from) - start.distance;
    return a * b > 0 ? 0.67f * a * b / fabsf(a + b) : -zs_lesser(fabsf(a), fabsf(b));
}

// For a chord of a crease, which can curve within either face.
ZS_INLINE float zs_crease_sag(const zs_contour_point *a, const zs_contour_point *b) {
    zs_xyz chord = zs_xyz_subtract(b->position, a->position);
    float aside = ZS_FAR;
    for (unsigned end = 0; end < 2; end++) {
        const zs_tangent_sample *planes = (end ? b : a)->planes;
        zs_xyz along = zs_xyz_unit(zs_xyz_cross(planes[0].normal, planes[1].normal), zs_xyz_zero());
        aside = zs_lesser(zs_xyz_length(zs_xyz_cross(along, chord)), aside);
    }
    return aside / 4;
}

// For a triangle that cuts across faces. The surface reaches no farther than where their planes
// meet. It may end much sooner, as at the rim of a thin sheet, which the field's sign can tell.
ZS_CALLED float zs_bevel_error(const zs_remeshing *work, zs_reader reader,
                               const zs_contour_point *const corners[3]) {
    const zs_xyz at[3] = {corners[0]->position, corners[1]->position, corners[2]->position};
    zs_triangle_shape shape = zs_shape_of(at[0], at[1], at[2]);
    zs_xyz centre = zs_triangle_point(at, 1.0f / 3, 1.0f / 3);
    zs_faces faces;
    faces.count = 0;
    bool lacks_plane = false;
    for (unsigned i = 0; i < 6; i++) {
        zs_faces_add(&faces, at[i / 2], corners[i / 2]->planes[i % 2]);
        lacks_plane |= zs_xyz_is_zero(corners[i / 2]->planes[0].normal);
    }
    zs_xyz meeting = zs_faces_meeting(&faces, centre);
    float misfit = 0;
    float facing = lacks_plane ? 1.0f : -1.0f;
    zs_xyz sheet = zs_xyz_zero();
    for (unsigned i = 0; i < faces.count; i++) {
        zs_xyz normal = faces.samples[i].normal;
        misfit =
            zs_greater(fabsf(zs_height_over(faces.points[i], faces.samples[i], meeting)), misfit);
        facing = zs_greater(zs_xyz_dot(normal, shape.normal), facing);
        for (unsigned j = 0; j < i; j++) {
            sheet = zs_xyz_dot(normal, faces.samples[j].normal) < -ZS_SAME_FACE ? normal : sheet;
        }
    }
    float limit = zs_contour_limit(work);
    float error = zs_triangle_distance(meeting, at[0], at[1], at[2]) + misfit;
    bool is_bounded = !lacks_plane && zs_xyz_is_zero(sheet);
    // One that faces away from them all is the roof of a tunnel that the surface does not have.
    if (facing < 0.2f && shape.height > 4 * zs_contour_margin(work)) {
        return ZS_FAR;
    }
    if (is_bounded && error <= limit) {
        return error;
    }
    if (shape.height > 2 * limit || (is_bounded && shape.longest > 8 * limit)) {
        return ZS_FAR;
    }
    bool is_inside = zs_sample_tangent(reader, centre).distance < 0;
    zs_xyz outward = zs_xyz_scale(shape.normal, is_inside ? 1.0f : -1.0f);
    zs_xyz way = is_bounded ? zs_xyz_subtract(meeting, centre)
                            : zs_xyz_along(outward, sheet, -zs_xyz_dot(outward, sheet));
    zs_xyz beyond = zs_xyz_along(centre, zs_xyz_unit(way, outward), limit);
    return (zs_sample_tangent(reader, beyond).distance < 0) != is_inside ? limit : ZS_FAR;
}

// `points` are its corners, of which the last two are not both on creases.
ZS_INLINE zs_estimate zs_estimate_triangle(const zs_remeshing *work, zs_reader reader,
                                           const unsigned points[3]) {
    const zs_contour_point *const corners[3] = {
        zs_point_at(work, points[0]), zs_point_at(work, points[1]), zs_point_at(work, points[2])};
    zs_xyz face = corners[zs_is_on_crease(corners[1]) ? 2 : 1]->planes[0].normal;
    zs_tangent_sample planes[3];
    for (unsigned i = 0; i < 3; i++) {
        const zs_tangent_sample *own = corners[i]->planes;
        planes[i] = own[zs_is_on_crease(corners[i]) &&
                        zs_xyz_dot(own[1].normal, face) > zs_xyz_dot(own[0].normal, face)];
    }
    zs_estimate estimate = {0, false, true};
    float at_creases = 0;
    float step = 0;
    float likeness = 1; // The least cosine between its corners' normals.
    for (unsigned i = 0, last = 2; i < 3; last = i++) {
        const zs_contour_point *from = corners[last];
        const zs_contour_point *to = corners[i];
        likeness = zs_lesser(zs_xyz_dot(planes[last].normal, planes[i].normal), likeness);
        float error = zs_chord_error(from->position, planes[last], to->position, planes[i]);
        estimate.error = zs_greater(fabsf(error), estimate.error);
        // Over a long chord, a face that bends both ways looks like a low step.
        step = -error > zs_xyz_distance(from->position, to->position) / 50
                   ? zs_greater(-error, step)
                   : step;
        at_creases = zs_greater(to->error, at_creases);
        if (zs_is_on_crease(from) && zs_is_on_crease(to)) {
            at_creases = zs_greater(zs_crease_sag(from, to), at_creases);
        }
    }
    estimate.is_smooth = likeness > ZS_ONE_FACE;
    estimate.error = estimate.is_smooth ? estimate.error : zs_bevel_error(work, reader, corners);
    estimate.is_rough =
        (likeness > ZS_SAME_FACE      ? step
         : likeness < ZS_BEVEL_COSINE ? estimate.error / 2
                                      : 0) > ZS_ROUGH_HEIGHT * zs_contour_tolerance(work);
    estimate.is_smooth &= at_creases < estimate.error;
    estimate.error = zs_greater(at_creases, estimate.error);
    return estimate;
}

#endif
