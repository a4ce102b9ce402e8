in surface {
    vec3 normal;
    vec3 albedo;
    vec3 seen;
    noperspective vec3 corner_weights;
} point;

uniform float unlit; // The share of the colour that no light changes.

layout(location = 0) out vec4 color;
layout(location = 1) out float depth;

// A vertex on a crease has a normal of zero. The triangle's own makes up for what those leave out.
vec3 shading_normal() {
    vec3 place = point.seen * vec3(1.0, 1.0, -1.0);
    vec3 facing = normalize(cross(normalize(dFdx(place)), normalize(dFdy(place))));
    float missing = 1.0 - length(point.normal);
    bool helps = missing > 0.01 && dot(facing, facing) > 0.5; // A sliver's may be NaN.
    return normalize(point.normal + (helps ? missing * facing : vec3(0.0, 0.0, 1e-6)));
}

void main() {
    vec3 normal = shading_normal();
    vec3 to_edges = point.corner_weights / max(fwidth(point.corner_weights), 1e-6);
    float ink = 1.0 - smoothstep(0.0, 1.0, min(to_edges.x, min(to_edges.y, to_edges.z)));

    for (int i = 0; i < 3; i++) {
        float linear =
            zs_lighting_shade(point.albedo[i], float(1 - i), normal.x, normal.y, normal.z, 1.0, 1.0);
        linear = mix(linear, point.albedo[i], unlit);
        color[i] = zs_srgb_encode(linear) * (1.0 - 0.7 * ink);
    }
    color.a = 1.0;
    depth = point.seen.z;
}
