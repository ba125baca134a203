// A glyph's texture holds no colours but a grey level, which leads from black through the instance's tint to white.
void shape(inout Vertex vertex) {
    vertex.values = vertex.color;
    vertex.color = vec4(1.0);
}

void paint(inout Pixel pixel) {
    float level = 2.0 * pixel.color.r;
    pixel.color.rgb = mix(pixel.values.rgb * min(level, 1.0), vec3(1.0), max(level - 1.0, 0.0));
    pixel.color.a *= pixel.values.a;
}
