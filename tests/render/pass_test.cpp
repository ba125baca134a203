
#include <functional>

#include <shoal/render/opengl.hpp>

#include "render/studio.hpp"
#include "render/window/platform_window.hpp"

namespace {

using namespace studio;

using StageHook = std::function<void(std::string_view stage, const RenderFrame& frame)>;

/// Calls one function at every stage.
struct HookedPass final : RenderPass {
    explicit HookedPass(StageHook on_stage) : hook(std::move(on_stage)) {}

    void prepare(const RenderFrame& frame) override { hook("prepare", frame); }
    void draw_opaque(const RenderFrame& frame) override { hook("opaque", frame); }
    void draw_translucent(const RenderFrame& frame) override { hook("translucent", frame); }
    void post_process(const RenderFrame& frame) override { hook("post", frame); }

    StageHook hook;
};

/// Draws a square of 4 by 4 units in the plane z = 0, at one stage.
struct SquarePass final : RenderPass {
    SquarePass(float middle_x, vec4 premultiplied) : x(middle_x), color(premultiplied) {}

    void draw_opaque(const RenderFrame& /*frame*/) override { color.a == 1 ? draw() : void(); }
    void draw_translucent(const RenderFrame& /*frame*/) override { color.a < 1 ? draw() : void(); }

    void draw() const {
        program.use();
        program.set("x", x);
        program.set("color", color);
        glBindVertexArray(array);
        glDrawArrays(GL_TRIANGLE_STRIP, 0, 4);
    }

    float x;
    vec4 color;
    gl::VertexArray array;
    gl::Program program = *gl::Program::compile({R"(
        uniform float x;
        uniform vec4 color;
        #ifdef VERTEX
        void main() { gl_Position = u_world_to_clip * vec4(float(4 * (gl_VertexID & 1) - 2) + x, 2 * (gl_VertexID & 2) - 2, 0, 1); }
        #else
        void main() { o_pixel = color; }
        #endif
    )"});
};

/// Turns red into green, green into blue, and blue into red, over the whole picture.
struct SwizzlePass final : RenderPass {
    void post_process(const RenderFrame& frame) override {
        frame.bind_scene_texture();
        program.use();
        glBindVertexArray(array);
        glDrawArrays(GL_TRIANGLES, 0, 3);
    }

    gl::VertexArray array;
    gl::Program program = *gl::Program::compile({R"(
        VARYING vec2 uv;
        #ifdef VERTEX
        void main() { uv = 2.0 * vec2(gl_VertexID & 1, gl_VertexID >> 1); gl_Position = vec4(2.0 * uv - 1.0, 0, 1); }
        #else
        uniform sampler2D scene;
        void main() { o_pixel = texture(scene, uv).brga; }
        #endif
    )"});
};

/// Changes all the state that it can think of, in its constructor and at every stage.
struct UntidyPass final : RenderPass {
    UntidyPass() {
        glGenSamplers(1, &sampler);
        glSamplerParameteri(sampler, GL_TEXTURE_MIN_FILTER, GL_NEAREST_MIPMAP_NEAREST);
        scramble();
    }
    ~UntidyPass() override { glDeleteSamplers(1, &sampler); }

    void prepare(const RenderFrame& /*frame*/) override { scramble_in_frame(); }
    bool casts_shadows(const RenderFrame& /*frame*/) const override { return true; }
    void draw_shadows(const RenderFrame& /*frame*/, const ShadowView& /*shadow*/) override { scramble_in_frame(); }
    void draw_opaque(const RenderFrame& /*frame*/) override { scramble_in_frame(); }
    void draw_translucent(const RenderFrame& /*frame*/) override { scramble_in_frame(); }
    void post_process(const RenderFrame& /*frame*/) override { scramble_in_frame(); }

    void scramble_in_frame() const {
        const GLenum none = GL_NONE;
        glDrawBuffers(1, &none);
        glReadBuffer(GL_NONE);
        scramble();
    }

    static void scramble_desktop() {
        for (const GLenum capability : {GL_PRIMITIVE_RESTART, GL_COLOR_LOGIC_OP, GL_SAMPLE_MASK, GL_CLIP_DISTANCE0,
                                        GL_LINE_SMOOTH, GL_DEPTH_CLAMP})
            glEnable(capability);
        glDisable(GL_MULTISAMPLE);
        glLogicOp(GL_INVERT);
        glSampleMaski(0, 1);
        glPolygonMode(GL_FRONT_AND_BACK, GL_POINT);
    }

