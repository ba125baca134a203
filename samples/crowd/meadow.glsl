// Lighter and darker grass, mown in stripes.
void paint(inout Pixel pixel) {
    vec2 at = pixel.position.xz;
    vec2 waves = abs(fract(vec2(0.031 * at.x + 0.017 * at.y, 0.043 * at.y - 0.011 * at.x)) - 0.5);
    float stripe = clamp((abs(fract(at.x / 8.0) - 0.5) - 0.25) * 8.0 / fwidth(at.x), -1.0, 1.0);
    vec3 grass = mix(vec3(0.36, 0.55, 0.25), vec3(0.52, 0.64, 0.3), waves.x + waves.y);
    pixel.color.rgb *= grass * (1.0 + 0.035 * stripe / (1.0 + fwidth(at.x)));
}
