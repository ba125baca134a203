// Specks that hang in the water, and shafts of sunlight. Each repeats through the sea, and is drawn where it is nearest
// to the eye. The squares are as in bubbles.glsl, with an alpha of 0 for a shaft.
void shape(inout Vertex vertex) {
    vec3 seed = vertex.position;
    bool shaft = vertex.color.a < 0.5;
    float period = shaft ? 110.0 : 40.0;
    vec3 offset = (fract(seed + (0.1 * time * vec3(1.0, -0.5, 0.4) - eye) / period) - 0.5) * period;
    if (shaft) {
        vec3 across = normalize(cross(towards_sun, vec3(offset.x, 0.0, offset.z)));
        vec3 top = vec3(eye.x + offset.x, 0.0, eye.z + offset.z);
        vertex.position = top - vertex.origin - towards_sun * 26.0 * (1.0 - vertex.uv.y) +
                          across * (0.5 - vertex.uv.x) * (2.0 + 4.0 * seed.y);
        float near = smoothstep(10.0, 22.0, length(offset.xz)) * (1.0 - smoothstep(42.0, 55.0, length(offset.xz)));
        if (near == 0.0) vertex.position = vec3(0.0);
        vertex.color = vec4(0.6, 0.9, 0.9, near * (0.26 + 0.16 * sin(0.7 * time + 50.0 * seed.y)));
    } else {
        vertex.position = billboard(vertex, eye + offset - vertex.origin, 0.05);
        float away = length(offset);
        vertex.color = vec4(0.7, 0.9, 1.0, 0.6 * (1.0 - smoothstep(10.0, 20.0, away)) * smoothstep(1.0, 4.0, away));
    }
    vertex.values.x = float(shaft);
}

void paint(inout Pixel pixel) {
    float across = 4.0 * pixel.uv.x * (1.0 - pixel.uv.x);
    float down = pixel.uv.y * pixel.uv.y * min(12.0 * (1.0 - pixel.uv.y), 1.0);
    pixel.color.a *= pixel.values.x > 0.5 ? across * across * down : haze(pixel.uv);
}
