#version 330 core
flat in vec4 line;
flat in vec4 sizes;
flat in vec4 paint;
flat in vec3 light;
flat in vec4 terms;
out vec4 result;

void main() {
    vec2 from_start = gl_FragCoord.xy - line.xy;
    float abreast = dot(from_start, line.zw) * terms.x, t = clamp(abreast, 0.0, 1.0);
    vec2 offset = from_start - t * line.zw;
    float radius = sizes.x + t * sizes.y, cover = min(1.0, radius - length(offset));
    if (cover < 0.04) discard;
    // Where a limb points at the eye, the surface in view belongs to a nearer part of its axis.
    // Without this, a thigh shows through its shorts.
    vec2 across = from_start - abreast * line.zw;
    t = clamp(abreast + terms.w * sqrt(max(0.0, radius * radius - dot(across, across))), 0.0, 1.0);
    offset = from_start - t * line.zw;
    radius = sizes.x + t * sizes.y;
    float bulge = sqrt(max(0.0, radius * radius - dot(offset, offset)));
    float lit = 0.1 * offset.y + max(0.0, dot(vec3(offset, bulge), light));
    result = vec4(paint.rgb * (0.56 + lit / radius), paint.a * cover);
    gl_FragDepth = terms.z + (sizes.z + t * sizes.w) * (1.0 + bulge * terms.y);
}
