// The sum of squared distances to some planes, and the point that makes it least: the quadric of
// Garland and Heckbert, "Surface simplification using quadric error metrics" (1997).
#ifndef ZEROSET_KERNELS_QUADRIC_H
#define ZEROSET_KERNELS_QUADRIC_H

#include "runtime/kernels/scalar.h"

// x.Ax - 2 b.x + c. It is in doubles because a tolerance is a millionth of a coordinate, squared.
typedef struct zs_quadric {
    double xx, xy, xz, yy, yz, zz;
    zs_xyz64 b;
    double c;
    double planes;
} zs_quadric;

ZS_INLINE zs_quadric zs_quadric_empty(void) {
    zs_quadric empty = {0, 0, 0, 0, 0, 0, {0, 0, 0}, 0, 0};
    return empty;
}

// The plane lies `distance` behind `point`.
ZS_INLINE void zs_quadric_add_plane(zs_quadric *quadric, zs_xyz normal, zs_xyz point,
                                    float distance, double weight) {
    zs_xyz64 n = zs_xyz64_of(normal.x, normal.y, normal.z);
    double offset = zs_xyz64_dot(n, zs_xyz64_of(point.x, point.y, point.z)) - distance;
    quadric->xx += weight * (n.x * n.x);
    quadric->xy += weight * (n.x * n.y);
    quadric->xz += weight * (n.x * n.z);
    quadric->yy += weight * (n.y * n.y);
    quadric->yz += weight * (n.y * n.z);
    quadric->zz += weight * (n.z * n.z);
    quadric->b = zs_xyz64_along(quadric->b, n, weight * offset);
    quadric->c += weight * offset * offset;
    quadric->planes += 1;
}

ZS_INLINE zs_quadric zs_quadric_sum(const zs_quadric *p, const zs_quadric *q) {
    zs_quadric sum = {p->xx + q->xx,
                      p->xy + q->xy,
                      p->xz + q->xz,
                      p->yy + q->yy,
                      p->yz + q->yz,
                      p->zz + q->zz,
                      zs_xyz64_along(p->b, q->b, 1),
                      p->c + q->c,
                      p->planes + q->planes};
    return sum;
}

// b - Ax
ZS_INLINE zs_xyz64 zs_quadric_residual(const zs_quadric *q, zs_xyz64 x) {
    return zs_xyz64_of(q->b.x - (q->xx * x.x + q->xy * x.y + q->xz * x.z),
                       q->b.y - (q->xy * x.x + q->yy * x.y + q->yz * x.z),
                       q->b.z - (q->xz * x.x + q->yz * x.y + q->zz * x.z));
}

// The mean of the squared distances.
ZS_INLINE float zs_quadric_cost(const zs_quadric *quadric, zs_xyz point) {
    zs_xyz64 x = zs_xyz64_of(point.x, point.y, point.z);
    double sum = quadric->c -
                 zs_xyz64_dot(zs_xyz64_along(zs_quadric_residual(quadric, x), quadric->b, 1), x);
    return sum > 0 ? (float)(sum / quadric->planes) : 0;
}

// The least point that is nearest to `start`. Planes that are almost parallel meet far away, so
// each step is damped (iterated Tikhonov regularisation). Two planes 15 degrees apart resist a
// move with 0.034, so three steps leave a thirty-thousandth of it.
ZS_INLINE zs_xyz zs_quadric_minimum(const zs_quadric *q, zs_xyz start) {
    const double damping = 1e-3;
    zs_xyz64 row_x = zs_xyz64_of(q->xx + damping, q->xy, q->xz);
    zs_xyz64 row_y = zs_xyz64_of(q->xy, q->yy + damping, q->yz);
    zs_xyz64 row_z = zs_xyz64_of(q->xz, q->yz, q->zz + damping);
    zs_xyz64 inverse_x = zs_xyz64_cross(row_y, row_z);
    zs_xyz64 inverse_y = zs_xyz64_cross(row_z, row_x);
    zs_xyz64 inverse_z = zs_xyz64_cross(row_x, row_y);
    double scale = 1 / zs_xyz64_dot(row_x, inverse_x);
    zs_xyz64 x = zs_xyz64_of(start.x, start.y, start.z);
    for (int step = 0; step < 3; step++) {
        zs_xyz64 residual = zs_quadric_residual(q, x);
        x = zs_xyz64_along(x,
                           zs_xyz64_of(zs_xyz64_dot(inverse_x, residual),
                                       zs_xyz64_dot(inverse_y, residual),
                                       zs_xyz64_dot(inverse_z, residual)),
                           scale);
    }
    return zs_xyz_of((float)x.x, (float)x.y, (float)x.z);
}

#endif
