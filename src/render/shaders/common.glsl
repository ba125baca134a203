// The preamble of every shader, those of users' render passes too. FrameUniforms in renderer.cpp has the same layout as
// the block Frame. Light is added up with a gamma of 2, which is near enough to sRGB and costs a software driver far
// less.
layout(std140) uniform Frame {
    mat4 u_world_to_clip;
    mat4 u_world_to_shadow;
    vec3 eye;         float time;
    vec3 towards_sun; float u_shadow_texel;
    vec3 u_right;     float u_half_width;   // Half the view's size, at a distance of 1.
    vec3 u_up;        float u_half_height;
    vec3 u_back;      float u_orthographic;
    vec3 u_sun;       float u_sun_size;
    vec3 u_ambient;   float u_fog_start;
    vec3 u_above;     float u_fog_rate;
    vec3 u_horizon;
    vec3 u_below;
};

#ifdef VERTEX
#define VARYING out
#else
#define VARYING in
out vec4 o_pixel;  // The output colour, with premultiplied alpha.
#endif

// The colour of the sky in a direction of length 1.
vec3 shoal_sky(vec3 direction) {
    float level = 1.0 - abs(direction.y);
    return mix(direction.y > 0.0 ? u_above : u_below, u_horizon, level * level * level);
}

// The share of a point that the fog hides, given the vector from the eye to the point.
float shoal_fog(vec3 away) {
    float depth = mix(length(away), -dot(away, u_back), u_orthographic);
    return 1.0 - exp2(-max(depth - u_fog_start, 0.0) * u_fog_rate);
}
