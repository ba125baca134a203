#include "render/renderer.hpp"

#include <shoal/core/detail/platform.hpp>
#include <shoal/ecs/world.hpp>

#include <algorithm>

namespace shoal::detail {
namespace {

constexpr std::string_view hud_glsl =
#include "shaders/hud.glsl.inc"
    ;

/// A browser would have to wait for the graphics card to answer, and prints its errors anyway.
GLenum take_gl_error() { return platform::is_web ? GL_NO_ERROR : glGetError(); }

std::string describe_gl_error(GLenum error) {
    switch (error) {
        case GL_OUT_OF_MEMORY: return "the graphics card is out of memory";
        case GL_INVALID_ENUM: return "OpenGL reports the error GL_INVALID_ENUM";
        case GL_INVALID_VALUE: return "OpenGL reports the error GL_INVALID_VALUE";
        case GL_INVALID_OPERATION: return "OpenGL reports the error GL_INVALID_OPERATION";
        default: return concat({"OpenGL reports the error ", error});
    }
}

CameraShot shot_of(const Viewports& viewports, std::size_t other, QualityTier tier) {
    const Viewport& viewport = viewports.others[other];
    const bool is_capped = viewport.max_tier != QualityTier::automatic;
    return {viewport.camera, static_cast<int>(other) + 1, is_capped ? std::min(tier, viewport.max_tier) : tier,
            !viewport.texture.empty()};
}

}  // namespace

Result<std::unique_ptr<Renderer>> Renderer::make(std::shared_ptr<TextShaper> shaper) {
    gl::restore_defaults();
    Result<gl::Program> hud = gl::Program::compile({hud_glsl});
    if (!hud) return Error{"the graphics driver refused a shader: " + hud.error().message};
    return std::unique_ptr<Renderer>(new Renderer(*std::move(hud), std::move(shaper)));
}

void Renderer::add_pass(std::unique_ptr<RenderPass> pass) {
    scene_.add_pass(std::move(pass));
    gl::restore_defaults();
    if (const GLenum error = take_gl_error(); error != GL_NO_ERROR) pending_error_ = error;
}

bool Renderer::draw(const World& world, const CanvasContents& canvas, QualityTier tier, ivec2 size, ivec2 uncovered,
                    RenderStats& stats) {
    stats = {.tier = tier};
    const Viewports alone;
    const Viewports& given = world.singleton<Viewports>();
    const Status valid = given.shoal_validate();
    if (!valid) report(stats, "the Viewports are left out: " + valid.error().message);
    const Viewports& viewports = valid ? given : alone;
    cameras_.resize(1 + viewports.others.size());

    scene_.begin_frame(world, canvas, stats);
    draw_into_textures(world, viewports, tier, stats);
    const Status drawn = draw_in_window({world.singleton<Camera>(), 0, tier}, viewports.main, size, uncovered);
    if (!drawn) report(stats, drawn.error().message);
    for (std::size_t other = 0; drawn && other < viewports.others.size(); ++other) {
        if (!viewports.others[other].texture.empty()) continue;
        const Status also =
            draw_in_window(shot_of(viewports, other, tier), viewports.others[other].area, size, uncovered);
        if (!also) report(stats, also.error().message);
    }
    scene_.end_frame();
    for (const GLenum error : {std::exchange(pending_error_, GL_NO_ERROR), take_gl_error()}) {
        if (error != GL_NO_ERROR) report(stats, describe_gl_error(error));
    }
    if (!drawn) return false;

    picture_.bind();
    glViewport(0, size.y - uncovered.y, uncovered.x, uncovered.y);
    hud_.draw(canvas, world.singleton<Assets>(), scene_.assets(), stats.problems, uncovered);
    return true;
}

void Renderer::draw_into_textures(const World& world, const Viewports& viewports, QualityTier tier,
                                  RenderStats& stats) {
    // A camera sees the textures of those before it as of this frame, and the others as of the last.
    std::vector<std::pair<std::size_t, std::shared_ptr<const Texture>>> targets;
    for (std::size_t other = 0; other < viewports.others.size(); ++other) {
        const std::string& name = viewports.others[other].texture;
        if (name.empty()) continue;
        const auto texture = world.singleton<Assets>().texture(name);
        if (!texture) {
            report(stats, texture.error().message);
            continue;
        }
        targets.emplace_back(other, *texture);
        if (const GLuint last = cameras_[other + 1].targets.published()) scene_.assets().replace(**texture, last);
    }
    for (const auto& [other, texture] : targets) {
        CameraStorage& storage = cameras_[other + 1];
        Status drawn =
            scene_.draw(shot_of(viewports, other, tier), {texture->width, texture->height}, storage, nullptr);
        if (drawn) drawn = storage.targets.publish();
        drawn ? scene_.assets().replace(*texture, storage.targets.published()) : report(stats, drawn.error().message);
    }
}

Status Renderer::draw_in_window(const CameraShot& shot, vec4 area, ivec2 size, ivec2 uncovered) {
    // Corners are rounded and not sizes, so that neighbours meet.
    const ivec2 top_left = glm::round(vec2(area.x, area.y) * vec2(uncovered));
    const ivec2 bottom_right = glm::round(vec2(area.x + area.z, area.y + area.w) * vec2(uncovered));
    const ivec2 sides = bottom_right - top_left;
    CameraStorage& storage = cameras_[shot.index];
    if (shot.index == 0 && sides == size) return scene_.draw(shot, size, storage, &picture_);
    if (shot.index == 0) {
        if (Status made = picture_.resize({size}); !made) return made;
        picture_.bind();
        gl::PassState().apply();
        glClear(GL_COLOR_BUFFER_BIT);
    }
    if (sides.x < 1 || sides.y < 1) return {};
    if (Status drawn = scene_.draw(shot, sides, storage, nullptr); !drawn) return drawn;
    const ivec2 corner(top_left.x, size.y - bottom_right.y);
    storage.targets.output().copy_to(picture_.framebuffer(), corner, corner + sides);
    return {};
}

}  // namespace shoal::detail
