// A crate of planks in a braced frame.
void paint(inout Pixel pixel) {
    vec2 inset = 0.5 - abs(pixel.uv - 0.5);
    float frame = min(min(inset.x, inset.y) - 0.04, 0.7 * abs(pixel.uv.x - pixel.uv.y));
    float planks = 0.8 * courses(pixel.uv, vec2(9.0, 0.25), fwidth(pixel.uv.y));
    pixel.color.rgb *= vec3(0.78, 0.57, 0.32) * (frame < 0.07 ? 1.0 : frame < 0.09 ? 0.5 : planks);
}
