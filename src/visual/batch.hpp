#pragma once

#include <deque>

#include "visual/matrix_store.hpp"
#include "visual/slot_list.hpp"

namespace shoal::detail {

/// What a Look makes of a material's alpha. `automatic` then means opaque.
Blend blend_of(const Look& look, const Material& material);
inline bool is_solid(Blend blend) { return blend != Blend::mix && blend != Blend::add; }

/// All instances of one Look. Each instance has a *slot*, its index in buffers that stay on the GPU, and a draw call
/// reads a list of slots. So a moving camera changes only that list.
class Batch {
public:
    /// The assets that the names in a batch's Look stand for.
    struct Resources {
        std::shared_ptr<const Geometry> geometry;
        std::shared_ptr<const Texture> texture;
        std::shared_ptr<const Shader> shader;
    };

    Batch(Look look, Card& card);

    // A frame calls these in this order. `cull` and `fill_list` may run on several jobs at once.

    /// Allocates slots for a chunk of `capacity` rows. The page lasts as long as the batch.
    Page& add_page(std::size_t capacity);
    /// Includes a page in this frame, with its present rows. A page that is not submitted is not drawn.
    void offer(Page& page, const PageRows& rows, std::uint64_t frame);
    /// Grows the buffers, and appends to `jobs` the pages that need work in this frame.
    void begin(const Shot& shot, Resources resources, std::vector<PageRun>& runs);
    /// Culls a job's pages, chooses their LODs, and updates their instance attributes.
    void cull(const Shot& shot, PageRun& run);
    /// Lays out the list of visible slots, once all of the batch's jobs are culled.
    void plan(const Shot& shot, std::span<PageRun> runs);
    /// Writes a job's share of the list of visible slots.
    void list(Shot& shot, PageRun& run);
    /// Uploads what has changed, and returns how many bytes this frame has uploaded.
    std::size_t finish(const Shot& shot);

    // The result of the last frame.

    const Look& look() const { return look_; }
    const Resources& resources() const { return resources_; }
    bool is_empty() const { return live_.empty(); }
    /// Whether the GPU device has room for all of the batch's slots. A batch that does not fit is not drawn.
    bool fits() const { return slots_ <= card_.max_slots(); }
    /// Whether a new batch of the same instances would do better, since pages are never given back: it has been mostly
    /// empty for over `patience` frames, or only its unused pages keep it from fitting.
    bool is_worn(std::uint64_t patience) const { return frames_wasting_ > patience || (!fits() && could_fit_); }

    const SlotList& slots() const { return list_; }
    /// The finest LOD that the shadow map uses. It could not show the detail of a finer one.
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
    /// The pages that have been submitted for the coming frame, those of this frame, and those of the frame before.
    std::vector<Page*> offered_;
    std::vector<Page*> live_;
    std::vector<Page*> earlier_;
    /// How many slots the pages have, and how many the buffers have memory for.
    std::size_t slots_ = 0;
    std::size_t room_ = 0;
    /// For how many frames in a row most of the slots have been unused.
    std::uint64_t frames_wasting_ = 0;
    /// Whether the live pages alone would fit the GPU device.
    bool could_fit_ = true;

    MatrixStore matrices_;
    Mirror<std::uint32_t> tints_{UINT32_MAX, &Page::Unsent::tints};
    Mirror<vec4> values_{vec4(0), &Page::Unsent::values};
    Mirror<Pose> poses_{{Pose::rest, Pose::rest, 0, 0}, &Page::Unsent::poses};
    SlotList list_;

    // Whether any matrix has changed in this frame, and whether the list of visible slots must be rebuilt.
    bool moved_ = false;
    bool relists_ = false;
};

}  // namespace shoal::detail
