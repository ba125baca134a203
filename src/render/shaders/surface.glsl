// The uber-shader of every mesh and sprite. The macros that select a variant are listed in shader_variants.cpp.
VARYING vec3 v_position;
VARYING vec3 v_normal;
VARYING vec4 v_color;
VARYING vec2 v_uv;
VARYING vec3 v_in_shadow_map;
flat VARYING float v_handedness;
flat VARYING vec4 v_values;
flat VARYING vec4 v_cell;  // The corners of a sprite's cell, in texture coordinates.

#ifdef VERTEX
layout(location = 0) in vec3 a_position;
layout(location = 1) in vec3 a_normal;
layout(location = 2) in vec4 a_color;
layout(location = 3) in vec2 a_uv;
layout(location = 4) in int a_slot;
invariant gl_Position;  // Two variants may draw one surface, and must agree on its depth.

uniform samplerBuffer u_matrices;
uniform samplerBuffer u_previous;
uniform isamplerBuffer u_slot_offsets;
uniform samplerBuffer u_tints;
uniform samplerBuffer u_values;
uniform usamplerBuffer u_animation;
uniform usampler2D u_frames;  // The frames of vertices, or the vertices of a skin.
uniform sampler2D u_poses;
uniform int u_pose_size;
uniform int u_first_morph;
uniform vec2 u_interpolation;  // The blend factor between ticks, and the longest move that is blended.
uniform vec4 u_color;
uniform float u_inflation;
uniform int u_vertex_count;
uniform vec4 u_sheet;  // A sprite sheet's columns and rows, and half a texel in u and v.

const uint shoal_rest = 0xFFFFFFFFu;

mat4x3 shoal_matrix(samplerBuffer matrices, int slot) {
    vec4 a = texelFetch(matrices, 3 * slot);
    vec4 b = texelFetch(matrices, 3 * slot + 1);
    vec4 c = texelFetch(matrices, 3 * slot + 2);
    return mat4x3(a.xyz, vec3(a.w, b.xy), vec3(b.zw, c.x), c.yzw);
}

// Interpolates an instance's matrix between two ticks. Blending the axes one by one would shrink what turns fast, so
// each axis gets its length back.
mat4x3 shoal_interpolate(mat4x3 current) {
    int offset = texelFetch(u_slot_offsets, a_slot).x;
    bool known = offset > -0x7FFFFFFF;
    mat4x3 previous = shoal_matrix(u_previous, a_slot + (known ? offset : 0));
    bool blends = known && distance(previous[3], current[3]) <= u_interpolation.y;
    mat4x3 between = current;
    for (int i = 0; i < 3; ++i) {
        vec3 axis = mix(previous[i], current[i], u_interpolation.x);
        float wanted = mix(length(previous[i]), length(current[i]), u_interpolation.x);
        bool flips = dot(previous[i], current[i]) < 0.0;
        between[i] = axis * (wanted / max(length(axis), 1e-30));
        blends = blends && !flips;
    }
    between[3] = mix(previous[3], current[3], u_interpolation.x);
    return blends ? between : current;
}

uvec4 shoal_data(int index) { return texelFetch(u_frames, ivec2(index & 4095, index >> 12), 0); }

// The cofactor matrix keeps normals upright under uneven scale, and needs no inverse.
mat3 shoal_cofactors(mat4x3 m) { return mat3(cross(m[1], m[2]), cross(m[2], m[0]), cross(m[0], m[1])); }

// This vertex's position and normal in one frame of the vertex animation texture.
mat2x3 shoal_frame(uint frame) {
    uvec4 texel = shoal_data(int(frame) * u_vertex_count + gl_VertexID);
    return mat2x3(uintBitsToFloat(texel.xyz), unpackSnorm4x8(texel.w).xyz);
}

mat2x3 shoal_between_frames(uint frame, float share) {
    if (frame == shoal_rest) return mat2x3(a_position, a_normal);
    return shoal_frame(frame) * (1.0 - share) + shoal_frame(frame + uint(share > 0.0)) * share;
}

#ifdef SKINNED
// The up to four poses that an instance blends, as their first texels and their weights.
ivec4 shoal_poses;
vec4 shoal_pose_weights;

vec4 shoal_pose_texel(int index) { return texelFetch(u_poses, ivec2(index & 4095, index >> 12), 0); }

vec4 shoal_blended(int offset) {
    vec4 sum = shoal_pose_weights.x * shoal_pose_texel(shoal_poses.x + offset);
    if (shoal_pose_weights.y > 0.0) sum += shoal_pose_weights.y * shoal_pose_texel(shoal_poses.y + offset);
    if (shoal_pose_weights.z > 0.0) sum += shoal_pose_weights.z * shoal_pose_texel(shoal_poses.z + offset);
    if (shoal_pose_weights.w > 0.0) sum += shoal_pose_weights.w * shoal_pose_texel(shoal_poses.w + offset);
    return sum;
}

