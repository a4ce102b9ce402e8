in surface {
    vec3 normal;
    vec3 albedo;
    float depth;
    noperspective vec3 corner_weights;
} point;

layout(location = 0) out vec4 color;
layout(location = 1) out float depth;

void main() {
    vec3 normal = normalize(point.normal + vec3(0.0, 0.0, 1e-6));
    vec3 to_edges = point.corner_weights / max(fwidth(point.corner_weights), 1e-6);
    float ink = 1.0 - smoothstep(0.0, 1.0, min(to_edges.x, min(to_edges.y, to_edges.z)));

    for (int i = 0; i < 3; i++) {
        float linear =
            zs_studio_shade(point.albedo[i], float(1 - i), normal.x, normal.y, normal.z, 1.0, 1.0);
        color[i] = zs_srgb_encode(linear) * (1.0 - 0.7 * ink);
    }
    color.a = 1.0;
    depth = point.depth;
}
