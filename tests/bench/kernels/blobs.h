// Blends the balls listed for the point's bin. BINS and BLEND are already defined.
INLINE int bin_along(float position) {
    return (int)fminf(fmaxf((position + 1) * (BINS / 2), 0), BINS - 1);
}

FIELD {
    int bin = (bin_along(x) * BINS + bin_along(y)) * BINS + bin_along(z);
    float value = 1;
    for (int index = starts[bin]; index < starts[bin + 1]; index++) {
        const float *ball = (const float *)__builtin_assume_aligned(balls, 16) + 4 * index;
        float dx = x - ball[0];
        float dy = y - ball[1];
        float dz = z - ball[2];
        float distance = sqrtf(dx * dx + dy * dy + dz * dz) - ball[3];
        float overlap = fmaxf(BLEND - fabsf(value - distance), 0);
        value = fminf(value, distance) - overlap * overlap * (0.25F / BLEND);
    }
    return value;
}