// The rows of four joints' matrices, weighted and summed. The heaviest joints come first.
mat3x4 shoal_joints(uvec4 influences) {
    mat3x4 rows = mat3x4(0.0);
    for (int i = 0; i < 4 && influences[i] > 0xFFFFu; ++i) {
        int first = 3 * int(influences[i] & 0xFFFFu);
        rows += mat3x4(shoal_blended(first), shoal_blended(first + 1), shoal_blended(first + 2)) *
                (float(influences[i] >> 16) / 65535.0);
    }
    return rows;
}

// Morphs and skins this vertex. SkinTextures has the layout. Returns -1 if its triangles have changed their winding.
float shoal_skin(inout Vertex vertex, uvec4 pose) {
    vec2 shares = unpackUnorm2x16(pose.z);
    float fading = uintBitsToFloat(pose.w);
    shoal_poses = ivec4(pose.xxyy + uvec4(1u, 2u, 1u, 2u)) * u_pose_size;
    shoal_pose_weights = vec4(vec2(1.0 - shares.x, shares.x) * (1.0 - fading), vec2(1.0 - shares.y, shares.y) * fading);

    uvec4 bound = shoal_data(3 * gl_VertexID);
    vec3 position = uintBitsToFloat(bound.xyz);
    vec4 normal = unpackSnorm4x8(bound.w);
    mat3x4 rows = shoal_joints(shoal_data(3 * gl_VertexID + 1));
#ifdef SKIN_LISTS
    ivec4 lists = ivec4(shoal_data(3 * gl_VertexID + 2));
    for (int at = lists.x; at < lists.y; ++at) rows += shoal_joints(shoal_data(at));
    for (int at = lists.z; at < lists.w; at += 2) {
        uvec4 delta = shoal_data(at);
        float weight = shoal_blended(u_first_morph + int(delta.w >> 2))[delta.w & 3u];
        position += weight * uintBitsToFloat(delta.xyz);
        normal.xyz += weight * uintBitsToFloat(shoal_data(at + 1).xyz);
    }
#endif
    mat4x3 matrix = transpose(rows);
    mat3 cofactors = shoal_cofactors(matrix);
    float handedness = dot(matrix[0], cofactors[0]) < 0.0 ? -1.0 : 1.0;
    vec3 turned = cofactors * normal.xyz * handedness;
    vertex.position = matrix * vec4(position, 1.0);
    vertex.normal = dot(turned, turned) > 0.0 ? normalize(turned) : a_normal;
    return handedness * normal.w;
}
#endif

// Makes a billboard: keeps the matrix's scale, and its roll as shown by the way that its y axis points.
mat4x3 shoal_billboard(mat4x3 matrix) {
    vec2 up = dot(matrix[1].xy, matrix[1].xy) > 0.0 ? normalize(matrix[1].xy) : vec2(0.0, 1.0);
    float width = length(matrix[0]) * (determinant(mat3(matrix)) < 0.0 ? -1.0 : 1.0);
    return mat4x3((u_right * up.y - u_up * up.x) * width, (u_right * up.x + u_up * up.y) * length(matrix[1]),
                  u_back * width, matrix[3]);
}

void main() {
    mat4x3 matrix = shoal_matrix(u_matrices, a_slot);
#ifdef INTERPOLATES
    matrix = shoal_interpolate(matrix);
#endif
#ifdef BILLBOARD
    matrix = shoal_billboard(matrix);
#endif
    Vertex vertex = Vertex(a_position, a_normal, a_color * u_color, a_uv, vec4(0.0), matrix[3]);
#ifdef TINTED
    vertex.color *= texelFetch(u_tints, a_slot);
#endif
#ifdef HAS_VALUES
    vertex.values = texelFetch(u_values, a_slot);
#endif

    uvec4 pose = uvec4(shoal_rest, shoal_rest, 0u, 0u);
    float winding = 1.0;
#ifdef ANIMATED
    pose = texelFetch(u_animation, a_slot);
#endif
#if defined(SPRITE)
    uint cell = pose.x == shoal_rest ? 0u : pose.x;
    vec2 corner = vec2(cell % uint(u_sheet.x), cell / uint(u_sheet.x));
    vertex.uv = (corner + a_uv) / u_sheet.xy;
    v_cell = vec4(corner / u_sheet.xy + u_sheet.zw, (corner + 1.0) / u_sheet.xy - u_sheet.zw);
#elif defined(SKINNED)
    winding = shoal_skin(vertex, pose);
#elif defined(ANIMATED)
    vec2 shares = unpackUnorm2x16(pose.z);
    float fading = uintBitsToFloat(pose.w);
    mat2x3 posed = shoal_between_frames(pose.x, shares.x);
    if (fading > 0.0) posed = posed * (1.0 - fading) + shoal_between_frames(pose.y, shares.y) * fading;
    vertex.position = posed[0];
    vertex.normal = posed[1];
#endif
    vertex.position += u_inflation * vertex.normal;
#ifdef SHAPES
    shape(vertex);
#endif

    v_position = matrix * vec4(vertex.position, 1.0);
    mat3 cofactors = shoal_cofactors(matrix);
    float handedness = dot(matrix[0], cofactors[0]) < 0.0 ? -1.0 : 1.0;
    v_normal = normalize(cofactors * vertex.normal) * handedness;
    v_handedness = handedness * winding;
    v_color = vertex.color;
    v_uv = vertex.uv;
    v_values = vertex.values;
#ifdef SHADOW_PASS
    gl_Position = u_world_to_shadow * vec4(v_position, 1.0);
#else
    gl_Position = u_world_to_clip * vec4(v_position, 1.0);
#endif
#ifdef SHADOWED
    // Normal offset: sampling the shadow map a little off the surface prevents shadow acne.
    vec3 lift = v_normal * (dot(v_normal, towards_sun) < 0.0 ? -1.5 : 1.5) * u_shadow_texel;
    v_in_shadow_map = (u_world_to_shadow * vec4(v_position + lift, 1.0)).xyz;
#endif
}

