#include "render/scene_renderer.hpp"

#include <shoal/app/time.hpp>
#include <shoal/assets/color.hpp>
#include <shoal/core/detail/scope_guard.hpp>
#include <shoal/ecs/world.hpp>
#include <shoal/jobs/job_system.hpp>
#include <shoal/jobs/timeline.hpp>
#include <shoal/math/trig.hpp>
#include <shoal/visual/sky_light.hpp>

#include <algorithm>

namespace shoal::detail {
namespace {

constexpr std::string_view sky_glsl =
#include "shaders/sky.glsl.inc"
    ;
constexpr std::string_view line_glsl =
#include "shaders/line.glsl.inc"
    ;

/// A shader's `time` starts again after this many seconds, so that a float can still tell one frame from the next.
constexpr double shader_time_period = 2048 * double{math::pi};

int light_shadow_size(const RenderView& view) { return std::max(view.shadow_size / 4, 16); }

/// Adds the time from its birth to its end to a picture's `batching_ms`.
class BatchingTimer {
public:
    BatchingTimer(const World& world, RenderStats& stats)
        : activity_(world.jobs().timeline(), "batching"), stats_(stats) {}
    BatchingTimer(const BatchingTimer&) = delete;
    BatchingTimer& operator=(const BatchingTimer&) = delete;
    ~BatchingTimer() { stats_.batching_ms += static_cast<float>(Timeline::now() - start_) * 1e-6F; }

private:
    Activity activity_;
    RenderStats& stats_;
    std::int64_t start_ = Timeline::now();
};

}  // namespace

void report(RenderStats& stats, std::string problem) {
    if (std::ranges::count(stats.problems, problem) == 0) stats.problems.push_back(std::move(problem));
}

SceneRenderer::SceneRenderer()
    : sky_program_(std::string(sky_glsl)),
      skybox_program_(concat({"#define PANORAMA\n", sky_glsl})),
      line_program_(std::string(line_glsl)) {}

void SceneRenderer::begin_frame(const World& world, const CanvasContents& canvas, RenderStats& stats) {
    world_ = &world;
    canvas_ = &canvas;
    stats_ = &stats;
    lag_ = world.singleton<Quality>().glide ? world.singleton<Frame>().lag : 0;
    worlds_effects_.reset();
    if (const auto* const effects = world.try_singleton<PostEffects>()) {
        const Status valid = effects->shoal_validate();
        valid ? void(worlds_effects_ = *effects)
              : report(stats, "the PostEffects are left out: " + valid.error().message);
    }

    const float exposure = worlds_effects_ ? worlds_effects_->exposure : 1;
    all_lights_.update(world, exposure);
    for (const auto& [light, position] : canvas.lights) all_lights_.add(light, position, exposure);
    for (const std::string& problem : all_lights_.problems()) report(stats, problem);
    environment_ = world.singleton<Environment>();
    if (!all_lights_.directional().empty()) {
        environment_.towards_sun = -all_lights_.directional()[0].direction;
        environment_.sun_color = linear_to_srgb(all_lights_.directional()[0].light);
    }
    if (const Status lit = sky_.update(world, environment_, uniforms_.values); !lit)
        report(stats, "SkyLight: " + lit.error().message);

    const auto& particles = world.singleton<Particles>();
    for (const std::string& problem : particles.problems()) report(stats, problem);
    particles_.upload(particles, stats);
    immediate_.clear();
    for (const CanvasContents::Instances& some : canvas.instances)
        immediate_.push_back({&some.look, some.matrices, some.tints});
    assets_.show_own_pixels();
}

void SceneRenderer::end_frame() { assets_.end_frame(); }

Status SceneRenderer::draw(const CameraShot& shot, ivec2 size, CameraStorage& storage, RenderTarget* window) {
    const TierFeatures tier = TierFeatures::of(shot.tier);
    const int samples = world_->singleton<Quality>().samples;
    effects_ = shot.is_texture ? std::nullopt : worlds_effects_;
    const bool is_hdr = effects_ && tier.has_effects && has_float_targets_;
    CameraTargets& targets = storage.targets;
    if (Status sized = targets.resize(size, samples > 0 ? samples : tier.samples, is_hdr, window); !sized) return sized;

    const RenderView view = choose_view(shot, size);
    RenderFrame frame(*world_, shot.camera, shot.index, view, size, tier, *stats_);
    update_draw_list(view);
    fill_uniforms(frame);
    const auto bind = [&] { bind_scene(targets.scene()); };
    run_passes([&](RenderPass& pass) { pass.prepare(frame); }, bind, {.culls_back_faces = true});

    const ShaderFeatures features = choose_features(frame, is_hdr);
    draw_shadows(frame, features);
    frame.features_ = features.key();
    draw_scene(frame, targets, features);

    const RenderTarget& resolved = targets.resolve();
    frame.features_ = 0;
    if (is_hdr && effects_) tone_mapper_.draw(frame, *effects_, resolved, storage.bloom, targets.output());
    frame.finished_ = &targets;
    run_passes([&](RenderPass& pass) { pass.post_process(frame); }, [&] { bind_scene(targets.output()); },
               {.tests_depth = false});
    return {};
}

RenderView SceneRenderer::choose_view(const CameraShot& shot, ivec2 size) {
    Quality quality = world_->singleton<Quality>();
    quality.tier = shot.tier;
    quality.shadow_size = std::min(quality.shadow_size, gl::max_texture_side());
    RenderView view(shot.camera, environment_, quality, size);
    lights_.choose(all_lights_, view, view.shadow_size > 0 ? TierFeatures::of(shot.tier).shadowed_lights : 0);
    for (const ShownLight& light : lights_.shadowed()) view.include_casters(light.bounds());
    stats_->lights += lights_.count();
    return view;
}

void SceneRenderer::update_draw_list(const RenderView& view) {
    const BatchingTimer timer(*world_, *stats_);
    draw_list_.update(*world_, view, lag_, immediate_);
    assets_.forget_live_poses();
    stats_->uploaded += draw_list_.uploaded_bytes();
    for (const std::string& problem : draw_list_.problems()) report(*stats_, problem);
}

void SceneRenderer::fill_uniforms(const RenderFrame& frame) {
    const Camera& camera = frame.camera;
    const RenderView& view = frame.view;
    const Environment& sky = environment_;
    const ivec2 size(frame.viewport.z, frame.viewport.w);
    const Time& time = world_->singleton<Time>();
    const double seconds = std::max(time.elapsed() - double{lag_ * time.dt}, 0.0);
    const mat3 axes = camera.axes();
    const vec2 half = vec2(size) / static_cast<float>(size.y) * math::tan(camera.field_of_view / 2);

    FrameUniforms& out = uniforms_.values;
    out.world_to_clip = view.world_to_clip;
    out.eye_and_time = {view.eye, std::fmod(seconds, shader_time_period)};
    out.towards_sun_and_texel = {view.towards_sun, view.cascades.empty() ? 0 : view.cascades[0].texel};
    out.right_and_half_width = {axes[0], half.x};
    out.up_and_half_height = {axes[1], half.y};
    out.back_and_orthographic = {axes[2], camera.orthographic ? 1 : 0};
    out.sun_and_size = {sky.sun_color, sky.sun_size};
    out.ambient_and_fog_start = {sky.ambient, std::max(camera.distance + sky.fog_start, 0.0F)};
    out.above_and_fog_rate = {sky.above, sky.fog_depth > 0 ? 1 / sky.fog_depth : 0};
    out.horizon_and_exposure = {sky.horizon, effects_ ? effects_->exposure : 1};
    out.below_and_tone_mapping = {sky.below, static_cast<int>(effects_ ? effects_->tone_mapping : ToneMapping::none)};
    out.sun_light_and_flattening = {srgb_to_linear(sky.sun_color), 0};
    out.depths_and_shadow_texels = {camera.depths(),
                                    1.0F / vec2(std::max(view.shadow_size, 1), light_shadow_size(view))};
    out.cascades = {};
    for (std::size_t index = 0; index < view.cascades.size(); ++index) {
        const ShadowView& widest = view.cascades[0];
        const float scale = widest.texel / view.cascades[index].texel;
        out.away_to_sun = widest.away_to_clip;
        out.cascades.at(index) = {vec2(view.cascades[index].away_to_clip[3] - widest.away_to_clip[3] * scale), scale,
                                  0};
    }

    const auto keep = [&](ShaderFeatures::Feature feature, bool on) {
        lasting_features_.set(feature, on || lasting_features_.has(feature));
    };
    keep(ShaderFeatures::lights, lights_.count() > 0 || all_lights_.directional().size() > 1);
    keep(ShaderFeatures::spot_lights, lights_.has_spots());
    keep(ShaderFeatures::light_shadows, !lights_.shadowed().empty());
    if (lasting_features_.has(ShaderFeatures::lights)) {
        const BatchingTimer timer(*world_, *stats_);
        lights_.upload(camera, size, out);
    }
    uniforms_.upload();
}

ShaderFeatures SceneRenderer::choose_features(const RenderFrame& frame, bool is_hdr) {
    const auto has_casters = [](const DrawItem& item) { return !item.shadow_casters[0].empty(); };
    const auto casts = [&](const std::unique_ptr<RenderPass>& pass) { return pass->casts_shadows(frame); };
    const bool is_shadowed = !frame.view.cascades.empty() && (std::ranges::any_of(draw_list_.items(), has_casters) ||
                                                              std::ranges::any_of(passes_, casts));
    ShaderFeatures features = lasting_features_;
    if (frame.tier.shadowed_lights == 0) features.set(ShaderFeatures::light_shadows, false);
    return features.set(ShaderFeatures::sun_shadows, is_shadowed)
        .set(ShaderFeatures::cascades, is_shadowed && frame.view.cascades.size() > 1)
        .set(ShaderFeatures::linear_sky, world_->has_singleton<SkyLight>() || !all_lights_.directional().empty())
        .set(ShaderFeatures::sky_image, sky_.has_image())
        .set(ShaderFeatures::fogged, environment_.fog_depth > 0)
        .set(ShaderFeatures::tone_mapped,
             !is_hdr && effects_ && (effects_->exposure != 1 || effects_->tone_mapping != ToneMapping::none));
}

void SceneRenderer::draw_shadows(const RenderFrame& frame, ShaderFeatures features) {
    const RenderView& view = frame.view;
    for (const DrawItem& item : draw_list_.items()) {
        for (const InstancedDraw& draw : item.shadow_casters[0]) stats_->casting += draw.instances.count;
    }
    if (features.has(ShaderFeatures::sun_shadows)) {
        sun_shadows_.reserve(view.shadow_size, static_cast<int>(view.cascades.size()));
        for (int layer = 0; const ShadowView& cascade : view.cascades) {
            begin_shadow_map(frame, sun_shadows_, layer, cascade);
            for (const DrawItem& item : draw_list_.items())
                meshes_.draw_casters(frame, item, *item.buffers.indices, item.shadow_casters.at(layer));
            ++layer;
        }
        if (has_depth_clamp_) glDisable(GL_DEPTH_CLAMP);
    }
    if (lights_.shadowed().empty()) return;
    light_shadows_.reserve(light_shadow_size(view), 6 * frame.tier.shadowed_lights);
    for (int index = 0; const ShownLight& light : lights_.shadowed()) draw_light_shadows(frame, light, 6 * index++);
}

void SceneRenderer::draw_light_shadows(const RenderFrame& frame, const ShownLight& light, int first_layer) {
    for (int face = 0; face < 6; ++face) {
        // All of a face lies within this angle of its axis, so a spot that points further away does not light it.
        constexpr float reach_of_face = 0.96F;
        const float along = light.direction[face / 2] * (face % 2 == 0 ? 1.0F : -1.0F);
        if (light.cos_outer >= -1 && math::acos(along) > math::acos(light.cos_outer) + reach_of_face) continue;
        const ShadowView shadow =
            ShadowView::cube_face(light.position, light.range, face, light_shadow_size(frame.view), frame.view.eye);
        begin_shadow_map(frame, light_shadows_, first_layer + face, shadow);
        const ShadowCasters casters = [&] {
            const BatchingTimer timer(*world_, *stats_);
            return draw_list_.cull_casters(shadow, light.bounds());
        }();
        for (const auto& [item, draws] : casters.items) meshes_.draw_casters(frame, *item, *casters.indices, draws);
    }
}

void SceneRenderer::begin_shadow_map(const RenderFrame& frame, const ShadowMaps& maps, int layer,
                                     const ShadowView& shadow) {
    uniforms_.values.away_to_shadow = shadow.away_to_clip;
    const bool is_sun = shadow.texel > 0;
    uniforms_.values.sun_light_and_flattening.w = is_sun && !has_depth_clamp_ ? 1 : 0;
    uniforms_.upload();
    const auto bind = [&] {
        maps.bind_layer(layer);
        uniforms_.bind();
        if (is_sun && has_depth_clamp_) glEnable(GL_DEPTH_CLAMP);
    };
    bind();
    gl::PassState().apply();
    glClear(GL_DEPTH_BUFFER_BIT);
    run_passes([&](RenderPass& pass) { pass.casts_shadows(frame) ? pass.draw_shadows(frame, shadow) : void(); }, bind,
               {.culls_back_faces = true, .casts_shadows = true});
}

void SceneRenderer::draw_scene(const RenderFrame& frame, CameraTargets& targets, ShaderFeatures features) {
    using enum MeshRenderer::Pass;
    const std::span<const DrawItem> items = draw_list_.items();
    const auto bind = [&] { bind_scene(targets.scene()); };
    bind();
    gl::PassState().apply();
    glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);
    run_passes([&](RenderPass& pass) { pass.draw_opaque(frame); }, bind, {.culls_back_faces = true});
    for (const DrawItem& item : items) meshes_.draw(frame, item, opaque, features);
    for (const DrawItem& item : items) meshes_.draw(frame, item, opaque_texels, features);
    draw_sky_and_lines(frame);

