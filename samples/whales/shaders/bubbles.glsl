// A column of bubbles. values: the heights of its foot and its top, its age, and a number that tells it from others.
// Each square's position is three random numbers from 0 to 1, and its alpha is 0 for a cloud of the finest bubbles.
void shape(inout Vertex vertex) {
    vec3 seed = fract(vertex.position + vertex.values.w * vec3(0.37, 0.61, 0.83));
    bool fine = vertex.color.a < 0.5;
    float age = vertex.values.z;
    float height = fract(seed.x + age * (0.05 + 0.1 * seed.z));
    float y = mix(vertex.values.x, vertex.values.y, height);
    float spread = min(0.3 + 0.25 * age, 0.6) * sqrt(fract(7.0 * seed.z));
    vec2 aside = spread * sin(6.283 * seed.y + vec2(0.0, 1.571)) + 0.1 * sin(2.0 * y + 40.0 * seed.yz);
    float radius = fine ? min(0.5 + 0.5 * age, 1.25) : 0.04 + 0.14 * seed.z * seed.z * seed.z * seed.z;
    vec3 middle = vec3(aside.x, y - vertex.origin.y, aside.y);
    float near = smoothstep(2.0, 7.0, distance(eye, vertex.origin + middle));
    vertex.position = billboard(vertex, middle, near > 0.0 ? radius : 0.0);
    float strength = near * min(8.0 * height, 1.0) * min(-0.5 * vertex.values.x, 1.0);
    vertex.color = vec4(vec3(0.9, 0.92, 0.9) * daylight(0.5 * y), strength);
    vertex.values.x = float(fine);
}

void paint(inout Pixel pixel) {
    pixel.color.a *= pixel.values.x > 0.5 ? 0.075 * haze(pixel.uv) : 0.6 * bubble(pixel.uv);
}
