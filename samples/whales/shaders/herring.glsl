// A herring. Its position sets the phase of its tail beat. Its flanks flash as it turns.
void shape(inout Vertex vertex) {
    float aft = 0.5 - vertex.position.z;
    float beat = 15.0 * time + dot(vertex.origin, vec3(1.7, 1.3, 1.9)) - 5.0 * aft;
    vertex.position.x += 0.13 * aft * aft * sin(beat);
    vertex.position *= smoothstep(2.0, 4.0, distance(eye, vertex.origin));  // Or a near fish hides the view.
    vertex.color.rgb *= daylight(0.5 * vertex.origin.y);
}

void paint(inout Pixel pixel) {
    float flash = max(dot(pixel.normal, normalize(eye - pixel.position)), 0.0);
    flash *= flash;
    pixel.glow = 0.45 * flash * flash * pixel.color.rgb;
}