#else
uniform sampler2D u_texture;
uniform sampler2DShadow u_shadows;
uniform float u_cutoff;
uniform float u_shine;

float shoal_sunlight() {
#ifdef SHADOWED
    float lit = texture(u_shadows, v_in_shadow_map * 0.5 + 0.5);
    vec3 reach = abs(v_in_shadow_map);
    return mix(lit, 1.0, clamp(8.0 * max(reach.x, max(reach.y, reach.z)) - 7.0, 0.0, 1.0));
#else
    return 1.0;
#endif
}

vec3 shoal_light(vec3 color, vec3 normal, vec3 direction) {
    float facing = max(dot(normal, towards_sun), 0.0);
    vec3 sun = u_sun * u_sun * shoal_sunlight();
    float glint = max(dot(normal, normalize(towards_sun - direction)), 0.0);
    for (int i = 0; i < 5; ++i) glint *= glint;
    vec3 light = u_ambient * u_ambient * (0.75 + 0.25 * normal.y) + sun * facing;
    return sqrt(max(color * color * light + sun * (u_shine * glint * min(8.0 * facing, 1.0)), 0.0));
}

void main() {
#if !defined(SHADOW_PASS) || defined(CUTOUT)
    // A mesh with no area to speak of may have NaNs for normals.
    vec3 normal = dot(v_normal, v_normal) > 0.0 ? normalize(v_normal) : vec3(0.0, 1.0, 0.0);
#ifdef MIXED_WINDING
    // This draw mixes mirrored triangles with others, so gl_FrontFacing alone cannot tell front from back.
    bool is_front = gl_FrontFacing == (v_handedness > 0.0);
#else
    bool is_front = gl_FrontFacing;
#endif
#if defined(TWO_SIDED)
    if (!is_front) normal = -normal;
#elif defined(MIXED_WINDING)
    if (!is_front) discard;
#endif
    Pixel pixel = Pixel(v_color, normal, vec3(0.0), v_position, v_uv, v_values);
#ifdef TEXTURED
#ifdef SPRITE
    vec4 texel = texture(u_texture, clamp(v_uv, v_cell.xy, v_cell.zw));
#else
    vec4 texel = texture(u_texture, v_uv);
#endif
#if defined(CUTOUT) || defined(ALPHA_BLENDED) || defined(ADDITIVE)
    texel.rgb /= max(texel.a, 1e-4);
#endif
    pixel.color *= texel;
#endif
#ifdef PAINTS
    paint(pixel);
#endif
#ifdef CUTOUT
    if (pixel.color.a < u_cutoff) discard;
#endif

    vec3 away = v_position - eye;
    vec3 direction = normalize(away);
    vec3 color = pixel.color.rgb;
#ifdef LIT
    color = shoal_light(color, pixel.normal, direction);
#endif
    color += pixel.glow;
    float fog = 0.0;
#ifdef FOGGED
    fog = shoal_fog(away);
#endif
    float alpha = clamp(pixel.color.a, 0.0, 1.0);
#if defined(ADDITIVE)
    o_pixel = vec4(color * alpha * (1.0 - fog), 0.0);
#elif defined(ALPHA_BLENDED)
    o_pixel = vec4(mix(color, shoal_sky(direction), fog), 1.0) * alpha;
#else
    o_pixel = vec4(mix(color, shoal_sky(direction), fog), 1.0);
#endif
#endif
}
#endif
