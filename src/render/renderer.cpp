#include "render/renderer.hpp"

#include <shoal/jobs/timeline.hpp>
#include <shoal/math/trig.hpp>

#include <algorithm>
#include <chrono>

namespace shoal::detail {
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

/// As common.glsl has them.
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

void Renderer::draw(const World& world, const CanvasContents& contents, const SceneTarget& picture, ivec2 size, RenderStats& stats) {
    const auto& environment = world.singleton<Environment>();
    const auto& quality = world.singleton<Quality>();
    const RenderView view(world.singleton<Camera>(), environment, quality, size);
    const float lag = quality.glide ? world.singleton<Frame>().lag : 0;

    immediate_.clear();
    for (const CanvasContents::Instances& some : contents.instances) immediate_.push_back({&some.look, some.matrices, some.tints});
    const auto start = std::chrono::steady_clock::now();
    {
        const Activity activity(world.jobs().timeline(), "batching");
        batcher_.update(world, view, lag, immediate_);
    }
    stats = {.uploaded = batcher_.uploaded_bytes(),
             .batching_ms = std::chrono::duration<float, std::milli>(std::chrono::steady_clock::now() - start).count(),
             .problems = {batcher_.problems().begin(), batcher_.problems().end()}};

    update_blocks(world, view, size, stats);
    set_frame_uniforms(world, view, lag, size);
    if (view.has_shadows()) draw_shadows(view, stats);
    picture.bind();
    glViewport(0, picture.size().y - size.y, size.x, size.y);
    draw_scene(contents,
               ShaderFeatures().set(ShaderFeatures::shadowed, stats.casting > 0).set(ShaderFeatures::fogged, environment.fog_depth > 0),
               stats);
    surfaces_.end_frame();

    if (const GLenum error = glGetError(); error != GL_NO_ERROR) {
        stats.problems.push_back(error == GL_OUT_OF_MEMORY ? "the graphics card is out of memory"
                                                           : concat({"OpenGL reports the error ", error}));
    }
    picture.resolve();
    hud_.draw(contents, stats.problems, size);
}

void Renderer::set_frame_uniforms(const World& world, const RenderView& view, float lag, ivec2 size) const {
    const auto& camera = world.singleton<Camera>();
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

void Renderer::update_blocks(const World& world, const RenderView& view, ivec2 size, RenderStats& stats) {
    const auto* const blocks = world.try_singleton<HexWorld>();
    if (blocks_ && !(blocks && blocks_->is_for(*blocks))) blocks_.reset();
    if (!blocks) return;
    if (!blocks_) {
        Result<std::unique_ptr<BlockDrawer>> made = BlockDrawer::make(*blocks);
        if (!made) return stats.problems.push_back(made.error().message);
        blocks_ = *std::move(made);
    }
    blocks_->update(world, view, static_cast<float>(size.x) / static_cast<float>(size.y), stats);
}

void Renderer::draw_shadows(const RenderView& view, RenderStats& stats) {
    if (std::ranges::none_of(batcher_.batches(), [](const Batch* batch) { return batch->slots().casts_any(); })) return;
    shadow_map_.begin(view.shadow_size);
    for (const Batch* batch : batcher_.batches()) surfaces_.draw(*batch, MeshRenderer::Pass::shadows, {}, stats);
    shadow_map_.end();
}

void Renderer::draw_scene(const CanvasContents& contents, ShaderFeatures scene, RenderStats& stats) {
    using enum MeshRenderer::Pass;
    gl::PassState().apply();
    glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);
    if (blocks_) blocks_->draw_opaque(stats);
    for (const Batch* batch : batcher_.batches()) surfaces_.draw(*batch, solid, scene, stats);
    for (const Batch* batch : batcher_.batches()) surfaces_.draw(*batch, cores, scene, stats);

    // The sky comes after what hides it.
    gl::PassState().apply();
    sky_program_.use();
    glBindVertexArray(no_vertices_);
    glDrawArrays(GL_TRIANGLES, 0, 3);

    gl::PassState{.blends = true}.apply();
    line_program_.use();
    lines_.fill(std::span(contents.lines));
    glDrawArrays(GL_LINES, 0, static_cast<GLsizei>(contents.lines.size()));

    if (blocks_) blocks_->draw_translucent(stats);
    by_depth_.clear();
    for (const Batch* batch : batcher_.batches())
        by_depth_.emplace_back(-batch->slots().mean_depth(), by_depth_.size());
    std::ranges::sort(by_depth_);
    for (const auto& [depth, index] : by_depth_) surfaces_.draw(*batcher_.batches()[index], mixed, scene, stats);
    for (const Batch* batch : batcher_.batches()) surfaces_.draw(*batch, added, scene, stats);
}

}  // namespace shoal::detail
