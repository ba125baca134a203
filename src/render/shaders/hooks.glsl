// The types that a user's Shader works with. The user's text is compiled between this file and
// surface_vertex.glsl.
struct Vertex {
    vec3 position;
    vec3 normal;
    vec4 color;
    vec2 uv;
    vec4 values;
    vec3 origin;
};

struct Pixel {
    vec4 color;
    vec3 normal;
    vec3 glow;
    vec3 position;
    vec2 uv;
    vec4 values;
    float metallic;
    float roughness;
    float occlusion;
    vec3 emissive;
};

// The user's text is compiled into both stages, so each stage stubs out what only the other can run.
#ifdef VERTEX
#define discard do {} while (false)
#define dFdx(x) (x)
#define dFdy(x) (x)
#define fwidth(x) (x)
#define gl_FragCoord vec4(0.0)
#define gl_FrontFacing true
#else
#define gl_VertexID 0
#endif
