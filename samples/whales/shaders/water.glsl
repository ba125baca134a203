// What every shader of the game starts with.

// The share of the daylight that gets down to a height. Red goes first.
vec3 daylight(float y) { return exp2(min(y, 0.0) * vec3(0.04, 0.019, 0.014)); }

// Caustics: the net of bright lines that the waves throw on whatever faces up.
float caustics(vec3 place) {
    vec2 p = 0.9 * place.xz + 0.2 * place.y;
    p += 0.7 * sin(0.8 * p.yx + vec2(0.9, 1.3) * time);
    float line = 1.0 - 0.5 * abs(sin(p.x + 0.5 * time) + sin(1.2 * p.y - 0.4 * time));
    line *= line;
    line *= line;
    return line * line;
}

// A corner of a billboard that faces the eye, for a model that is neither turned nor scaled.
vec3 billboard(Vertex vertex, vec3 middle, float radius) {
    vec3 back = normalize(eye - vertex.origin - middle);
    vec3 right = normalize(cross(vec3(0.001, 1.0, 0.0), back));
    vec2 corner = (2.0 * vertex.uv - 1.0) * radius;
    return middle + right * corner.x + cross(back, right) * corner.y;
}

// A bubble: a bright rim with a glint inside it.
float bubble(vec2 uv) {
    vec2 p = 2.0 * uv - 1.0;
    float r = dot(p, p);
    vec2 glint = p - vec2(-0.3, 0.35);
    return (0.2 + 0.8 * r * r) * clamp(5.0 * (1.0 - r), 0.0, 1.0) + max(0.7 - 7.0 * dot(glint, glint), 0.0);
}

// A cloud with no edge.
float haze(vec2 uv) {
    vec2 p = 2.0 * uv - 1.0;
    float inside = max(1.0 - dot(p, p), 0.0);
    return inside * inside;
}