    void scramble() const {
        if (!uses_es()) scramble_desktop();
        for (const GLenum capability : {GL_BLEND, GL_CULL_FACE, GL_SCISSOR_TEST, GL_STENCIL_TEST, GL_RASTERIZER_DISCARD,
                                        GL_SAMPLE_ALPHA_TO_COVERAGE, GL_SAMPLE_COVERAGE, GL_POLYGON_OFFSET_FILL})
            glEnable(capability);
        glDisable(GL_DEPTH_TEST);
        glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
        glViewport(1, 2, 3, 4);
        glScissor(0, 0, 1, 1);
        glDepthFunc(GL_NEVER);
        glDepthMask(GL_FALSE);
        glDepthRangef(1, 0);
        glClearDepthf(0);
        glClearColor(1, 0, 1, 1);
        glColorMask(GL_FALSE, GL_TRUE, GL_FALSE, GL_FALSE);
        glBlendEquation(GL_MIN);
        glCullFace(GL_FRONT_AND_BACK);
        glSampleCoverage(0.3F, GL_FALSE);
        for (const GLenum parameter : {GL_UNPACK_ROW_LENGTH, GL_UNPACK_SKIP_PIXELS, GL_PACK_ROW_LENGTH})
            glPixelStorei(parameter, 1);
        glPixelStorei(GL_UNPACK_ALIGNMENT, 8);
        for (const GLenum target : {GL_PIXEL_PACK_BUFFER, GL_PIXEL_UNPACK_BUFFER, GL_ARRAY_BUFFER})
            glBindBuffer(target, buffer);
        glBindBufferBase(GL_UNIFORM_BUFFER, 0, buffer);
        glBindVertexArray(array);
        for (GLuint unit = 0; unit < 16; ++unit) {
            glActiveTexture(GL_TEXTURE0 + unit);
            glBindTexture(GL_TEXTURE_2D, texture);
            glBindSampler(unit, sampler);
        }
    }

    gl::Framebuffer framebuffer;
    gl::Buffer buffer;
    gl::Texture texture;
    gl::VertexArray array;
    GLuint sampler = 0;
};

class RenderPasses : public Studio {
protected:
    Window& window() { return world.singleton<Window>(); }

