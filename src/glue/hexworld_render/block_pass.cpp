// Draws the HexWorld of any program that links both shoal::hexworld and shoal::render.

#include <shoal/core/detail/glue.hpp>
#include <shoal/ecs/world.hpp>
#include <shoal/render/pass.hpp>
#include <shoal/render/window.hpp>

#include "glue/hexworld_render/block_renderer.hpp"

namespace shoal::detail {
namespace {

/// The render pass of the block world. It holds OpenGL objects only while the world has a HexWorld.
class BlockPass final : public RenderPass {
public:
    void prepare(const RenderFrame& frame) override {
        const auto* const blocks = frame.world.try_singleton<HexWorld>();
        if (renderer_ && !(blocks && renderer_->is_for(*blocks))) renderer_.reset();
        if (!blocks) return;
        if (!renderer_) renderer_ = std::make_unique<BlockRenderer>(*blocks);
        renderer_->update(*blocks, frame);
    }

    bool casts_shadows(const RenderFrame& frame) const override { return is_shown() && frame.tier.has_effects; }

    void draw_shadows(const RenderFrame& frame, const ShadowView& shadow) override {
        renderer_->draw_shadows(frame, shadow);
    }

    void draw_opaque(const RenderFrame& frame) override {
        if (is_shown()) renderer_->draw_opaque(frame);
    }

    void draw_translucent(const RenderFrame& frame) override {
        if (is_shown()) renderer_->draw_translucent(frame);
    }

private:
    bool is_shown() const { return renderer_ && renderer_->shows_anything(); }

    std::unique_ptr<BlockRenderer> renderer_;
};

void add_block_pass(Window& window) { window.add_pass<BlockPass>(); }

}  // namespace
}  // namespace shoal::detail

SHOAL_DETAIL_GLUE(hexworld_render, shoal::detail::add_block_pass);
