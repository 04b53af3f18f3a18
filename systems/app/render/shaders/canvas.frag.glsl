#version 330 core
in vec2 local;
flat in vec2 size;
flat in vec3 form;
flat in vec4 paint;
uniform sampler2D atlas;
out vec4 result;

void main() {
    vec2 corner = abs(local - 0.5 * size) - 0.5 * size + form.z;
    float inside = form.z - length(max(corner, 0.0)) - min(max(corner.x, corner.y), 0.0);
    if (form.y > 0.0) inside = min(inside, form.y - inside);
    float letter = texelFetch(atlas, ivec2(max(form.xy, 0.0) + local), 0).r;
    result = vec4(paint.rgb, paint.a * (form.x < 0.0 ? clamp(inside + 0.5, 0.0, 1.0) : letter));
}
