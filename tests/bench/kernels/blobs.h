// Follows bins.h. Blends the balls listed for the point's bin.
FIELD {
    int bin = bin_at(x, y, z);
    float value = 1;
    for (int index = starts[bin]; index < starts[bin + 1]; index++) {
        const float *ball = (const float *)__builtin_assume_aligned(items, 16) + 4 * index;
        float dx = x - ball[0];
        float dy = y - ball[1];
        float dz = z - ball[2];
        value = blend(value, sqrtf(dx * dx + dy * dy + dz * dz) - ball[3]);
    }
    return value;
}