    static GLint integer(GLenum name) {
        GLint value = 0;
        glGetIntegerv(name, &value);
        return value;
    }
};

TEST_F(RenderPasses, RunStageByStageInTheOrderOfAddingEachWithThePromisedState) {
    std::string log;
    const auto check_state = [&](std::string_view stage, const RenderFrame& frame) {
        log.append(stage).append(" ");
        glm::ivec4 viewport(0);
        glGetIntegerv(GL_VIEWPORT, &viewport.x);
        EXPECT_EQ(viewport, glm::ivec4(0, 0, 200, 100));
        EXPECT_EQ(frame.viewport, viewport);
        EXPECT_EQ(&frame.world, &world);
        EXPECT_EQ(frame.view.world_to_clip, frame.camera.world_to_clip(2));
        EXPECT_EQ(glCheckFramebufferStatus(GL_FRAMEBUFFER), GL_FRAMEBUFFER_COMPLETE);
        EXPECT_EQ(integer(GL_SAMPLE_BUFFERS), stage != "post");
        EXPECT_EQ(integer(GL_DEPTH_TEST), stage != "post");
        EXPECT_EQ(integer(GL_DEPTH_WRITEMASK), stage != "translucent");
        EXPECT_EQ(integer(GL_BLEND), stage == "translucent");
        EXPECT_EQ(integer(GL_CULL_FACE), stage == "prepare" || stage == "opaque");
        EXPECT_EQ(integer(GL_ACTIVE_TEXTURE), GL_TEXTURE0);
        EXPECT_EQ(integer(GL_UNPACK_ALIGNMENT), 4);
        for (const GLenum unset : {GL_CURRENT_PROGRAM, GL_VERTEX_ARRAY_BINDING, GL_SAMPLER_BINDING, GL_SCISSOR_TEST})
            EXPECT_EQ(integer(unset), 0);
        ++frame.stats.draws;
    };
    window().add_pass<HookedPass>([&](std::string_view /*stage*/, const RenderFrame& /*frame*/) { log += "first:"; });
    window().add_pass<UntidyPass>();
    window().add_pass<HookedPass>(check_state);
    show();
    EXPECT_EQ(log, "first:prepare first:opaque first:translucent first:post ");
    EXPECT_EQ(stats().draws, 4U);
}

TEST_F(RenderPasses, AreMadeAnewInPlaceWhenALostContextComesBack) {
    SquarePass& square = window().add_pass<SquarePass>(-5.0F, red);
    put({.color = green, .lit = false}, {5, 1, 2});
    show();
    const Image before = window().capture();
    square.x = 0;
    detail::PlatformWindow::of(window()).remake_renderer();
    EXPECT_EQ(square.x, -5);
    show();
    EXPECT_EQ(colors_at({{-5, 1}, {5, 1}, {0, 0}}), "rg ");
    EXPECT_EQ(window().capture().pixels, before.pixels);
}

TEST_F(RenderPasses, ShareTheDepthBufferWithEntitiesAndBlendOverThem) {
    window().add_pass<SquarePass>(-5.0F, red);
    window().add_pass<SquarePass>(5.0F, vec4(0.5F, 0, 0, 0.5F));
    for (const float x : {-5.0F, 5.0F}) {
        put({.color = green, .lit = false}, {x, 1, 2});
        put({.color = blue, .lit = false}, {x, -1, -2});
    }
    show();
    EXPECT_EQ(colors_at({{-5, 1}, {-5, -1}, {5, 1}, {0, 0}}), "grg ");
    EXPECT_COLOR(at({5, -1}), 128, 0, 128);
}

TEST_F(RenderPasses, PostProcessInAChainAndLeaveTheHudAlone) {
    put({.color = red, .lit = false}, {3, 2, 0});
    for (const char* expected : {"gr ", "br "}) {
        window().add_pass<SwizzlePass>();
        canvas().rectangle({0, 0}, {200, 200}, red);
        show();
        EXPECT_EQ(colors_at({{3, 2}, {-9, 4}, {3, -2}}), expected);
    }
}

TEST_F(RenderPasses, MayLeaveAnyStateChanged) {
    // Everything new is uploaded after the untidy pass has run.
    const auto picture_with = [&](const std::string& texture) {
        assets().add(texture,
                     Texture{3, 2, std::vector<std::uint8_t>{255, 0, 0, 255, 0, 255, 0,  255, 0,  0, 255, 255,
                                                             9,   9, 9, 255, 0, 99,  99, 255, 99, 0, 99,  255}});
        const Entity textured = put({.texture = texture}, {-5, 0, 1}, vec3(3));
        canvas().box({-9, -4, 2}, {9, 4, 2}, blue);
        canvas().text("Shoal", {600, 100}, {.size = 140});
        show();
        world.destroy(textured);
        return image;
    };
    environment().towards_sun = {1, 0, 1};
    put({}, {0, 0, -0.5F}, {16, 6, 1});
    put({.model = "sphere"}, {4.05F, 0, 3}, vec3(2));
    put({.color = {0, 1, 0, 0.5F}}, {7, 1, 1});
    const Image tidy = picture_with("one");
    // Glyphs this large push the others out of the atlas.
    canvas().text("ABCDEFGHIJKLMNOPQRSTUVWXYZ", {5000, 0}, {.size = 7000});
    show();
    window().add_pass<UntidyPass>();
    EXPECT_GT(window().capture().pixels.at(std::size_t{3} * (50 * 200 + 100)), 0);
    EXPECT_TRUE(picture_with("two").pixels == tidy.pixels);
    EXPECT_TRUE(picture_with("three").pixels == tidy.pixels);
}

TEST_F(RenderPasses, ReportProblemsAndTheirErrors) {
    auto& pass = window().add_pass<HookedPass>([](std::string_view /*stage*/, const RenderFrame& frame) {
        frame.report(gl::Program::compile({"\n\nvoid main() { nonsense; }"}).error().message);
    });
    show({}, 1);
    EXPECT_TRUE(support::mentions(stats().problems.at(0), {":3", "nonsense"}));

    pass.hook = [](std::string_view stage, const RenderFrame& frame) {
        if (stage == "post") return glEnable(GL_TRIANGLES);
        EXPECT_CHECK(frame.bind_scene_texture(), "only in RenderPass::post_process");
    };
    show({}, 1);
    EXPECT_TRUE(support::mentions(stats().problems.at(0), {"OpenGL reports the error GL_INVALID_ENUM"}));

    struct WrongFromTheStart final : RenderPass {
        WrongFromTheStart() { glLineWidth(-1); }
    };
    pass.hook = [](std::string_view /*stage*/, const RenderFrame& /*frame*/) {};
    window().add_pass<WrongFromTheStart>();
    world.singleton<Quality>().samples = 1;
    show({}, 1);
    EXPECT_TRUE(support::mentions(stats().problems.at(0), {"OpenGL reports the error GL_INVALID_VALUE"}));
    show();
}

TEST(RenderPass, LivesAndDiesInItsOwnWindowsContext) {
    struct Witness final : RenderPass {
        explicit Witness(bool& verdict) : saw_own_buffer(verdict) { glBindBuffer(GL_COPY_READ_BUFFER, buffer); }
        ~Witness() override {
            GLint bound = 0;
            glGetIntegerv(GL_COPY_READ_BUFFER_BINDING, &bound);
            saw_own_buffer = bound != 0 && static_cast<GLuint>(bound) == buffer;
        }

        bool& saw_own_buffer;
        gl::Buffer buffer;
    };
    bool saw_own_buffer = false;
    std::optional<Window> first = *Window::open({.width = 16, .height = 16, .offscreen = true});
    Window second = *Window::open({.width = 16, .height = 16, .offscreen = true});
    first->add_pass<Witness>(std::ref(saw_own_buffer));
    second.add_pass<RenderPass>();
    first.reset();
    EXPECT_TRUE(saw_own_buffer);
}

}  // namespace
