// Affine maps that take one region's centroid and second moments to another's. A region and its
// affine copy are related by one of them, and they differ only by how much they twist.
//
// Points are complex numbers, so that a turn is a product.
#ifndef ZEROSET_GEOMETRY_LOFT_MOMENTS_H
#define ZEROSET_GEOMETRY_LOFT_MOMENTS_H

#include <complex.h>

#include "engine/geometry/sketch/loops.h"

enum {
    ZS_MOST_SYMMETRY = 256, // The highest order of rotational symmetry whose turn can be found.
    ZS_MOST_FITS = ZS_MOST_SYMMETRY + 3,
};

static inline double complex zs_complex_of(zs_point2 p) {
    return p.x + p.y * I;
}

static inline double zs_squared_size(double complex z) {
    return creal(z) * creal(z) + cimag(z) * cimag(z);
}

// Of the region within some loops. With z measured from the centroid, (z - skew * conj(z)) / radius
// whitens it: that has the second moments of a disc, and a mean square of 1.
typedef struct zs_moments {
    const zs_loop *loops; // Borrowed.
    size_t loop_count;
    double area; // Negative for a hole.
    double complex centroid;
    double complex skew;
    double radius;
} zs_moments;

zs_moments zs_moments_of(const zs_loop *loops, size_t count);

// Takes from + z to to + linear * z + conjugate * conj(z). It twists by the angle of `linear`, and
// is a similarity if `conjugate` is zero.
typedef struct zs_fit {
    double complex from;
    double complex to;
    double complex linear;
    double complex conjugate;
} zs_fit;

static inline double complex zs_fit_apply(const zs_fit *fit, double complex point) {
    double complex z = point - fit->from;
    return fit->to + fit->linear * z + fit->conjugate * conj(z);
}

// `twist` is in radians.
zs_fit zs_fit_with_twist(const zs_moments *from, const zs_moments *to, double twist);

// Lists the maps by which `to` might be a copy of `from`, in no order, and returns their number.
size_t zs_fits_of_copies(const zs_moments *from, const zs_moments *to, zs_fit fits[ZS_MOST_FITS]);

#endif
