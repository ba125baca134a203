#pragma once

#include <deque>

#include "visual/matrix_store.hpp"
#include "visual/slot_list.hpp"

namespace shoal::detail {

/// What a Look makes of a material's alpha. `automatic` then means opaque.
Blend blend_of(const Look& look, const Material& material);
inline bool is_solid(Blend blend) { return blend != Blend::mix && blend != Blend::add; }

/// All instances of one Look. Each has a *slot* in buffers that stay on the card, and a draw reads a list of slots. So
/// a moving camera changes only the list.
class Batch {
public:
    /// What the names of its Look stand for.
    struct Resources {
        std::shared_ptr<const Geometry> geometry;
        std::shared_ptr<const Texture> texture;
        std::shared_ptr<const Shader> shader;
    };

    Batch(Look look, Card& card);

    // A frame calls these in this order. Those that take a run may work on several at once.

    /// The result lasts as long as the batch.
    Page& add_page(std::size_t capacity);
    void offer(Page& page, const PageRows& rows, std::uint64_t frame);
    /// Adds the work that there is to `runs`.
    void begin(const Shot& shot, Resources resources, std::vector<PageRun>& runs);
    void cull(const Shot& shot, PageRun& run);
    void plan(const Shot& shot, std::span<PageRun> runs);
    void list(Shot& shot, PageRun& run);
    /// Returns how many bytes this frame has sent.
    std::size_t finish(const Shot& shot);

    // What there is to draw.

    const Look& look() const { return look_; }
    const Resources& resources() const { return resources_; }
    bool is_empty() const { return live_.empty(); }
    bool fits() const { return slots_ <= card_.max_slots(); }
    /// Pages are never given back. This is whether a new batch of the same instances would do better.
    bool is_worn(std::uint64_t patience) const { return frames_wasting_ > patience || (!fits() && could_fit_); }

    const SlotList& slots() const { return list_; }
    /// Finer ones than this would not show in the shadow map.
    int shadow_level() const { return shadow_level_; }
    const MatrixStore& matrices() const { return matrices_; }
    const CardBuffer* tints() const { return tints_.buffer(); }
    const CardBuffer* values() const { return values_.buffer(); }
    const CardBuffer* poses() const { return poses_.buffer(); }

private:
    bool take(Resources resources);
    void make_room();
    bool cull_page(const Shot& shot, Page& page);
    void update_mirrors(const Shot& shot, Page& page);
    void choose_shadow_level(const View& view);

    Look look_;
    Card& card_;
    Resources resources_;
    Silhouette silhouette_;
    bool mixes_ = false;
    int shadow_level_ = 0;

    std::deque<Page> pages_;
    /// Those that have been offered for the coming frame, those of this frame, and those of the one before.
    std::vector<Page*> offered_;
    std::vector<Page*> live_;
    std::vector<Page*> earlier_;
    /// Those that pages have, and those that there is memory for.
    std::size_t slots_ = 0;
    std::size_t room_ = 0;
    std::uint64_t frames_wasting_ = 0;
    bool could_fit_ = true;

    MatrixStore matrices_;
    Mirror<std::uint32_t> tints_{UINT32_MAX, &Page::Unsent::tints};
    Mirror<vec4> values_{vec4(0), &Page::Unsent::values};
    Mirror<Pose> poses_{{Pose::rest, Pose::rest, 0, 0}, &Page::Unsent::poses};
    SlotList list_;

    // Of this frame.
    bool moved_ = false;
    bool relists_ = false;
};

}  // namespace shoal::detail
