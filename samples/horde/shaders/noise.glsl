// What the other shaders share.

// A number from 0 to 1 for each cell of a grid.
float dice(vec2 cell) {
    vec2 mixed = fract(cell * vec2(0.3183, 0.3679) + 0.17) * 37.0;
    return fract(mixed.x * mixed.y * 0.731 + mixed.x);
}

// Value noise, from 0 to 1.
float blotches(vec2 at) {
    vec2 cell = floor(at);
    vec2 within = smoothstep(0.0, 1.0, at - cell);
    return mix(mix(dice(cell), dice(cell + vec2(1, 0)), within.x),
               mix(dice(cell + vec2(0, 1)), dice(cell + 1.0), within.x), within.y);
}

// A point's place on the face of a box that its normal is nearest to.
vec2 on_face(vec3 position, vec3 normal) {
    vec3 facing = abs(normal);
    return facing.y > 0.7 ? position.xz : facing.x > facing.z ? position.zy : position.xy;
}

// The brightness of blocks of this size in a running bond. The joints fade out where `blur`, the size of a pixel, would
// make them shimmer.
float courses(vec2 at, vec2 size, float blur) {
    vec2 block = at / size;
    block.x += 0.5 * floor(block.y);
    vec2 inset = (0.5 - abs(fract(block) - 0.5)) * size;
    float joint = 1.0 - smoothstep(0.0, 0.03 + blur, min(inset.x, inset.y));
    return (0.86 + 0.24 * dice(floor(block))) * (1.0 - 0.45 * joint / (1.0 + 12.0 * blur));
}
