// uv.y is how far up a frond of weed a vertex lies.
void shape(inout Vertex vertex) {
    vec2 root = vertex.origin.xz + vertex.position.xz;
    vertex.position.xz += vertex.uv.y * vertex.uv.y * sin(0.15 * root.yx + vec2(0.9, 0.7) * time - 2.5 * vertex.uv.y);
}

void paint(inout Pixel pixel) {
    float ripples = sin(2.6 * pixel.position.x + 1.5 * sin(0.7 * pixel.position.z));
    float sunlit = 0.3 * caustics(0.6 * pixel.position) * max(pixel.normal.y, 0.0);
    pixel.color.rgb *= daylight(pixel.position.y) * (0.9 + 0.04 * ripples + sunlit);
}
