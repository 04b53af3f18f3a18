#version 330 core
in vec2 uv;
in vec3 tint;
uniform sampler2D picture;
out vec4 result;

void main() {
    result = vec4(texture(picture, uv).rgb * tint, 1);
}
