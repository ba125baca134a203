// A render pass of one's own: it draws a triangle into the scene with OpenGL, and then a vignette over the whole
// picture.

#include <shoal/render.hpp>
#include <shoal/render/opengl.hpp>

using namespace shoal;

constexpr const char* triangle_glsl = R"(
#ifdef VERTEX
const vec2 corners[3] = vec2[](vec2(-2, -2), vec2(2, -2), vec2(0, 2));
void main() { gl_Position = u_world_to_clip * vec4(corners[gl_VertexID], 0, 1); }
#else
void main() { o_pixel = vec4(1, 0, 0, 1); }
#endif
)";

// One triangle covers the viewport.
constexpr const char* vignette_glsl = R"(
VARYING vec2 uv;
#ifdef VERTEX
void main() {
    uv = 2.0 * vec2(gl_VertexID & 1, gl_VertexID >> 1);
    gl_Position = vec4(2.0 * uv - 1.0, 0, 1);
}
#else
uniform sampler2D scene;
void main() { o_pixel = vec4(texture(scene, uv).rgb * (1.0 - smoothstep(0.3, 0.7, distance(uv, vec2(0.5)))), 1); }
#endif
)";

class Emblem : public RenderPass {
    void draw_opaque(const RenderFrame& frame) override { draw(triangle_, frame); }

    void post_process(const RenderFrame& frame) override {
        frame.bind_scene_texture();
        draw(vignette_, frame);
    }

    void draw(const Result<gl::Program>& program, const RenderFrame& frame) const {
        if (!program) return frame.report(program.error().message);
        program->use();
        glBindVertexArray(no_vertices_);
        glDrawArrays(GL_TRIANGLES, 0, 3);
    }

    Result<gl::Program> triangle_ = gl::Program::compile({triangle_glsl});
    Result<gl::Program> vignette_ = gl::Program::compile({vignette_glsl});
    gl::VertexArray no_vertices_;
};

int main() {
    App app;
    app.add_plugin(RenderPlugin{*Window::open({.width = 100, .height = 100, .offscreen = true})});
    Window& window = app.world().singleton<Window>();
    window.add_pass<Emblem>();
    app.present();

    // The middle is red, and the sky in the corner has gone dark.
    const Image image = window.capture();
    const std::uint8_t* const middle = &image.pixels[std::size_t{3} * (50 * 100 + 50)];
    const bool looks_right = middle[0] == 255 && middle[2] == 0 && image.pixels[2] < 10;
    return looks_right && app.world().singleton<RenderStats>().problems.empty() ? 0 : 1;
}
