// The surface from below. The sky shows through Snell's window overhead, and beyond that the surface mirrors the deep.
void shape(inout Vertex vertex) {
    vec2 p = vertex.origin.xz + vertex.position.xz;
    vertex.position.y = 0.2 + 0.12 * sin(dot(p, vec2(0.31, 0.17)) + 1.3 * time) +
                        0.1 * sin(dot(p, vec2(-0.2, 0.37)) + time);
}

void paint(inout Pixel pixel) {
    vec2 p = pixel.position.xz;
    p += 0.9 * sin(0.43 * p.yx + vec2(0.8, 1.1) * time);
    vec2 slope = vec2(0.8, 0.45) * cos(dot(p, vec2(0.8, 0.45)) + 1.6 * time) +
                 vec2(-0.45, 0.8) * cos(dot(p, vec2(-0.7, 1.3)) + 2.1 * time) +
                 vec2(0.4, -0.3) * cos(dot(p, vec2(2.7, -1.9)) + 3.0 * time);
    vec3 way = pixel.position - eye;
    float distance = length(way);
    slope *= 0.3 / (1.0 + 0.0003 * distance * distance);
    vec3 bent = normalize(way / distance + vec3(slope.x, 0.4 * (slope.x + slope.y), slope.y));
    float window = smoothstep(0.4, 0.62, bent.y);
    float sun = max(dot(bent, towards_sun), 0.0);
    for (int i = 0; i < 5; ++i) sun *= sun;
    vec3 mirror = mix(vec3(0.02, 0.3, 0.48), vec3(0.22, 0.7, 0.8), smoothstep(-0.05, 0.5, bent.y));
    pixel.color.rgb = mix(mirror, vec3(0.62, 0.92, 1.0), window) + vec3(0.9, 0.7, 0.45) * sun;
    pixel.color.rgb *= daylight(0.4 * eye.y);
}
