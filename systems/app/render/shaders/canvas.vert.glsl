#version 330 core
in vec4 box;  // left, top, width and height in pixels
in vec3 source;  // a text's place in the atlas, or else -1, the outline's width and the corner radius
in vec4 colour;
uniform vec2 screen;
out vec2 local;
flat out vec2 size;
flat out vec3 form;
flat out vec4 paint;

void main() {
    local = vec2(gl_VertexID & 1, gl_VertexID >> 1 & 1) * box.zw;
    size = box.zw;
    form = source;
    paint = colour;
    gl_Position = vec4(((box.xy + local) / screen * 2.0 - 1.0) * vec2(1, -1), 0, 1);
}
