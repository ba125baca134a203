// The character as one of the undead. Its values are the breed, with a fraction that varies its rags; how hard it is
// hit; how far it lunges; and how far it is still under the ground.
void shape(inout Vertex vertex) {
    float breed = floor(vertex.values.x);
    float pick = fract(vertex.values.x);
    vec3 skin = breed < 0.5 ? vec3(0.62, 0.88, 0.45) : breed < 1.5 ? vec3(0.9, 0.86, 0.72) : vec3(0.62, 0.2, 0.17);
    vec3 rags = breed < 0.5 ? mix(vec3(0.36, 0.47, 0.3), vec3(0.52, 0.38, 0.46), pick)
              : breed < 1.5 ? vec3(0.7, 0.2, 0.1) : vec3(0.13, 0.12, 0.14);
    float stuff = vertex.uv.x;
    vertex.color.rgb *= stuff < 0.5 || abs(stuff - 3.0) < 0.5 ? skin * (0.85 + 0.3 * pick)
                      : stuff < 1.5 ? rags : 0.6 * rags;

    float above_hips = max(vertex.position.y - 0.9, 0.0);
    vertex.position.z += above_hips * above_hips * (0.2 + 0.6 * vertex.values.z - 0.6 * vertex.values.y);
    vertex.position.x *= breed < 1.5 ? 1.0 : 1.3;
    vertex.position.y *= 1.0 - vertex.values.w;
}

void paint(inout Pixel pixel) { pixel.glow = 0.1 * pixel.color.rgb + pixel.values.y * vec3(1.0, 0.75, 0.6); }
