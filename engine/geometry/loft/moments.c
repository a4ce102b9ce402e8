// Each integral is a sum over the triangles that the edges make with one point. Once two copies are
// whitened, only a turn is left between them, and that turns their k-th complex moment k times as
// far.
#include "engine/geometry/loft/moments.h"

#include <math.h>

static double complex unit(double complex z) {
    return z == 0 ? 1 : z / cabs(z);
}

static double complex corner(zs_loop loop, size_t index) {
    return zs_complex_of(loop.points[index % loop.count]);
}

zs_moments zs_moments_of(const zs_loop *loops, size_t count) {
    double complex origin = corner(loops[0], 0); // Near, which keeps the precision of a far region.
    double area = 0;
    double complex mean = 0;
    double complex square = 0; // The mean of z * z,
    double spread = 0;         // and of z * conj(z).
    for (size_t i = 0; i < count; i++) {
        for (size_t j = 0; j < loops[i].count; j++) {
            double complex a = corner(loops[i], j) - origin;
            double complex b = corner(loops[i], j + 1) - origin;
            double share = cimag(conj(a) * b) / 2;
            area += share;
            mean += share * (a + b) / 3;
            square += share * (a * a + a * b + b * b) / 6;
            spread += share * creal(a * conj(a) + a * conj(b) + b * conj(b)) / 6;
        }
    }
    mean /= area;
    square = square / area - mean * mean;
    spread = spread / area - zs_squared_size(mean);
    double complex skew = square / (spread + sqrt(fabs(spread * spread - zs_squared_size(square))));
    double radius = sqrt(spread * (1 + zs_squared_size(skew)) - 2 * creal(conj(skew) * square));
    return (zs_moments){loops, count, area, origin + mean, skew, radius};
}

// Whitens `from`, turns it, and undoes the whitening of `to`.
static zs_fit fit_with_turn(const zs_moments *from, const zs_moments *to, double complex turn) {
    double scale = to->radius / (from->radius * (1 - zs_squared_size(to->skew)));
    return (zs_fit){from->centroid, to->centroid,
                    scale * (turn - to->skew * conj(from->skew * turn)),
                    scale * (to->skew * conj(turn) - from->skew * turn)};
}

zs_fit zs_fit_with_twist(const zs_moments *from, const zs_moments *to, double twist) {
    double complex wanted = cexp(twist * I);
    return fit_with_turn(from, to, unit(wanted + to->skew * conj(from->skew * wanted)));
}

static double complex whitened(const zs_moments *region, double complex point) {
    double complex z = point - region->centroid;
    return (z - region->skew * conj(z)) / region->radius;
}

// Item k gets the integral of z^k, times (k + 1)(k + 2), over the whitened region. That is first
// shrunk into the unit disc, where no power can grow.
static void find_complex_moments(const zs_moments *region, double complex *moments) {
    double reach = 0;
    for (size_t i = 0; i < region->loop_count; i++) {
        for (size_t j = 0; j < region->loops[i].count; j++) {
            reach = fmax(reach, cabs(whitened(region, corner(region->loops[i], j))));
        }
    }
    for (size_t i = 0; i < region->loop_count; i++) {
        for (size_t j = 0; j < region->loops[i].count; j++) {
            double complex a = whitened(region, corner(region->loops[i], j)) / reach;
            double complex b = whitened(region, corner(region->loops[i], j + 1)) / reach;
            double complex power = cimag(conj(a) * b);
            double complex sum = power; // Of a^m b^n, for all m + n = k.
            // Smaller terms would soon be subnormal, and slow.
            for (int k = 1;
                 k <= ZS_MOST_SYMMETRY && zs_squared_size(power) + zs_squared_size(sum) > 1e-60;
                 k++) {
                power *= a;
                sum = sum * b + power;
                moments[k] += sum;
            }
        }
    }
}

size_t zs_fits_of_copies(const zs_moments *from, const zs_moments *to, zs_fit fits[ZS_MOST_FITS]) {
    double complex first[ZS_MOST_SYMMETRY + 1] = {0};
    double complex second[ZS_MOST_SYMMETRY + 1] = {0};
    find_complex_moments(from, first);
    find_complex_moments(to, second);
    int order = 3; // Whitening leaves nothing of the lower ones.
    for (int k = order + 1; k <= ZS_MOST_SYMMETRY; k++) {
        order = cabs(first[k]) / k > cabs(first[order]) / order ? k : order;
    }
    size_t count = 0;
    for (int i = 0; i < order; i++) {
        double angle = (carg(second[order] * conj(first[order])) + 2 * M_PI * i) / order;
        fits[count++] = fit_with_turn(from, to, cexp(angle * I));
    }
    // An ellipse fits at any turn. Of those, these line up the longest axes, or do not twist.
    double complex along_axes = csqrt(unit(to->skew * conj(from->skew)));
    fits[count++] = fit_with_turn(from, to, along_axes);
    fits[count++] = fit_with_turn(from, to, -along_axes);
    fits[count++] = zs_fit_with_twist(from, to, 0);
    return count;
}
