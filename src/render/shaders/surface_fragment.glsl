// The fragment half of the uber-shader, which follows surface_vertex.glsl.
#ifndef VERTEX
uniform sampler2D u_texture;
uniform sampler2D u_metallic_roughness_map;
uniform sampler2D u_normal_map;
uniform sampler2D u_occlusion_map;
uniform sampler2D u_emissive_map;
uniform float u_cutoff;
uniform float u_shine;
uniform vec4 u_material;      // Metallic, roughness, the scale of the normal map and the strength of occlusion.
uniform vec4 u_emissive[2];   // The material's, and the Look's.
uniform vec4 u_mappings[12];  // For each map, the two rows and the offset of its coordinates.

// Some linkers refuse a varying that is read and never written, even in a function that nothing calls.
#ifdef SHOAL_PBR
vec2 shoal_map_uv(int map) {
    return vec2(dot(u_mappings[3 * map], v_map_uvs), dot(u_mappings[3 * map + 1], v_map_uvs)) + u_mappings[3 * map + 2].xy;
}
#endif

#ifdef SHOAL_NORMAL_MAP
// The normal of a front face, bent by the normal map.
vec3 shoal_mapped_normal(vec3 normal) {
    vec2 uv = shoal_map_uv(1);
    // Without tangents from the file, they are the ways in which u rises and v falls over the surface.
    vec3 right = dFdx(v_position - eye);
    vec3 up = dFdy(v_position - eye);
    vec2 uv_right = dFdx(uv);
    vec2 uv_up = dFdy(uv);
    float turn = sign(uv_right.x * uv_up.y - uv_up.x * uv_right.y);
    vec3 tangent = v_tangent.w != 0.0 ? v_tangent.xyz : (right * uv_up.y - up * uv_right.y) * turn;
    tangent -= normal * dot(tangent, normal);
    float longest = max(abs(tangent.x), max(abs(tangent.y), abs(tangent.z)));
    tangent = longest > 0.0 ? normalize(tangent / longest) : vec3(0.0);
    vec3 bitangent = cross(normal, tangent);
    bitangent *= sign(v_tangent.w != 0.0 ? v_tangent.w : dot(bitangent, right * uv_up.x - up * uv_right.x) * turn);
    vec3 bent = mat3(tangent, bitangent, normal) * ((2.0 * texture(u_normal_map, uv).xyz - 1.0) * vec3(u_material.zz, 1.0));
    return dot(bent, bent) > 0.0 ? normalize(bent) : normal;
}
#endif

// The material at this point of a front face.
Pixel shoal_pixel(vec3 normal) {
    Pixel pixel = Pixel(v_color, normal, vec3(0.0), v_position, v_uv, v_values, u_material.x, u_material.y, 1.0,
                        u_emissive[0].rgb);
#ifdef SHOAL_TEXTURED
#ifdef SHOAL_SPRITE
    vec4 texel = texture(u_texture, clamp(v_uv, v_cell.xy, v_cell.zw));
#else
    vec4 texel = texture(u_texture, v_uv);
#endif
#if defined(SHOAL_CUTOUT) || defined(SHOAL_ALPHA_BLENDED) || defined(SHOAL_ADDITIVE)
    texel.rgb /= max(texel.a, 1e-4);
#endif
    pixel.color *= texel;
#endif
#ifdef SHOAL_METALLIC_ROUGHNESS_MAP
    vec4 factors = texture(u_metallic_roughness_map, shoal_map_uv(0));
    pixel.metallic *= factors.b;
    pixel.roughness *= factors.g;
#endif
#ifdef SHOAL_NORMAL_MAP
    pixel.normal = shoal_mapped_normal(normal);
#endif
#ifdef SHOAL_OCCLUSION_MAP
    pixel.occlusion = mix(1.0, texture(u_occlusion_map, shoal_map_uv(2)).r, u_material.w);
#endif
#ifdef SHOAL_EMISSIVE_MAP
    pixel.emissive *= shoal_linear(texture(u_emissive_map, shoal_map_uv(3)).rgb);
#endif
    pixel.emissive += u_emissive[1].rgb;
    return pixel;
}

void main() {
#if !defined(SHOAL_SHADOW_PASS) || defined(SHOAL_CUTOUT)
    // A mesh with no area to speak of may have NaNs for normals.
    vec3 normal = dot(v_normal, v_normal) > 0.0 ? normalize(v_normal) : vec3(0.0, 1.0, 0.0);
    Pixel pixel = shoal_pixel(normal);
#ifdef SHOAL_MIXED_WINDING
    // This draw mixes mirrored triangles with others, so gl_FrontFacing alone cannot tell front from back.
    bool is_front = gl_FrontFacing == (v_handedness > 0.0);
#else
    bool is_front = gl_FrontFacing;
#endif
#if defined(SHOAL_TWO_SIDED)
    normal *= is_front ? 1.0 : -1.0;
    pixel.normal *= is_front ? 1.0 : -1.0;
#elif defined(SHOAL_MIXED_WINDING)
    if (!is_front) discard;
#endif
#ifdef SHOAL_PAINTS
    paint(pixel);
#endif
#ifdef SHOAL_CUTOUT
    if (pixel.color.a < u_cutoff) discard;
#endif

    vec3 away = v_position - eye;
    vec3 color = pixel.color.rgb;
#if defined(SHOAL_PBR)
    color = shoal_shade(shoal_Surface(color, pixel.metallic, pixel.roughness, pixel.occlusion, pixel.emissive,
                                      pixel.normal, normal, away));
#elif defined(SHOAL_LIT)
    color = shoal_matte(color, pixel.normal, normal, away, u_shine);
#endif
    color += pixel.glow;
    float fog = 0.0;
#ifdef SHOAL_FOGGED
    fog = shoal_fog(away);
#endif
    float alpha = clamp(pixel.color.a, 0.0, 1.0);
#if defined(SHOAL_ADDITIVE)
    o_pixel = vec4(shoal_display(color * alpha * (1.0 - fog)), 0.0);
#else
#ifdef SHOAL_FOGGED
    color = mix(color, shoal_sky(normalize(away)), fog);
#endif
    o_pixel = vec4(shoal_display(color), 1.0);
#ifdef SHOAL_ALPHA_BLENDED
    o_pixel *= alpha;
#endif
#endif
#endif
}
#endif
