// The vertex half of the uber-shader of every mesh and sprite. ShaderFeatures has the macros that select a variant.
VARYING vec3 v_position;
VARYING vec3 v_normal;
VARYING vec4 v_color;
VARYING vec2 v_uv;
VARYING vec4 v_map_uvs;
VARYING vec4 v_tangent;  // With the sign of the bitangent, or zero if there is none.
flat VARYING float v_handedness;
flat VARYING vec4 v_values;
flat VARYING vec4 v_cell;  // The corners of a sprite's cell, in texture coordinates.

#ifdef VERTEX
layout(location = 0) in vec3 a_position;
layout(location = 1) in vec3 a_normal;
layout(location = 2) in vec4 a_color;
layout(location = 3) in vec2 a_uv;
layout(location = 4) in int a_slot;
layout(location = 5) in vec4 a_tangent;
layout(location = 6) in vec4 a_map_uvs;
invariant gl_Position;  // Two variants may draw one surface, and must agree on its depth.

uniform usampler2D u_matrices;
uniform usampler2D u_previous;
uniform usampler2D u_slot_offsets;
uniform usampler2D u_tints;
uniform usampler2D u_values;
uniform usampler2D u_animation;
uniform usampler2D u_frames;  // The frames of vertices, or the vertices of a skin.
uniform usampler2D u_poses;
uniform int u_pose_size;
uniform int u_first_morph;
uniform vec2 u_interpolation;  // The blend factor between ticks, and the longest move that is blended.
uniform vec4 u_color;
uniform float u_inflation;
uniform int u_vertex_count;
uniform vec4 u_sheet;  // A sprite sheet's columns and rows, and half a texel in u and v.

const uint shoal_rest = 0xFFFFFFFFu;

vec4 shoal_floats(usampler2D data, int index) { return uintBitsToFloat(shoal_fetch(data, index)); }

// Four signed normalised bytes. GLSL ES 3.00 has no unpackSnorm4x8.
vec4 shoal_signed_bytes(uint word) { return vec4(ivec4(uvec4(word) << uvec4(24, 16, 8, 0)) >> 24) / 127.0; }

mat4x3 shoal_matrix(usampler2D matrices, int slot) {
    vec4 a = shoal_floats(matrices, 3 * slot);
    vec4 b = shoal_floats(matrices, 3 * slot + 1);
    vec4 c = shoal_floats(matrices, 3 * slot + 2);
    return mat4x3(a.xyz, vec3(a.w, b.xy), vec3(b.zw, c.x), c.yzw);
}

// Interpolates an instance's matrix between two ticks. Blending the axes one by one would shrink what turns fast, so
// each axis gets its length back.
mat4x3 shoal_interpolate(mat4x3 current) {
    int offset = int(shoal_fetch(u_slot_offsets, a_slot).x);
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

uvec4 shoal_data(int index) { return shoal_fetch(u_frames, index); }

// The cofactor matrix keeps normals upright under uneven scale, and needs no inverse.
mat3 shoal_cofactors(mat4x3 m) { return mat3(cross(m[1], m[2]), cross(m[2], m[0]), cross(m[0], m[1])); }

// This vertex's position and normal in one frame of the vertex animation texture.
mat2x3 shoal_frame(uint frame) {
    uvec4 texel = shoal_data(int(frame) * u_vertex_count + gl_VertexID);
    return mat2x3(uintBitsToFloat(texel.xyz), shoal_signed_bytes(texel.w).xyz);
}

mat2x3 shoal_between_frames(uint frame, float share) {
    if (frame == shoal_rest) return mat2x3(a_position, a_normal);
    return shoal_frame(frame) * (1.0 - share) + shoal_frame(frame + uint(share > 0.0)) * share;
}

#ifdef SHOAL_SKINNED
// The up to four poses that an instance blends, as their first texels and their weights.
ivec4 shoal_poses;
vec4 shoal_pose_weights;

vec4 shoal_pose_texel(int index) { return shoal_floats(u_poses, index); }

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
    vec4 normal = shoal_signed_bytes(bound.w);
    mat3x4 rows = shoal_joints(shoal_data(3 * gl_VertexID + 1));
#ifdef SHOAL_SKIN_LISTS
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
#ifdef SHOAL_INTERPOLATES
    matrix = shoal_interpolate(matrix);
#endif
#ifdef SHOAL_BILLBOARD
    matrix = shoal_billboard(matrix);
#endif
    Vertex vertex = Vertex(a_position, a_normal, a_color * u_color, a_uv, vec4(0.0), matrix[3]);
#ifdef SHOAL_TINTED
    vertex.color *= vec4(uvec4(shoal_fetch(u_tints, a_slot).x) >> uvec4(0, 8, 16, 24) & 255u) / 255.0;
#endif
#ifdef SHOAL_HAS_VALUES
    vertex.values = shoal_floats(u_values, a_slot);
#endif

    uvec4 pose = uvec4(shoal_rest, shoal_rest, 0u, 0u);
    float winding = 1.0;
#ifdef SHOAL_ANIMATED
    pose = shoal_fetch(u_animation, a_slot);
#endif
#if defined(SHOAL_SPRITE)
    uint cell = pose.x == shoal_rest ? 0u : pose.x;
    vec2 corner = vec2(cell % uint(u_sheet.x), cell / uint(u_sheet.x));
    vertex.uv = (corner + a_uv) / u_sheet.xy;
    v_cell = vec4(corner / u_sheet.xy + u_sheet.zw, (corner + 1.0) / u_sheet.xy - u_sheet.zw);
#elif defined(SHOAL_SKINNED)
    winding = shoal_skin(vertex, pose);
#elif defined(SHOAL_ANIMATED)
    vec2 shares = unpackUnorm2x16(pose.z);
    float fading = uintBitsToFloat(pose.w);
    mat2x3 posed = shoal_between_frames(pose.x, shares.x);
    if (fading > 0.0) posed = posed * (1.0 - fading) + shoal_between_frames(pose.y, shares.y) * fading;
    vertex.position = posed[0];
    vertex.normal = posed[1];
#endif
    vertex.position += u_inflation * vertex.normal;
#ifdef SHOAL_SHAPES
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
#ifdef SHOAL_SHADOW_PASS
    gl_Position = shoal_shadow_position(v_position - eye);
#else
    gl_Position = u_world_to_clip * vec4(v_position, 1.0);
#endif
#ifdef SHOAL_VERTEX_SHADOWS
    v_lifted = shoal_lifted(v_position - eye, v_normal);
#endif
#ifdef SHOAL_PBR
    v_map_uvs = a_map_uvs;
#endif
#ifdef SHOAL_ANIMATED
    v_tangent = vec4(0.0);  // That of the rest pose would be wrong, so the fragment shader finds its own.
#elif defined(SHOAL_NORMAL_MAP)
    v_tangent = vec4(mat3(matrix) * a_tangent.xyz, a_tangent.w * handedness);
#endif
}
#endif
