// Finds a point's bin, for bins.py's tables. BINS and BLEND are already defined.
INLINE int bin_along(float position) {
    return (int)fminf(fmaxf((position + 1) * (BINS / 2), 0), BINS - 1);
}

INLINE int bin_at(float x, float y, float z) {
    return (bin_along(x) * BINS + bin_along(y)) * BINS + bin_along(z);
}

INLINE float blend(float a, float b) {
    float overlap = fmaxf(BLEND - fabsf(a - b), 0);
    return fminf(a, b) - overlap * overlap * (0.25F / BLEND);
}
