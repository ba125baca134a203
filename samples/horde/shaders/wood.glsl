// Planks: upright in a wall, and across a floor.
void shape(inout Vertex vertex) { vertex.values.xyz = vertex.origin; }

void paint(inout Pixel pixel) {
    vec2 at = on_face(pixel.position - pixel.values.xyz, pixel.normal);
    if (abs(pixel.normal.y) < 0.7) at = at.yx;
    float grain = 0.9 + 0.2 * blotches(at * vec2(1.0, 14.0));
    pixel.color.rgb *= vec3(0.52, 0.36, 0.21) * grain * courses(at + 0.1, vec2(5.0, 0.35), fwidth(at.y));
}