    run_passes([&](RenderPass& pass) { pass.draw_translucent(frame); }, bind, {.writes_depth = false, .blends = true});
    by_depth_.clear();
    for (const DrawItem& item : items) by_depth_.emplace_back(-item.mean_depth, by_depth_.size());
    std::ranges::sort(by_depth_);
    for (const auto& [depth, index] : by_depth_) meshes_.draw(frame, items[index], translucent, features);
    for (const DrawItem& item : items) meshes_.draw(frame, item, additive, features);

    const auto& particles = world_->singleton<Particles>();
    const GLuint depths =
        frame.tier.has_effects && ParticleRenderer::wants_depths(particles) ? targets.copy_depths() : 0;
    gl::bind(gl::Unit::depths, GL_TEXTURE_2D, depths);
    particles_.draw(frame, particles, features.set(ShaderFeatures::soft, depths != 0), assets_);
}

void SceneRenderer::draw_sky_and_lines(const RenderFrame& frame) {
    RenderFrame unlit = frame;
    unlit.features_ = ShaderFeatures(frame.features_).unlit().key();
    // The sky comes after all that is opaque, so that the depth test skips its hidden pixels.
    if ((sky_.shows_image() ? skybox_program_ : sky_program_).use(unlit)) {
        gl::bind(gl::Unit::texture, GL_TEXTURE_2D, sky_.panorama());
        gl::PassState().apply();
        glBindVertexArray(no_vertices_);
        glDrawArrays(GL_TRIANGLES, 0, 3);
    }
    if (canvas_->lines.empty() || !line_program_.use(unlit)) return;
    gl::PassState{.blends = true}.apply();
    lines_.fill(std::span(canvas_->lines));
    glDrawArrays(GL_LINES, 0, static_cast<GLsizei>(canvas_->lines.size()));
}

void SceneRenderer::run_passes(Stage stage, FunctionRef<void()> bind, gl::PassState state) const {
    if (passes_.empty()) return;
    const auto reset = [&] {
        bind();
        gl::restore_defaults();
        state.apply();
    };
    reset();
    // By index, since a pass may add another.
    for (std::size_t index = 0; index < passes_.size(); ++index) {  // NOLINT(modernize-loop-convert)
        const ScopeGuard even_after_an_exception(reset);
        stage(*passes_[index]);
    }
}

void SceneRenderer::bind_scene(const RenderTarget& target) const {
    target.bind();
    uniforms_.bind();
    sun_shadows_.bind_as_texture();
    light_shadows_.bind_as_texture();
    lights_.bind();
    sky_.bind();
}

}  // namespace shoal::detail
