#version 330 core
flat in vec4 line;
flat in vec4 sizes;
flat in vec4 paint;
flat in vec3 light;
flat in vec3 terms;
out vec4 result;

void main() {
    vec2 from_start = gl_FragCoord.xy - line.xy;
    float t = clamp(dot(from_start, line.zw) * terms.x, 0.0, 1.0);
    vec2 offset = from_start - t * line.zw;
    float radius = sizes.x + t * sizes.y, squared = dot(offset, offset);
    float cover = min(1.0, radius - sqrt(squared));
    if (cover < 0.04) discard;
    float bulge = sqrt(max(0.0, radius * radius - squared));
    float lit = 0.1 * offset.y + max(0.0, dot(vec3(offset, bulge), light));
    result = vec4(paint.rgb * (0.56 + lit / radius), paint.a * cover);
    gl_FragDepth = terms.z + (sizes.z + t * sizes.w) * (1.0 + bulge * terms.y);
}
