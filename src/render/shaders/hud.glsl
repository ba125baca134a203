VARYING vec2 v_texel;
VARYING vec4 v_color;

#ifdef VERTEX
layout(location = 0) in vec2 a_pixel;
layout(location = 1) in vec2 a_texel;
layout(location = 2) in vec4 a_color;
uniform vec2 u_size;

void main() {
    v_texel = a_texel;
    v_color = a_color;
    gl_Position = vec4((a_pixel / u_size * 2.0 - 1.0) * vec2(1.0, -1.0), 0.0, 1.0);
}
#else
uniform sampler2D u_texture;

void main() { o_pixel = vec4(v_color.rgb, 1.0) * v_color.a * texelFetch(u_texture, ivec2(v_texel), 0).r; }
#endif
