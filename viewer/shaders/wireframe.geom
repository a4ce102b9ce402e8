// Tells each pixel how near it is to its triangle's edges.
layout(triangles) in;
layout(triangle_strip, max_vertices = 3) out;

in surface {
    vec3 normal;
    vec3 albedo;
    vec3 seen;
    noperspective vec3 corner_weights;
} corners[];

out surface {
    vec3 normal;
    vec3 albedo;
    vec3 seen;
    noperspective vec3 corner_weights;
} result;

void main() {
    for (int i = 0; i < 3; i++) {
        gl_Position = gl_in[i].gl_Position;
        gl_ClipDistance[0] = gl_in[i].gl_ClipDistance[0];
        result.normal = corners[i].normal;
        result.albedo = corners[i].albedo;
        result.seen = corners[i].seen;
        result.corner_weights = mat3(1.0)[i];
        EmitVertex();
    }
}
