#version 330 core
// A flat fill. Software GL runs every line of a shader for every pixel, so large areas use this.
flat in vec4 paint;
out vec4 result;

void main() {
    result = paint;
}
