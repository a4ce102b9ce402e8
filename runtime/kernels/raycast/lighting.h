// The lights and materials of every picture. Triangles and rays must look alike, so this compiles
// as C, as CUDA and as GLSL; the includer provides ZS_INLINE. The lights turn with the camera.
#ifndef ZEROSET_LIGHTING_H
#define ZEROSET_LIGHTING_H

// Toward the key light, in the camera's frame: x rightward, y upward, z toward the eye.
#define ZS_KEY_X (-0.55f)
#define ZS_KEY_Y 0.58f
#define ZS_KEY_Z 0.6f

// Linear red, green and blue: of a model with no colours, and of a section's cut.
#define ZS_BODY_COLOR 0.33f, 0.45f, 0.62f
#define ZS_CUT_COLOR 0.9f, 0.38f, 0.1f

// ZS_PLAIN_COLOR, the grey of an uncoloured shape among coloured ones, as a linear level.
#define ZS_PLAIN_LEVEL 0.57758f

// The linear brightness of one colour channel. `warmth` is 1 for red, 0 for green and -1 for blue.
// (x, y, z) is the unit normal in the camera's frame. `lit` and `open`, from 0 to 1, are how much
// of the key light and of the surroundings the point can see.
ZS_INLINE float zs_lighting_shade(float albedo, float warmth, float x, float y, float z, float lit,
                                  float open) {
    float key = lit * fmaxf(x * ZS_KEY_X + y * ZS_KEY_Y + z * ZS_KEY_Z, 0.0f);
    float fill = fmaxf(0.82f * x - 0.1f * y + 0.56f * z, 0.0f);
    float sky = 0.27f + 0.13f * y;
    float diffuse = 0.88f * key * (1.0f + 0.1f * warmth) +
                    open * (sky + 0.17f * fill) * (1.0f - 0.06f * warmth);

    // The highlight lies halfway between the key light and the eye.
    float halfway = fmaxf(x * ZS_KEY_X + y * ZS_KEY_Y + z * (ZS_KEY_Z + 1.0f), 0.0f) * 0.559f;
    float grazing = 1.0f - fabsf(z);
    float gloss = 0.2f * key * powf(halfway, 44.0f) + 0.16f * open * grazing * grazing * grazing;
    return albedo * diffuse + gloss;
}

ZS_INLINE float zs_srgb_encode(float linear) {
    float level = fminf(linear, 1.0f);
    return level <= 0.0031308f ? 12.92f * level : 1.055f * powf(level, 1.0f / 2.4f) - 0.055f;
}

ZS_INLINE float zs_srgb_decode(float level) {
    return level <= 0.04045f ? level / 12.92f : powf((level + 0.055f) / 1.055f, 2.4f);
}

#endif
