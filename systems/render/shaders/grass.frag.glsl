#version 330 core
// Most of the screen is grass, so it is a few sums and no texture. One unit of uv is one stripe.
in vec2 uv;
in vec3 tint;  // not a colour here: x and y run from -0.5 to 0.5 across the turf
uniform vec3 lighter;
uniform vec3 darker;
out vec4 result;

void main() {
    vec2 mown = clamp(abs(fract(uv * 0.5 + 0.25) - 0.5) * 60.0 - 14.5, 0.0, 1.0);
    float floodlight = max(0.6, 1.1 - 3.0 * dot(tint.xy, tint.xy));
    result = vec4(floodlight * mix(lighter, darker, 0.8 * mown.x + 0.25 * mown.y), 1);
}
