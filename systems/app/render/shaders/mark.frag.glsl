#version 330 core
in vec2 place;
flat in vec4 form;
flat in vec4 paint;
out vec4 result;

void main() {
    vec2 offset = vec2(place.x - clamp(place.x, 0.0, form.w), place.y);
    float reach = length(offset), inside = form.x - reach;
    vec2 outward = offset / max(reach, 1e-5);
    float pixel = length(vec2(dot(outward, dFdx(place)), dot(outward, dFdy(place))));
    if (form.z > 0.0) inside = min(inside, form.z - inside);
    result = vec4(paint.rgb, paint.a * clamp(0.5 + inside / (pixel + 2.0 * form.y + 1e-5), 0.0, 1.0));
}
