// Draws the faces of a block world by vertex pulling. BlockFace in hexworld/meshes.hpp has their layout. Face n of a
// FaceList has the vertices from 8n on. TRANSLUCENT or SHADOW is defined for those stages.
VARYING vec4 v_haze;          // The colour of the fog, and how much it hides.
VARYING vec3 v_within;        // For a cap: across each pair of sides, from -1 to 1. For a side: along, and the layer.
VARYING vec3 v_to_shade[2];   // How far it is to each edge that an opaque block darkens, where 1 is out of its reach.
flat VARYING vec4 v_color;
flat VARYING vec4 v_under;
flat VARYING vec3 v_light;
flat VARYING vec2 v_column;   // A random number for the column, and whether the face is a side.
VARYING vec3 v_away;
flat VARYING vec3 v_normal;
flat VARYING float v_gloss;
flat VARYING float v_lit;     // 0 for a face that has its light from v_light alone.

#ifdef VERTEX
uniform usampler2D u_faces;
uniform usampler2D u_bundles;
uniform int u_first_bundle;
uniform ivec3 u_lap_size;
uniform vec4 u_kinds[128];
uniform vec4 u_scale[9];  // The colours of an overlay.
// Corners lie on a lattice of integers, so the vector from the eye to a corner is exact, however far both are from the
// origin (camera-relative rendering).
uniform ivec3 u_eye_cell;
uniform vec3 u_eye_rest;
uniform mat4 u_away_to_clip;
uniform vec4 u_range;  // The observer from the eye, in x and z; and one over how far it sees in each.

const vec3 lattice = vec3(0.8660254, 1.0, 0.5);
const float shade_reach = 0.75;
const int air = 0, water = 1, fog = 3, cloud = 15, rain = 16;

// Side n lies between the corners n and n + 1.
ivec2 corner_of(int n) {
    int half_turn = n % 3;
    return (n % 6 < 3 ? 1 : -1) * ivec2(half_turn < 2 ? 1 : 0, half_turn == 0 ? -1 : half_turn);
}

vec3 unless_lit(vec3 metres, uvec3 is_dark) { return metres / shade_reach + vec3(1u - (is_dark & 1u)); }

void main() {
    uvec2 bundle = shoal_fetch(u_bundles, u_first_bundle + (gl_VertexID >> 6)).xy;
    // The faces that a bundle lacks repeat one corner of its first, and so have no area.
    bool is_there = uint(gl_VertexID >> 3 & 7) < (bundle.y & 15u);
    uvec2 face = shoal_fetch(u_faces, int(bundle.x) + (is_there ? gl_VertexID >> 3 & 7 : 0)).xy;
    int vertex = is_there ? gl_VertexID & 7 : 0;
    ivec3 cell = ivec3(face.x & 4095u, face.x >> 24, face.x >> 12 & 4095u);
    int side = int(face.y & 7u);
    int run = int(face.y >> 3 & 15u) + 1;
    int kind = int(face.y >> 7 & 63u);
    uint shade = face.y >> 13 & 63u;
    float fill = 1.0 - float(face.y >> 19 & 31u) / 32.0;
    uint reading = face.y >> 24;
    uint mixed = (face.x & 0xffffffu) * 0x9e3779b1u;
    mixed = (mixed ^ mixed >> 15) * 0x85ebca6bu;

    ivec2 corner;
    int rise;
    vec3 normal;
    if (side < 6) {
        if (vertex > 3) vertex = 0;
        int is_later = vertex == 0 || vertex == 3 ? 1 : 0;
        corner = corner_of(side + is_later);
        rise = vertex < 2 ? 0 : run;
        normal = vec3(corner_of(side) + corner_of(side + 1), 0).xzy * lattice / 1.7320508;
        v_within = vec3(2 * is_later - 1, cell.y + rise, 0);
        v_to_shade[0] = unless_lit(vec3(is_later, 1 - is_later, rise), uvec3(shade) >> uvec3(0, 1, 2));
        v_to_shade[1] = unless_lit(vec3(run - rise, 1, 1), uvec3(shade >> 3, 0, 0));
    } else {
        corner = corner_of(side == 6 ? 6 - vertex : vertex);
        rise = 7 - side;
        normal = vec3(0, 2 * rise - 1, 0);
        v_within = vec3(2 * corner.x, corner.x + corner.y, corner.y - corner.x) / 2.0;
        v_to_shade[0] = unless_lit(lattice.x * (1.0 - v_within), uvec3(shade) >> uvec3(0, 1, 2));
        v_to_shade[1] = unless_lit(lattice.x * (1.0 + v_within), uvec3(shade) >> uvec3(3, 4, 5));
    }
    ivec3 point = ivec3(2 * cell.x + (cell.z & 1) + corner.x, cell.y + rise, 3 * cell.z + corner.y);
    point += u_lap_size * (ivec3(bundle.y >> 4 & 16383u, 0, bundle.y >> 18) - 4096);
    vec3 away = vec3(point - u_eye_cell) * lattice - u_eye_rest;
#ifdef TRANSLUCENT
    if (kind == water) away.y += rise > 0 ? fill - 1.0 : float(shade) / 32.0;
    if (kind == rain) {
        // A drop is a long streak somewhere in its column, and a stream fills it.
        float width = 0.03 + fill * fill;
        vec2 aside = (vec2(mixed >> 8 & 255u, mixed >> 16 & 255u) / 255.0 - 0.5) * (1.0 - fill);
        away.xz += vec2(corner) * lattice.xz * (min(width, 1.0) - 1.0) + aside;
        away.y += float(rise) * (1.0 - fill);
    }
#endif
#ifdef SHADOW
    gl_Position = shoal_shadow_position(away);
#else
    gl_Position = u_away_to_clip * vec4(away, 1.0);

    float at_edge = smoothstep(0.62, 1.0, length((away.xz - u_range.xy) * u_range.zw));
    v_haze = vec4(shoal_sky(u_orthographic > 0.0 ? -u_back : normalize(away)),
                  1.0 - (1.0 - shoal_fog(away)) * (1.0 - at_edge));
    v_color = u_kinds[2 * kind];
    v_under = side == 6 ? vec4(0) : u_kinds[2 * kind + 1];
    v_light = sqrt(u_ambient * u_ambient * (0.75 + 0.25 * normal.y) +
                   u_sun * u_sun * max(dot(normal, towards_sun), 0.0));
    v_lit = 1.0;
#if defined(SHOAL_LIGHT_VARIES) || defined(TRANSLUCENT)
    v_away = away;
    v_normal = normal;
#endif
    vec3 even_light = v_light;
#ifdef SHOAL_LIGHT_VARIES
    v_light = vec3(1.0);
#endif
    v_column = vec2(float(mixed >> 22) / 1024.0 + (side < 6 ? 0.0 : 0.382 * float(cell.y)), side < 6);
    // Tops differ by layer, or a step that faces away could not be seen.
    if (side == 6) v_light *= 0.96 + 0.035 * float(cell.y % 3);
#ifdef TRANSLUCENT
    bool is_mist = kind == fog || kind == cloud;
    v_gloss = is_mist || kind == rain || reading > 0u ? 0.0 : 1.0;
    // Mist is lit from all round, and is thickest with an eighth of a block of water.
    if (is_mist) {
        v_lit = 0.0;
        v_light = mix(even_light, sqrt(u_ambient * u_ambient + 0.6 * u_sun * u_sun), 0.55);
        v_color.a *= min(0.2 + 6.4 * fill, 1.0);
    }
#endif
    if (reading > 0u) {
        float along = float(reading - 1u) * (7.999 / 254.0);
        v_color = vec4(mix(u_scale[int(along)], u_scale[int(along) + 1], fract(along)).rgb, kind == air ? 0.8 : max(v_color.a, 0.5));
        v_under = vec4(0);
        v_light = vec3(side == 6 ? 1.0 : 0.9);
        v_lit = 0.0;
    }
#endif
}
#elif defined(SHADOW)
void main() {}
#else
vec3 lit(vec3 color) {
    color *= v_light;
#ifdef SHOAL_LIGHT_VARIES
    color = mix(color, shoal_matte(color, v_normal, v_normal, v_away, 0.0), v_lit);
#endif
    return color;
}

