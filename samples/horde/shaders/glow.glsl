// Fades a sphere towards its outline, so that it looks like fire or smoke.
void paint(inout Pixel pixel) {
    float facing = abs(dot(normalize(pixel.normal), normalize(eye - pixel.position)));
    pixel.color.a *= facing * facing;
}
