layout(location = 0) in vec3 position;
layout(location = 1) in vec3 normal;
layout(location = 2) in vec3 color; // sRGB.

uniform bool has_colors;
uniform vec2 depth_range;
uniform vec4 section; // What lies on the side that the normal points to is cut away.

out surface {
    vec3 normal;
    vec3 albedo;
    vec3 seen; // Rightward, upward and forward of the eye.
    noperspective vec3 corner_weights;
} result;

void main() {
    vec3 seen = (position - eye) * axes;
    float along = (seen.z - depth_range.x) / (depth_range.y - depth_range.x);
    float z = mix(-pixel_size(depth_range.x), pixel_size(depth_range.y), along);
    gl_Position = vec4(2.0 * seen.xy / picture_size, z, pixel_size(seen.z));
    gl_Position /= pixel_size(depth_range.y);
    gl_ClipDistance[0] = section.w - dot(section.xyz, position);

    result.normal = (normal * axes) * vec3(1.0, 1.0, -1.0);
    vec3 linear = vec3(zs_srgb_decode(color.r), zs_srgb_decode(color.g), zs_srgb_decode(color.b));
    result.albedo = has_colors ? linear : vec3(ZS_BODY_COLOR);
    result.seen = seen;
    result.corner_weights = vec3(1.0);
}
