// The preamble of every shader, those of users' render passes too. FrameUniforms has the same layout as the block Frame.
// A vector that is called `away` leads from the eye to a point.
layout(std140) uniform Frame {
    mat4 u_world_to_clip;
    mat4 u_away_to_shadow;                        // To the shadow map that is being drawn.
    mat4 u_away_to_sun;                           // To the widest cascade.
    vec3 eye;         float time;
    vec3 towards_sun; float u_shadow_texel;       // Of the widest cascade, in world units.
    vec3 u_right;     float u_half_width;         // Half the view's size, at a distance of 1.
    vec3 u_up;        float u_half_height;
    vec3 u_back;      float u_orthographic;
    vec3 u_sun;       float u_sun_size;
    vec3 u_ambient;   float u_fog_start;
    vec3 u_above;     float u_fog_rate;
    vec3 u_horizon;   float u_exposure;
    vec3 u_below;     float u_tone_mapping;       // A ToneMapping.
    vec3 u_sun_light; float u_flattens_casters;   // What white shows in the sun, in linear light.
    vec2 u_depth_range; vec2 u_shadow_steps;      // The clip planes; one over the side of a cascade and of a light's map.
    vec4 u_cascades[3];                           // From the widest to each: an offset in x and y, and a scale.
    vec4 u_cluster_scales;                        // As LightClusters has them.
    ivec4 u_cluster_counts;                       // In w, the clustered lights times 256 plus the directional ones.
    vec4 u_sky_light;                             // The cosine and sine of its turn, its intensity, and its last mipmap.
    vec4 u_irradiance[9];
};

#ifdef VERTEX
#define VARYING out
#else
#define VARYING in
out vec4 o_pixel;  // The output colour: sRGB, with premultiplied alpha.
#endif

// The colour of the sky in a direction of length 1.
vec3 shoal_sky(vec3 direction) {
    float level = 1.0 - abs(direction.y);
    return mix(direction.y > 0.0 ? u_above : u_below, u_horizon, level * level * level);
}

// The share of a point that the fog hides.
float shoal_fog(vec3 away) {
    float depth = mix(length(away), -dot(away, u_back), u_orthographic);
    return 1.0 - exp2(-max(depth - u_fog_start, 0.0) * u_fog_rate);
}

// One texel of a DataTexture.
uvec4 shoal_fetch(usampler2D data, int index) {
    return texelFetch(data, ivec2(index & ((1 << shoal_row_bits) - 1), index >> shoal_row_bits), 0);
}

// The position of a vertex in the shadow map that is being drawn. A caster that is nearer to the sun than a cascade
// reaches is flattened against its near plane (pancaking): here, if the driver has no depth clamp to do it exactly.
vec4 shoal_shadow_position(vec3 away) {
    vec4 position = u_away_to_shadow * vec4(away, 1.0);
    position.z = mix(position.z, max(position.z, -1.0), u_flattens_casters);
    return position;
}

// The sRGB transfer function, which goes on above 1.
vec3 shoal_linear(vec3 color) {
    return mix(pow(max(color + 0.055, 0.0) / 1.055, vec3(2.4)), color / 12.92, lessThan(color, vec3(0.04045)));
}

vec3 shoal_srgb(vec3 light) {
    light = max(light, 0.0);
    return mix(1.055 * pow(light, vec3(1.0 / 2.4)) - 0.055, 12.92 * light, lessThan(light, vec3(0.0031308)));
}
