// The character as one of the undead. Its values are the breed, with a fraction that varies its rags; how hard it is
// hit; how far it lunges; and how far it is still under the ground.

// One of five values: for a walker, a runner, a brute, a bloater or a warlord.
vec3 by_breed(float breed, vec3 walker, vec3 runner, vec3 brute, vec3 bloater, vec3 warlord) {
    return breed < 1.0 ? walker : breed < 2.0 ? runner : breed < 3.0 ? brute : breed < 4.0 ? bloater : warlord;
}

void shape(inout Vertex vertex) {
    float breed = vertex.values.x;
    float pick = fract(breed);
    vec3 skin = by_breed(breed, vec3(0.62, 0.88, 0.45), vec3(0.9, 0.86, 0.72), vec3(0.62, 0.2, 0.17),
                         vec3(0.9, 1.0, 0.15), vec3(0.5, 0.3, 0.75));
    vec3 rags = by_breed(breed, mix(vec3(0.36, 0.47, 0.3), vec3(0.52, 0.38, 0.46), pick), vec3(0.7, 0.2, 0.1),
                         vec3(0.13, 0.12, 0.14), vec3(0.8, 0.9, 0.1), vec3(0.85, 0.62, 0.15));
    float stuff = vertex.uv.x;
    vertex.color.rgb *= stuff < 0.5 || abs(stuff - 3.0) < 0.5 ? skin * (0.85 + 0.3 * pick)
                      : stuff < 1.5 ? rags : 0.6 * rags;

    float belly = max(1.0 - 2.2 * abs(vertex.position.y - 1.1), 0.0);
    vertex.position *= by_breed(breed, vec3(1.0), vec3(1.0), vec3(1.3, 1.0, 1.0),
                                vec3(1.1 + 0.8 * belly, 1.0, 1.0 + 1.4 * belly), vec3(1.25, 1.0, 1.15));
    float above_hips = max(vertex.position.y - 0.9, 0.0);
    vertex.position.z += above_hips * above_hips * (0.2 + 0.6 * vertex.values.z - 0.6 * vertex.values.y);
    vertex.position.y *= 1.0 - vertex.values.w;
}

void paint(inout Pixel pixel) {
    pixel.glow = (pixel.values.x < 3.0 ? 0.1 : 0.45) * pixel.color.rgb + pixel.values.y * vec3(1.0, 0.75, 0.6);
}
