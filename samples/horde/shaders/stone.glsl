// Masonry, with moss at its foot.
void paint(inout Pixel pixel) {
    vec2 at = on_face(pixel.position, pixel.normal) + 0.013;
    bool is_floor = abs(pixel.normal.y) > 0.7;
    float stains = blotches(0.45 * at);
    vec3 stone = mix(vec3(0.55, 0.53, 0.52), vec3(0.72, 0.67, 0.58), stains);
    float moss = smoothstep(0.0, 1.6, 2.2 * stains - pixel.position.y - 0.3);
    pixel.color.rgb *= mix(stone, vec3(0.33, 0.42, 0.25), 0.7 * moss) *
                       courses(at, is_floor ? vec2(1.1, 0.8) : vec2(1.0, 0.5), fwidth(at.x) + fwidth(at.y));
}