#ifdef TRANSLUCENT
void main() {
    vec3 direction = u_orthographic > 0.0 ? -u_back : normalize(v_away);
    vec3 mirrored = reflect(direction, v_normal);
    // Fresnel: the face mirrors the sky more at a glancing angle, and only from outside.
    float glancing = gl_FrontFacing ? 1.0 - abs(dot(direction, v_normal)) : 0.0;
    float mirror = glancing * glancing * glancing * glancing * v_color.a * v_gloss;
    vec3 aside = mirrored - towards_sun;
    vec3 color = mix(lit(v_color.rgb), shoal_sky(mirrored), mirror) +
                 u_sun * shoal_sunlight(v_away, v_normal) * (gl_FrontFacing ? 0.002 * v_gloss / (0.004 + dot(aside, aside)) : 0.0);
    o_pixel = vec4(shoal_display(mix(color, v_haze.rgb, v_haze.a)), 1.0) * mix(v_color.a, 1.0, mirror);
}
#else
void main() {
    float is_side = v_column.y;
    float up = fract(v_within.y);
    vec3 across = abs(mix(v_within, vec3(v_within.x, 2.0 * up - 1.0, 0), is_side));
    float rim = max(across.x, max(across.y, across.z));
    // The rims fade where they would be thinner than a pixel.
    float groove = clamp(rim * 14.0 - 13.0, 0.0, 1.0) * max(1.0 - 5.0 * fwidth(v_within.x), 0.0);
    float grain = fract(v_column.x + 0.382 * floor(v_within.y) * is_side);

    vec3 near = max(1.0 - v_to_shade[0], 0.0);
    vec3 far = max(1.0 - v_to_shade[1], 0.0);
    vec3 open = (1.0 - 0.3 * near * near) * (1.0 - 0.3 * far * far);

    bool is_top_layer = is_side > 0.0 && up > 0.62 + 0.14 * across.x;
    vec3 color = lit(mix(v_color.rgb, v_under.rgb, is_top_layer ? 0.0 : v_under.a)) *
                 ((0.97 + 0.06 * grain - 0.16 * groove) * open.x * open.y * open.z);
    o_pixel = vec4(shoal_display(mix(color, v_haze.rgb, v_haze.a)), 1.0);
}
#endif
#endif
