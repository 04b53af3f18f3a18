#version 330 core
// Most of the screen is grass, so it is a few sums and no texture. One unit of uv is one stripe.
in vec2 uv;
in vec3 tint;
uniform vec3 stripe;  // the darker colour, as a share of the lighter
out vec4 result;

void main() {
    vec2 wave = abs(fract(uv * 0.5 + 0.25) - 0.5) - 0.25;
    vec2 mown = clamp(0.5 + wave * 60.0, 0.0, 1.0);
    result = vec4(tint * mix(vec3(1), stripe, 0.8 * mown.x + 0.25 * mown.y), 1);
}
