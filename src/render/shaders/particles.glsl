// Draws the particles of one ParticlePool. ParticleBirth has the layout of the three texels of each.
VARYING vec4 v_color;
VARYING vec2 v_uv;
VARYING float v_depth;

uniform vec3 u_style;  // The factor of the colour, the seconds of a streak, and the softness.

#ifdef VERTEX
uniform usampler2D u_frames;
uniform int u_first;
uniform int u_ring_mask;
uniform int u_now;
uniform vec4 u_forces;  // Gravity and drag.
uniform vec4 u_sizes[8];
uniform vec4 u_colors[8];
uniform vec2 u_last_keys;

// Under constant gravity and linear drag, the flight has a closed form: how much of the first velocity, and how much of
// gravity, has become way by an age.
vec2 flight(float age) {
    float drag = u_forces.w;
    if (drag * age < 0.01) return vec2(age * (1.0 - 0.5 * drag * age), 0.5 * age * age);
    float coasted = (1.0 - exp(-drag * age)) / drag;
    return vec2(coasted, (age - coasted) / drag);
}

vec3 unit_or(vec3 way, vec3 otherwise) { return dot(way, way) > 1e-20 ? normalize(way) : otherwise; }

void main() {
    int first = 3 * ((u_first + (gl_VertexID >> 2)) & u_ring_mask);
    uvec4 birth = shoal_fetch(u_frames, first);
    vec4 motion = uintBitsToFloat(shoal_fetch(u_frames, first + 1));
    vec4 shape = uintBitsToFloat(shoal_fetch(u_frames, first + 2));
    v_uv = vec2(gl_VertexID & 1, gl_VertexID >> 1 & 1);
    vec2 corner = (v_uv - 0.5) * vec2(1.0, -1.0);
    float age = max(float(int(uint(u_now) - birth.w)), 0.0) / 8192.0;
    bool is_alive = age < motion.w;
#ifdef SHOAL_TRAIL
    age += shape.w * v_uv.x;
#endif

    vec2 keys = min(age / max(motion.w, 1e-6), 1.0) * u_last_keys;
    ivec2 key = ivec2(keys);
    ivec2 next = min(key + 1, ivec2(u_last_keys));
    float size = mix(u_sizes[key.x].x, u_sizes[next.x].x, fract(keys.x));
    v_color = mix(u_colors[key.y], u_colors[next.y], fract(keys.y));
    v_color.rgb *= u_style.x;

    vec2 flown = flight(age);
    vec3 away = uintBitsToFloat(birth.xyz) - eye + u_forces.xyz * flown.y;
#ifdef SHOAL_TRAIL
    // A segment's older end is turned as the one before it was, so that the two meet.
    away += motion.xyz * v_uv.x;
    vec3 along = v_uv.x > 0.5 ? shape.xyz : -motion.xyz;
    away += unit_or(cross(along, u_orthographic > 0.0 ? u_back : -away), u_up) * (corner.y * size);
    v_uv.x = 0.5;
#else
    away += motion.xyz * flown.x;
    size *= shape.x;
    vec3 velocity = motion.xyz * (1.0 - u_forces.w * flown.x) + u_forces.xyz * flown.x;
    vec3 streak = velocity * min(u_style.y, age);
    vec2 across = vec2(dot(streak, u_right), dot(streak, u_up));
    float angle = shape.y + shape.z * age;
    vec2 up = dot(across, across) > 1e-12 ? normalize(across) : vec2(-sin(angle), cos(angle));
    vec2 offset = (vec2(up.y, -up.x) * corner.x + up * corner.y) * size;
    away += u_right * offset.x + u_up * offset.y - streak * v_uv.y;
#endif

#ifdef SHOAL_FOGGED
    float fog = shoal_fog(away);
#ifdef SHOAL_ADDITIVE
    v_color.a *= 1.0 - fog;
#else
    v_color.rgb = mix(v_color.rgb, shoal_sky(normalize(away)), fog);
#endif
#endif
    v_depth = -dot(away, u_back);
    gl_Position = is_alive ? u_world_to_clip * vec4(away + eye, 1.0) : vec4(2.0, 2.0, 2.0, 1.0);
}
#else
uniform sampler2D u_texture;
uniform sampler2D u_depths;

void main() {
    vec4 color = v_color;
#ifdef SHOAL_TEXTURED
    vec4 texel = texture(u_texture, v_uv);
    color *= vec4(texel.rgb / max(texel.a, 1e-4), texel.a);
#else
    vec2 from_middle = 2.0 * v_uv - 1.0;
    float inside = max(1.0 - dot(from_middle, from_middle), 0.0);
    color.a *= inside * inside;
#endif
#ifdef SHOAL_SOFT
    float stored = texelFetch(u_depths, ivec2(gl_FragCoord.xy), 0).x;
    float behind = u_orthographic > 0.0 ? mix(u_depth_range.x, u_depth_range.y, stored)
                                        : 1.0 / mix(1.0 / u_depth_range.x, 1.0 / u_depth_range.y, stored);
    color.a *= clamp((behind - v_depth) / u_style.z, 0.0, 1.0);
#endif
    color.a = clamp(color.a, 0.0, 1.0);
#ifdef SHOAL_ADDITIVE
    o_pixel = vec4(shoal_display(color.rgb * color.a), 0.0);
#else
    o_pixel = vec4(shoal_display(color.rgb), 1.0) * color.a;
#endif
}
#endif
