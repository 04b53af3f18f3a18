#version 330 core
// A stroke on the ground with round ends: paint, a shadow or a ring.
in vec4 ends;
in vec3 shape;  // radius, blur and the width of the outline (0 fills it), in metres
in vec4 colour;
uniform mat4 view_projection;
uniform float fringe;  // metres of ground that the soft edge needs, for each metre of distance
out vec2 place;  // along and across, from the start
flat out vec4 form;
flat out vec4 paint;

void main() {
    vec2 axis = ends.zw - ends.xy;
    float span = length(axis);
    vec2 along = span > 1e-4 ? axis / span : vec2(1, 0);
    vec2 corner = vec2(gl_VertexID & 1, gl_VertexID >> 1 & 1);
    float distance = (view_projection * vec4(mix(ends.xy, ends.zw, corner.x), 0, 1)).w;
    float reach = shape.x + shape.y + fringe * max(distance, 0.0);
    place = (corner * 2.0 - 1.0) * reach + vec2(corner.x * span, 0);
    form = vec4(shape, span);
    paint = colour;
    vec2 ground = ends.xy + place.x * along + place.y * vec2(-along.y, along.x);
    gl_Position = view_projection * vec4(ground, 0, 1);
    gl_Position.z = 0.99999 * gl_Position.w;  // behind every surface
}
