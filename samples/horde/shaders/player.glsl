// The character's first texture coordinate says what each vertex is made of: skin, shirt, trousers, hair or leather.
// The Look's colour is the shirt's, and the hair is a steel cap.
void paint(inout Pixel pixel) {
    float stuff = pixel.uv.x;
    vec3 shirt = pixel.color.rgb;
    pixel.color.rgb = stuff < 0.5 ? vec3(0.93, 0.72, 0.58) : stuff < 1.5 ? shirt : stuff < 2.5 ? 0.1 + 0.25 * shirt
                    : stuff < 3.5 ? vec3(0.72, 0.75, 0.8) : vec3(0.2, 0.13, 0.08);
    pixel.glow = 0.12 * pixel.color.rgb;
}
