#version 330 core
// Begins every shader: what lighting.h needs, which comes next, and what mirrors zeroset/view.h.

#define ZS_INLINE
#define fabsf abs
#define fmaxf max
#define fminf min
#define powf pow

#define ZS_NO_DEPTH 1e30

uniform vec3 eye;
uniform mat3 axes; // Columns: rightward, upward, forward.
uniform vec2 pixel_law;
uniform vec2 picture_size;

float pixel_size(float depth) {
    return pixel_law.x + depth * pixel_law.y;
}
