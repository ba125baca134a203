// Drifting clouds in the tint's colour, under a faint grid. The tint's alpha says how far they have scrolled, and the
// picture repeats when that has gone from 0 to 1. The clouds are worked out at the vertices, which are far fewer than
// the pixels.
void shape(inout Vertex vertex) {
    vec2 at = (vertex.uv - 0.5) * vec2(5.0, -6.0) + vec2(0.0, vertex.color.a * 25.13274);
    vec2 warp = at + 0.7 * sin(at.yx * vec2(1.25, 1.1) + vec2(1.0, 4.0));
    warp += 0.3 * sin(warp.yx * vec2(2.75, 2.3) + vec2(2.0, 0.5));
    warp += 0.12 * sin(warp.yx * vec2(6.0, 5.3));
    float cloud = 0.5 + 0.5 * sin(1.3 * warp.x + 0.75 * warp.y) * cos(0.5 * warp.y - 0.6 * warp.x);
    float wisp = pow(max(0.5 + 0.5 * sin(1.7 * warp.x - warp.y), 0.0), 5.0);  // A driver's sine may pass -1.
    vertex.values = vec4(vertex.color.rgb, vertex.color.a);
    vertex.color = vec4(vertex.color.rgb * (0.05 + 0.3 * cloud * cloud) + mix(vertex.color.rgb, vertex.color.bgr, 0.35) * 0.22 * wisp + 0.01, 1.0);
}

void paint(inout Pixel pixel) {
    vec2 cell = abs(fract(pixel.position.xy * 0.25 + vec2(0.5, pixel.values.a * 64.0)) - 0.5);
    pixel.color.rgb += pixel.values.rgb * 0.08 * clamp(1.0 - 90.0 * min(cell.x, cell.y), 0.0, 1.0);
}
