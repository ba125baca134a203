// A splash, drawn with the squares of a column of bubbles. Foam spreads in a ring, and air is driven down and rises.
// values: the share of its life that has passed, and its strength.
void shape(inout Vertex vertex) {
    vec3 seed = vertex.position;
    bool foam = vertex.color.a < 0.5 || seed.z < 0.25;
    float t = vertex.values.x;
    float strength = vertex.values.y;
    float reach = (1.6 + 5.0 * strength * sqrt(t)) * (foam ? 0.7 + 0.3 * seed.x : seed.x);
    float depth = foam ? 0.3 : 0.2 + 14.0 * strength * seed.z * (1.1 - seed.x) * t * (1.0 - t);
    vec2 aside = reach * sin(6.283 * seed.y + vec2(0.0, 1.571));
    float radius = foam ? 0.7 + strength : 0.06 + 0.2 * fract(9.0 * seed.z);
    vertex.position = billboard(vertex, vec3(aside.x, -depth, aside.y), radius);
    vertex.color = vec4(0.9, 0.97, 1.0, (1.0 - t) * min(12.0 * t, 1.0));
    vertex.values.x = float(foam);
}

void paint(inout Pixel pixel) { pixel.color.a *= pixel.values.x > 0.5 ? 0.16 * haze(pixel.uv) : bubble(pixel.uv); }
