// The character is white. Its first texture coordinate says what each vertex is made of, and the entity's four values
// choose the colours.
vec3 hue(float turn) { return 0.5 + 0.5 * cos(6.2832 * (turn + vec3(0.0, 0.33, 0.67))); }

void shape(inout Vertex vertex) {
    vec4 pick = vertex.values;
    vec3 skin = mix(vec3(0.98, 0.8, 0.67), vec3(0.42, 0.27, 0.19), pick.x);
    vec3 shirt = mix(vec3(0.95), hue(pick.y), 0.25 + 0.7 * fract(17.0 * pick.y));
    vec3 trousers = mix(vec3(0.13, 0.2, 0.38), vec3(0.55, 0.48, 0.38), pick.z * pick.z * pick.z);
    vec3 hair = mix(vec3(0.08, 0.06, 0.05), vec3(0.8, 0.58, 0.25), pick.w * pick.w * (1.0 - pick.x));
    float stuff = vertex.uv.x;
    vec3 shoes = vec3(0.14);
    vertex.color.rgb *= stuff < 0.5 ? skin : stuff < 1.5 ? shirt : stuff < 2.5 ? trousers : stuff < 3.5 ? hair : shoes;
}
