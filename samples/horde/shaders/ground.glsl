// Cobbles in the yard, trodden earth round the walls and on the road, and grass beyond.
void paint(inout Pixel pixel) {
    vec2 at = pixel.position.xz;
    float blur = fwidth(at.x) + fwidth(at.y);
    float patches = 0.65 * blotches(0.17 * at) + 0.35 * blotches(0.9 * at);
    float out_from_middle = max(abs(at.x), abs(at.y));
    float to_road = at.y > 0.0 ? abs(at.x - 0.002 * at.y * at.y + 0.8) : 99.0;

    vec3 grass = mix(vec3(0.25, 0.35, 0.18), vec3(0.43, 0.47, 0.24), patches);
    vec3 earth = mix(vec3(0.36, 0.29, 0.21), vec3(0.48, 0.4, 0.29), patches);
    vec3 cobbles = vec3(0.5, 0.47, 0.44) * courses(at, vec2(0.6, 0.45), blur);
    vec3 color = mix(earth, grass, smoothstep(0.0, 2.0, min(out_from_middle - 19.0, to_road + 1.0) - 6.0 * patches));
    if (out_from_middle < 19.5) color = mix(cobbles, earth, smoothstep(0.55, 0.68, patches));
    pixel.color.rgb *= color;
}
