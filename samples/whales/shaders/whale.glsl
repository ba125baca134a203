// A whale. values: the phase of its stroke, how open its mouth is, how hard it turns, and how full its throat is.
// uv.y: 0 for the back, 1 the belly, 2 the floor of the mouth, 3 a flipper.
vec2 swung(vec2 p, float angle) { return mat2(cos(angle), sin(angle), -sin(angle), cos(angle)) * p; }

void shape(inout Vertex vertex) {
    vec3 p = vertex.position;
    vec3 n = vertex.normal;
    float stroke = vertex.values.x;
    const vec2 hinge = vec2(0.2, 2.3);
    float jaw = smoothstep(1.7, 2.9, p.z) * vertex.values.y;
    if (vertex.uv.y > 2.5) {
        p.y += vertex.uv.x * vertex.uv.x * (0.45 * sin(stroke + 1.0) + 1.2 * sign(p.x) * vertex.values.z);
    } else {
        bool lower = vertex.uv.y > 0.5;
        float pouch = lower ? smoothstep(-1.5, 2.0, p.z) * (1.0 - smoothstep(3.0, 5.8, p.z)) * vertex.values.w : 0.0;
        p.xy += pouch * vec2(0.35 * p.x * sin(3.1416 * vertex.uv.x), 0.6 * (p.y - hinge.x));
        float gape = (lower ? 0.75 : -0.25) * jaw;
        p.yz = hinge + swung(p.yz - hinge, gape);
        n.yz = swung(n.yz, gape);
    }

    // A wave runs down the spine, and grows towards the flukes.
    float aft = max(1.5 - p.z, 0.0) / 7.0;
    p.y += 0.95 * aft * aft * sin(stroke - 2.6 * aft) - 0.08 * sin(stroke);
    n.yz = swung(n.yz, 0.35 * aft * sin(stroke - 2.6 * aft - 0.9));
    p.x -= 0.055 * vertex.values.z * p.z * p.z;

    // The whale's entity has the nose along y.
    vertex.position = vec3(p.x, p.z, -p.y);
    vertex.normal = vec3(n.x, n.z, -n.y);
    vertex.uv.y = abs(vertex.uv.y - 1.0) < 0.5 ? smoothstep(-1.2, 0.5, p.z) : 0.0;
}

void paint(inout Pixel pixel) {
    float pleat = smoothstep(0.3, 0.5, abs(fract(18.0 * pixel.uv.x) - 0.5)) * pixel.uv.y;
    vec3 light = daylight(pixel.position.y);
    float rim = 1.0 - abs(dot(pixel.normal, normalize(eye - pixel.position)));
    pixel.color.rgb *= (1.0 - 0.5 * pleat) * light;
    float sunlit = 0.2 * caustics(pixel.position) * max(pixel.normal.y, 0.0);
    pixel.glow = light * (sunlit + vec3(0.03, 0.1, 0.13) * rim * rim);
}
