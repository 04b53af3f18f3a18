#version 330 core
// A capsule is one screen-space quad, shaded as if it were round. That gives smooth edges
// without multisampling, which software GL cannot afford.
in vec4 start;  // x, y, z, radius
in vec4 end;
in vec4 colour;
uniform mat4 view;
uniform vec3 lens;  // half the width, half the height and the focal length, in pixels
uniform vec3 sun;  // toward the light, in view space
uniform vec2 depth_terms;  // window depth is x + y / distance
// Software GL reads these faster than uniforms.
flat out vec4 line;  // its start and its axis, in pixels
flat out vec4 sizes;  // the radius in pixels, then y / distance: each at the start, and its change
flat out vec4 paint;
flat out vec3 light;
// 1 / the axis's squared length; 1 / the focal length; x; and the sine of the axis's slope toward
// the eye, over its length
flat out vec4 terms;

void main() {
    vec3 a = (view * vec4(start.xyz, 1)).xyz, b = (view * vec4(end.xyz, 1)).xyz;
    vec2 depth = -vec2(a.z, b.z), radii = vec2(start.w, end.w) * lens.z / depth;
    vec4 ends = vec4(a.xy / depth.x, b.xy / depth.y) * lens.z + lens.xyxy;
    // What is thinner than a pixel is drawn a pixel wide, and fainter.
    paint = vec4(colour.rgb, colour.a * min(1.0, (radii.x + radii.y) / 1.2));
    radii = max(radii, 0.6) + 0.5;  // with its soft edge
    vec2 axis = ends.zw - ends.xy, nearness = depth_terms.y / depth;
    line = vec4(ends.xy, axis);
    sizes = vec4(radii.x, radii.y - radii.x, nearness.x, nearness.y - nearness.x);
    light = 0.52 * sun;
    float squared = max(dot(axis, axis), 1e-4), rise = (depth.x - depth.y) * lens.z / depth.x;
    float slope = rise * inversesqrt((squared + rise * rise) * squared);
    terms = vec4(1.0 / squared, 1.0 / lens.z, depth_terms.x, slope);
    vec2 along = length(axis) > 0.01 ? normalize(axis) : vec2(1, 0);
    vec2 corner = vec2(gl_VertexID & 1, gl_VertexID >> 1 & 1) * 2.0 - 1.0;
    vec2 offset = corner.x * along + corner.y * vec2(-along.y, along.x);
    vec2 pixel = (corner.x < 0.0 ? ends.xy : ends.zw) + offset * max(radii.x, radii.y);
    gl_Position = min(depth.x, depth.y) < 0.5 ? vec4(2, 2, 2, 1) : vec4(pixel / lens.xy - 1.0, 0, 1);
}
