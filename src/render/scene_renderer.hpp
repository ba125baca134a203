#pragma once

#include <shoal/render/canvas.hpp>
#include <shoal/render/pass.hpp>

#include "render/camera_targets.hpp"
#include "render/effects/particle_renderer.hpp"
#include "render/effects/tone_mapper.hpp"
#include "render/gl/device.hpp"
#include "render/lighting/punctual_lights.hpp"
#include "render/lighting/shadow_maps.hpp"
#include "render/lighting/sky_lighting.hpp"
#include "render/meshes/mesh_renderer.hpp"

namespace shoal::detail {

/// Adds a sentence to the problems of a picture, unless it is there already.
void report(RenderStats& stats, std::string problem);

/// One camera of a frame.
struct CameraShot {
    const Camera& camera;
    /// As `RenderFrame::camera_index`.
    int index;
    QualityTier tier;
    /// Whether the picture is for a surface, which the PostEffects of the camera that sees it will change.
    bool is_texture = false;
};

/// What one camera keeps from frame to frame.
struct CameraStorage {
    CameraTargets targets;
    BloomPyramid bloom;
};

/// The clustered forward renderer: draws one world through each of its cameras. `draw` has the order of a picture.
class SceneRenderer {
public:
    SceneRenderer();

    void add_pass(std::unique_ptr<RenderPass> pass) { passes_.push_back(std::move(pass)); }
    std::vector<std::unique_ptr<RenderPass>> take_passes() { return std::exchange(passes_, {}); }
    GpuAssetCache& assets() { return assets_; }

    /// Does what all cameras share. The arguments must last until `end_frame`.
    void begin_frame(const World& world, const CanvasContents& canvas, RenderStats& stats);
    /// Draws a picture into `window`, or with null into the output of `storage`.
    Status draw(const CameraShot& shot, ivec2 size, CameraStorage& storage, RenderTarget* window);
    void end_frame();

private:
    using Stage = FunctionRef<void(RenderPass& pass)>;

    RenderView choose_view(const CameraShot& shot, ivec2 size);
    /// Culls and batches the entities and the canvas's instances.
    void update_draw_list(const RenderView& view);
    void fill_uniforms(const RenderFrame& frame);
    ShaderFeatures choose_features(const RenderFrame& frame, bool is_hdr);
    void draw_shadows(const RenderFrame& frame, ShaderFeatures features);
    void draw_light_shadows(const RenderFrame& frame, const ShownLight& light, int first_layer);
    /// Binds and clears a shadow map, and has the passes draw into it.
    void begin_shadow_map(const RenderFrame& frame, const ShadowMaps& maps, int layer, const ShadowView& shadow);
    void draw_scene(const RenderFrame& frame, CameraTargets& targets, ShaderFeatures features);
    void draw_sky_and_lines(const RenderFrame& frame);
    /// Runs one stage of every RenderPass, each from the same OpenGL state, and restores that state afterwards.
    void run_passes(Stage stage, FunctionRef<void()> bind, gl::PassState state) const;
    /// Binds a framebuffer, the frame's uniforms and the textures of light.
    void bind_scene(const RenderTarget& target) const;

    // Of the frame under way.
    const World* world_ = nullptr;
    const CanvasContents* canvas_ = nullptr;
    RenderStats* stats_ = nullptr;
    /// The world's, with its brightest DirectionalLight as the sun.
    Environment environment_;
    std::optional<PostEffects> worlds_effects_;
    /// Those of the camera that is being drawn.
    std::optional<PostEffects> effects_;
    float lag_ = 0;

    GlDevice device_;
    DrawList draw_list_{device_};
    GpuAssetCache assets_;
    MeshRenderer meshes_{assets_};
    FrameBlock uniforms_;

    LightList all_lights_;
    PunctualLights lights_;
    SkyLighting sky_;
    ShadowMaps sun_shadows_{gl::Unit::sun_shadows, GL_DEPTH_COMPONENT16};
    ShadowMaps light_shadows_{gl::Unit::light_shadows, GL_DEPTH_COMPONENT24};
    /// The features of lights that any picture has needed. They stay on, or each flash would switch all shaders.
    ShaderFeatures lasting_features_;

    ParticleRenderer particles_;
    ToneMapper tone_mapper_;
    bool has_float_targets_ = gl::has_float_targets();
    bool has_depth_clamp_ = gl::has_depth_clamp();
    SceneProgram sky_program_;
    SceneProgram skybox_program_;
    SceneProgram line_program_;
    gl::VertexArray no_vertices_;
    gl::Vertices lines_{3, 4};
    std::vector<std::unique_ptr<RenderPass>> passes_;

    std::vector<ImmediateInstances> immediate_;
    /// For sorting the draw items back to front: the negated depth of each, and its index.
    std::vector<std::pair<float, std::size_t>> by_depth_;
};

}  // namespace shoal::detail
