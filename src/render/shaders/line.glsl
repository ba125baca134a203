VARYING vec3 v_away;
VARYING vec4 v_color;

#ifdef VERTEX
layout(location = 0) in vec3 a_position;
layout(location = 1) in vec4 a_color;

void main() {
    v_away = a_position - eye;
    v_color = a_color;
    gl_Position = u_world_to_clip * vec4(a_position, 1.0);
}
#else
void main() { o_pixel = vec4(shoal_display(v_color.rgb), 1.0) * v_color.a * (1.0 - shoal_fog(v_away)); }
#endif
