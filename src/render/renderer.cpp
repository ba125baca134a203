#include "render/renderer.hpp"

#include <shoal/app/time.hpp>
#include <shoal/core/detail/scope_guard.hpp>
#include <shoal/ecs/world.hpp>
#include <shoal/jobs/job_system.hpp>
#include <shoal/jobs/timeline.hpp>
#include <shoal/math/trig.hpp>

#include <algorithm>
#include <chrono>

namespace shoal::detail {
namespace {

std::string describe_gl_error(GLenum error) {
    switch (error) {
        case GL_OUT_OF_MEMORY: return "the graphics card is out of memory";
        case GL_INVALID_ENUM: return "OpenGL reports the error GL_INVALID_ENUM";
        case GL_INVALID_VALUE: return "OpenGL reports the error GL_INVALID_VALUE";
        case GL_INVALID_OPERATION: return "OpenGL reports the error GL_INVALID_OPERATION";
        default: return concat({"OpenGL reports the error ", error});
    }
}

}  // namespace
namespace {

constexpr std::string_view sky_glsl =
#include "shaders/sky.glsl.inc"
    ;
constexpr std::string_view line_glsl =
#include "shaders/line.glsl.inc"
    ;
constexpr std::string_view hud_glsl =
#include "shaders/hud.glsl.inc"
    ;

/// A shader's `time` starts again after this many seconds, so that a float can still tell one frame from the next.
constexpr double shader_time_period = 2048 * double{math::pi};

/// The uniform block Frame of common.glsl, in its std140 layout.
struct FrameUniforms {
    mat4 world_to_clip;
    mat4 world_to_shadow;
    vec4 pairs[10];
};

}  // namespace

Result<std::unique_ptr<Renderer>> Renderer::make(Fonts fonts) {
    std::array programs{gl::Program::compile({sky_glsl}), gl::Program::compile({line_glsl}),
                        gl::Program::compile({hud_glsl})};
    for (const Result<gl::Program>& program : programs) {
        if (!program) return Error{"the graphics driver refused a shader: " + program.error().message};
    }
    return std::unique_ptr<Renderer>(
        new Renderer(std::move(*programs[0]), std::move(*programs[1]), std::move(*programs[2]), std::move(fonts)));
}

Renderer::Renderer(gl::Program sky, gl::Program lines, gl::Program hud, Fonts fonts)
    : sky_program_(std::move(sky)), line_program_(std::move(lines)), hud_(std::move(hud), std::move(fonts)) {}

void Renderer::add_pass(std::unique_ptr<RenderPass> pass) {
    passes_.push_back(std::move(pass));
    gl::restore_defaults();
    // Left in OpenGL, an error would be taken for a failure to allocate the next framebuffer.
    if (const GLenum error = glGetError(); error != GL_NO_ERROR) pending_error_ = error;
}

void Renderer::draw(const World& world, const CanvasContents& canvas, SceneTarget& target, ivec2 size,
                    RenderStats& stats) {
    const auto& camera = world.singleton<Camera>();
    const auto& environment = world.singleton<Environment>();
    const auto& quality = world.singleton<Quality>();
    const RenderView view(camera, environment, quality, size);
    const float lag = quality.glide ? world.singleton<Frame>().lag : 0;
    RenderFrame frame(world, camera, view, {0, target.size().y - size.y, size}, stats);

    update_draw_list(frame, canvas, lag);
    upload_frame_uniforms(frame, lag);
    run_passes(&RenderPass::prepare, frame, target, {.culls_back_faces = true});
    const bool is_shadowed = draw_shadows(frame);
    draw_scene(frame, target, canvas,
               ShaderFeatures()
                   .set(ShaderFeatures::shadowed, is_shadowed)
                   .set(ShaderFeatures::fogged, environment.fog_depth > 0));
    meshes_.end_frame();

    target.resolve();
    frame.resolved_ = &target;
    run_passes(&RenderPass::post_process, frame, target, {.tests_depth = false});
    for (const GLenum error : {std::exchange(pending_error_, GL_NO_ERROR), glGetError()}) {
        if (error != GL_NO_ERROR) frame.report(describe_gl_error(error));
    }
    hud_.draw(canvas, stats.problems, size);
}

void Renderer::update_draw_list(const RenderFrame& frame, const CanvasContents& canvas, float lag) {
    immediate_.clear();
    for (const CanvasContents::Instances& some : canvas.instances)
        immediate_.push_back({&some.look, some.matrices, some.tints});
    const auto start = std::chrono::steady_clock::now();
    {
        const Activity activity(frame.world.jobs().timeline(), "batching");
        draw_list_.update(frame.world, frame.view, lag, immediate_);
    }
    frame.stats = {
        .uploaded = draw_list_.uploaded_bytes(),
        .batching_ms = std::chrono::duration<float, std::milli>(std::chrono::steady_clock::now() - start).count(),
        .problems = {draw_list_.problems().begin(), draw_list_.problems().end()}};
}

void Renderer::upload_frame_uniforms(const RenderFrame& frame, float lag) const {
    const World& world = frame.world;
    const Camera& camera = frame.camera;
    const RenderView& view = frame.view;
    const ivec2 size(frame.viewport.z, frame.viewport.w);
    const auto& environment = world.singleton<Environment>();
    const Time& time = world.singleton<Time>();
    const double seconds = std::max(time.elapsed() - double{lag * time.dt}, 0.0);
    const mat3 axes = camera.axes();
    const vec2 half = vec2(size) / static_cast<float>(size.y) * math::tan(camera.field_of_view / 2);
    const FrameUniforms uniforms{view.world_to_clip,
                                 view.world_to_shadow,
                                 {{view.eye, std::fmod(seconds, shader_time_period)},
                                  {view.towards_sun, view.shadow_texel},
                                  {axes[0], half.x},
                                  {axes[1], half.y},
                                  {axes[2], camera.orthographic ? 1 : 0},
                                  {environment.sun_color, environment.sun_size},
                                  {environment.ambient, std::max(camera.distance + environment.fog_start, 0.0F)},
                                  {environment.above, environment.fog_depth > 0 ? 1 / environment.fog_depth : 0},
                                  {environment.horizon, 0},
                                  {environment.below, 0}}};
    glBindBufferBase(GL_UNIFORM_BUFFER, 0, frame_uniforms_);
    glBufferData(GL_UNIFORM_BUFFER, sizeof uniforms, &uniforms, GL_STREAM_DRAW);
}

void Renderer::bind_scene(const RenderFrame& frame, const SceneTarget& target) const {
    target.bind(frame.resolved_ != nullptr);
    glViewport(frame.viewport.x, frame.viewport.y, frame.viewport.z, frame.viewport.w);
    glBindBufferBase(GL_UNIFORM_BUFFER, 0, frame_uniforms_);
    shadow_map_.bind_as_texture();
}

void Renderer::run_passes(Stage stage, const RenderFrame& frame, const SceneTarget& target, gl::PassState state) const {
    if (passes_.empty()) return;
    const auto reset = [&] {
        bind_scene(frame, target);
        gl::restore_defaults();
        state.apply();
    };
    reset();
    // By index, since a pass may add another.
    for (std::size_t index = 0; index < passes_.size(); ++index) {  // NOLINT(modernize-loop-convert)
        const ScopeGuard even_after_an_exception(reset);
        (passes_[index].get()->*stage)(frame);
    }
}

bool Renderer::draw_shadows(const RenderFrame& frame) {
    const auto casts_none = [](const DrawItem& item) { return item.shadow_casters.empty(); };
    if (!frame.view.has_shadows() || std::ranges::all_of(draw_list_.items(), casts_none)) return false;
    shadow_map_.begin(frame.view.shadow_size);
    for (const DrawItem& item : draw_list_.items()) meshes_.draw(item, MeshRenderer::Pass::shadows, {}, frame.stats);
    return true;
}

void Renderer::draw_scene(const RenderFrame& frame, const SceneTarget& target, const CanvasContents& canvas,
                          ShaderFeatures scene) {
    using enum MeshRenderer::Pass;
    const std::span<const DrawItem> items = draw_list_.items();
    bind_scene(frame, target);
    gl::PassState().apply();
    glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);
    run_passes(&RenderPass::draw_opaque, frame, target, {.culls_back_faces = true});
    for (const DrawItem& item : items) meshes_.draw(item, opaque, scene, frame.stats);
    for (const DrawItem& item : items) meshes_.draw(item, opaque_texels, scene, frame.stats);

    // The sky comes after all that is opaque, so that the depth test skips its hidden pixels.
    gl::PassState().apply();
    sky_program_.use();
    glBindVertexArray(no_vertices_);
    glDrawArrays(GL_TRIANGLES, 0, 3);

    gl::PassState{.blends = true}.apply();
    line_program_.use();
    lines_.fill(std::span(canvas.lines));
    glDrawArrays(GL_LINES, 0, static_cast<GLsizei>(canvas.lines.size()));

    run_passes(&RenderPass::draw_translucent, frame, target, {.writes_depth = false, .blends = true});
    by_depth_.clear();
    for (const DrawItem& item : items) by_depth_.emplace_back(-item.mean_depth, by_depth_.size());
    std::ranges::sort(by_depth_);
    for (const auto& [depth, index] : by_depth_) meshes_.draw(items[index], translucent, scene, frame.stats);
    for (const DrawItem& item : items) meshes_.draw(item, additive, scene, frame.stats);
}

}  // namespace shoal::detail
