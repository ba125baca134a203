// The steps of bloom, by dual filtering. The scene is sRGB, and the blurs are exposed linear light.
VARYING vec2 v_uv;

#ifdef VERTEX
void main() {
    v_uv = 2.0 * vec2(gl_VertexID & 1, gl_VertexID >> 1);
    gl_Position = vec4(2.0 * v_uv - 1.0, 0.0, 1.0);
}
#else
uniform sampler2D u_texture;
uniform sampler2D u_blurs;
uniform vec2 u_texel;  // Of u_texture.
uniform float u_threshold;
uniform float u_strength;

vec3 at(float x, float y) { return textureLod(u_texture, v_uv + vec2(x, y) * u_texel, 0.0).rgb; }

vec3 corners(float reach) { return at(reach, reach) + at(-reach, reach) + at(reach, -reach) + at(-reach, -reach); }

void main() {
#if defined(EXTRACT)
    // One glint must not flood the picture.
    vec3 light = clamp(shoal_linear(at(0.0, 0.0)) * u_exposure, 0.0, 64.0);
    float peak = max(light.r, max(light.g, light.b));
    o_pixel = vec4(light * (max(peak - u_threshold, 0.0) / max(peak, 1e-6)), 0.0);
#elif defined(SHRINK)
    o_pixel = vec4((4.0 * at(0.0, 0.0) + corners(1.0)) / 8.0, 0.0);
#elif defined(ENLARGE)
    o_pixel = vec4(corners(0.6) / 4.0, 0.0);
#else
    vec3 scene = shoal_linear(texelFetch(u_texture, ivec2(gl_FragCoord.xy), 0).rgb) * u_exposure;
    o_pixel = vec4(shoal_srgb(shoal_tone_map(scene + u_strength * textureLod(u_blurs, v_uv, 0.0).rgb)), 1.0);
#endif
}
#endif
