VARYING vec3 v_away;

#ifdef VERTEX
void main() {
    vec2 corner = vec2(gl_VertexID & 1, gl_VertexID >> 1) * 4.0 - 1.0;
    v_away = u_right * corner.x * u_half_width + u_up * corner.y * u_half_height - u_back;
    gl_Position = vec4(corner, 1.0, 1.0);
}
#elif defined(PANORAMA)
uniform sampler2D u_texture;

void main() {
    vec3 direction = normalize(v_away);
    direction.xz = u_sky_light.x * direction.xz + u_sky_light.y * vec2(-direction.z, direction.x);
    vec2 uv = vec2(0.5 + atan(direction.x, -direction.z) / 6.2831853, acos(clamp(direction.y, -1.0, 1.0)) / 3.1415927);
    o_pixel = vec4(shoal_display(shoal_srgb(textureLod(u_texture, uv, 0.0).rgb * u_sky_light.z)), 1.0);
}
#else
void main() {
    vec3 direction = normalize(v_away);
    // About 1 in the sun's disc, with a glow that falls with the square of the angle.
    vec3 aside = direction - towards_sun;
    float near_sun = u_sun_size * u_sun_size * (1.0 - u_orthographic) / max(dot(aside, aside), 1e-12);
    o_pixel = vec4(shoal_display(shoal_sky(direction) + u_sun * min(near_sun, 2.0)), 1.0);
}
#endif
