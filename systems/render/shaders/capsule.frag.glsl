#version 330 core
flat in vec4 ends;
flat in vec4 sizes;
flat in vec4 paint;
uniform vec3 lens;
uniform vec3 sun;  // toward the light, in view space
uniform vec2 depth_terms;  // window depth is x + y / distance
out vec4 result;

void main() {
    vec2 axis = ends.zw - ends.xy, from_start = gl_FragCoord.xy - ends.xy;
    float t = clamp(dot(from_start, axis) / max(dot(axis, axis), 1e-4), 0.0, 1.0);
    vec2 offset = from_start - t * axis;
    float radius = mix(sizes.x, sizes.y, t), cover = min(1.0, radius + 0.5 - length(offset));
    if (cover < 0.04) discard;
    vec2 side = offset / (radius + 0.5);
    vec3 normal = vec3(side, sqrt(max(0.0, 1.0 - dot(side, side))));
    float light = 0.56 + 0.1 * normal.y + 0.52 * max(0.0, dot(normal, sun));
    result = vec4(paint.rgb * light, paint.a * cover);
    float depth = 1.0 / mix(1.0 / sizes.z, 1.0 / sizes.w, t);
    gl_FragDepth = depth_terms.x + depth_terms.y / (depth * (1.0 - normal.z * radius / lens.z));
}
