#version 330 core
// Most of the screen is grass, so it is a few sums. It has no texture and no uniform: software GL
// fetches a uniform afresh for every few pixels, which costs more than all of this.
in vec2 waves;  // one for each pair of stripes
in vec2 off_centre;
flat in vec3 pale;
flat in vec3 to_dark;
out vec4 result;

void main() {
    vec2 mown = clamp(abs(waves - roundEven(waves)) * 60.0 - 14.5, 0.0, 1.0);
    float floodlight = max(0.6, 1.1 - dot(off_centre, off_centre));
    result = vec4(floodlight * (pale + to_dark * (0.8 * mown.x + 0.25 * mown.y)), 1);
}
