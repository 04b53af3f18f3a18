#version 330 core
in vec3 position;
in vec2 coordinates;  // in stripes
in vec3 colour;  // not a colour here: x and y run from -0.5 to 0.5 across the turf
uniform mat4 view_projection;
uniform vec3 lighter;
uniform vec3 darker;
out vec2 waves;
out vec2 off_centre;
flat out vec3 pale;
flat out vec3 to_dark;

void main() {
    waves = coordinates * 0.5 - 0.25;
    off_centre = sqrt(3.0) * colour.xy;
    pale = lighter;
    to_dark = darker - lighter;
    gl_Position = view_projection * vec4(position, 1);
}
