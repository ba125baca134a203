#pragma once

// Light is worked out for each vertex, in a colour space of gamma 2: the meshes of a crowd are a few pixels each, and a
// software driver pays for every instruction of every pixel.
namespace shoal::detail::shaders {

inline constexpr const char* common = R"(
uniform mat4 world_to_clip;
uniform vec3 eye;
uniform vec3 above;
uniform vec3 below;
uniform vec2 fog;  // Where it starts, and one over its depth.

vec3 backdrop(float height) { return mix(below, above, height * height); }

// The backdrop behind a vertex, and how much of the vertex it hides.
vec4 haze(vec3 position, vec4 clip) {
    float hidden = 1.0 - exp2(-max(distance(position, eye) - fog.x, 0.0) * fog.y);
    return vec4(backdrop(clamp(0.5 + 0.5 * clip.y / max(clip.w, 1e-6), 0.0, 1.0)), hidden);
}
)";

inline constexpr const char* backdrop_vertex = R"(
out float height;
void main() {
    vec2 corner = vec2(gl_VertexID & 1, gl_VertexID >> 1) * 2.0;
    height = corner.y;
    gl_Position = vec4(corner * 2.0 - 1.0, 0.0, 1.0);
}
)";

inline constexpr const char* backdrop_fragment = R"(
in float height;
out vec4 pixel;
void main() { pixel = vec4(backdrop(height), 1.0); }
)";

inline constexpr const char* mesh_vertex = R"(
layout(location = 0) in vec3 position;
layout(location = 1) in vec3 normal;
layout(location = 2) in vec3 color;
layout(location = 5) in mat4x3 model;
uniform vec3 sun_color;
uniform vec3 towards_sun;
out vec4 shade;
void main() {
    vec3 world = model * vec4(position, 1.0);
    gl_Position = world_to_clip * vec4(world, 1.0);

    // The cofactor matrix keeps normals upright under uneven scale, and needs no inverse.
    vec3 n = normalize(mat3(cross(model[1], model[2]), cross(model[2], model[0]), cross(model[0], model[1])) * normal);
    vec3 sky = mix(below, above, 0.5 + 0.5 * n.y);
    vec3 sun = sun_color * sun_color;
    vec3 light = 0.24 + 0.9 * sky + 0.9 * sun * max(dot(n, towards_sun), 0.0);
    float glint = pow(max(dot(n, normalize(towards_sun + normalize(eye - world))), 0.0), 24.0);
    vec4 water = haze(world, gl_Position);
    shade = vec4(mix(sqrt(color * color * light + 0.3 * glint * sun), water.rgb, water.a), 1.0);
}
)";

inline constexpr const char* line_vertex = R"(
layout(location = 0) in vec3 position;
layout(location = 1) in vec4 color;
out vec4 shade;
void main() {
    gl_Position = world_to_clip * vec4(position, 1.0);
    shade = vec4(color.rgb, color.a * (1.0 - haze(position, gl_Position).a));
}
)";

inline constexpr const char* text_vertex = R"(
layout(location = 0) in vec2 position;
uniform vec4 placement;  // Scale, then offset.
uniform vec4 color;
out vec4 shade;
void main() {
    gl_Position = vec4(position * placement.xy + placement.zw, 0.0, 1.0);
    shade = color;
}
)";

inline constexpr const char* shade_fragment = R"(
in vec4 shade;
out vec4 pixel;
void main() { pixel = shade; }
)";

}  // namespace shoal::detail::shaders
