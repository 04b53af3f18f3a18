#version 330 core
// A capsule is one screen-space quad, shaded as if it were round. That gives smooth edges
// without multisampling, which software GL cannot afford.
in vec4 start;  // x, y, z, radius
in vec4 end;
in vec4 colour;
uniform mat4 view;
uniform vec3 lens;  // half the width, half the height and the focal length, in pixels
flat out vec4 ends;  // both, in pixels
flat out vec4 sizes;  // two radii in pixels, then two depths in metres
flat out vec4 paint;

void main() {
    vec3 a = (view * vec4(start.xyz, 1)).xyz, b = (view * vec4(end.xyz, 1)).xyz;
    vec2 depth = -vec2(a.z, b.z), radii = vec2(start.w, end.w) * lens.z / depth;
    ends = vec4(a.xy / depth.x, b.xy / depth.y) * lens.z + lens.xyxy;
    // What is thinner than a pixel is drawn a pixel wide, and fainter.
    paint = vec4(colour.rgb, colour.a * min(1.0, (radii.x + radii.y) / 1.2));
    sizes = vec4(max(radii, 0.6), depth);
    vec2 axis = ends.zw - ends.xy;
    vec2 along = length(axis) > 0.01 ? normalize(axis) : vec2(1, 0);
    vec2 corner = vec2(gl_VertexID & 1, gl_VertexID >> 1 & 1) * 2.0 - 1.0;
    vec2 offset = corner.x * along + corner.y * vec2(-along.y, along.x);
    vec2 pixel = (corner.x < 0.0 ? ends.xy : ends.zw) + offset * (max(sizes.x, sizes.y) + 0.5);
    gl_Position = min(depth.x, depth.y) < 0.5 ? vec4(2, 2, 2, 1) : vec4(pixel / lens.xy - 1.0, 0, 1);
}
