#version 330 core
in vec3 position;
in vec2 coordinates;
in vec3 colour;
uniform mat4 view_projection;
out vec2 uv;
out vec3 tint;

void main() {
    uv = coordinates;
    tint = colour;
    gl_Position = view_projection * vec4(position, 1);
}
