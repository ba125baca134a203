// Hud::QuadVertex says what the attributes mean.
VARYING vec2 v_source;
flat VARYING vec4 v_color;
flat VARYING vec3 v_shape;

#ifdef VERTEX
layout(location = 0) in vec2 a_pixel;
layout(location = 1) in vec2 a_source;
layout(location = 2) in vec4 a_color;
layout(location = 3) in vec3 a_shape;
uniform vec2 u_size;

void main() {
    v_source = a_source;
    v_color = vec4(a_color.rgb, 1.0) * a_color.a;
    v_shape = a_shape;
    gl_Position = vec4((a_pixel / u_size * 2.0 - 1.0) * vec2(1.0, -1.0), 0.0, 1.0);
}
#else
uniform sampler2D u_texture;

void main() {
    if (v_shape.z < 0.0) {
        o_pixel = v_color * texture(u_texture, v_source);
    } else if (v_shape.z == 0.0) {
        o_pixel = v_color * texelFetch(u_texture, ivec2(v_source), 0).r;
    } else {
        // The signed distance from a rounded box, which gives its edge one pixel of anti-aliasing.
        vec2 beyond = abs(v_source) - v_shape.xy + v_shape.z;
        float outside = length(max(beyond, 0.0)) + min(max(beyond.x, beyond.y), 0.0) - v_shape.z;
        o_pixel = v_color * clamp(0.5 - outside, 0.0, 1.0);
    }
}
#endif
