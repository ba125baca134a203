#pragma once

#include <deque>

#include "visual/card.hpp"
#include "visual/depth_sort.hpp"
#include "visual/geometry.hpp"
#include "visual/page.hpp"

namespace shoal::detail {

/// What a Look makes of a material's alpha. `automatic` then means opaque.
Blend blend_of(const Look& look, const Material& material);
inline bool is_solid(Blend blend) { return blend != Blend::mix && blend != Blend::add; }

/// What all batches share in one frame.
struct Shot {
    View view;
    SimdTarget simd;
    std::uint64_t frame = 0;
    bool view_changed = true;
    /// Ticks since the last frame, or -1 if time has jumped.
    int ticks = -1;
    /// How far behind the last tick the picture is.
    float lag_ticks = 0;
    float lag_seconds = 0;
    /// By entity index, the slot that it last had in any batch. Only a hint.
    std::vector<std::uint32_t> slot_of;
};

/// All instances of one Look.
///
/// Each has a *slot* in buffers that stay on the card, and a draw reads a list of slots. So a moving camera changes
/// only the lists. There are two buffers of matrices, which change places when anything has moved; the shader glides
/// from the older to the newer, and an instance's *origin* says how far away its slot in the older is.
class Batch {
public:
    /// The origin of an instance that was not there before.
    static constexpr std::int32_t no_origin = INT32_MIN;

    /// Some pages, as one job.
    struct Run {
        Batch* batch;
        std::span<Page* const> pages;
        /// First how many it has in each bin, and then where in the list those go.
        std::array<std::uint32_t, bins::count> cursors = {};
        bool rebinned = false;
    };

    /// What the names of its Look stand for.
    struct Resources {
        std::shared_ptr<const Geometry> geometry;
        std::shared_ptr<const Texture> texture;
        std::shared_ptr<const Shader> shader;
    };

    Batch(Look look, Card& card);

    // A frame calls these in this order. Those that take a Run may work on several at once.

    /// The result lasts as long as the batch.
    Page& add_page(std::size_t capacity);
    void offer(Page& page, const PageRows& rows, std::uint64_t frame);
    /// Adds the work that there is to `runs`.
    void begin(const Shot& shot, Resources resources, std::vector<Run>& runs);
    void cull(const Shot& shot, Run& run);
    void plan(const Shot& shot, std::span<Run> runs);
    void list(Shot& shot, Run& run);
    /// Returns how many bytes this frame has sent.
    std::size_t finish(const Shot& shot);

    // What there is to draw.

    const Look& look() const { return look_; }
    const Resources& resources() const { return resources_; }
    bool is_empty() const { return live_.empty(); }
    bool fits() const { return slots_ <= card_.max_slots(); }
    /// Pages are never given back. This is whether a new batch of the same instances would do better.
    bool is_worn(std::uint64_t patience) const { return frames_wasting_ > patience || (!fits() && could_fit_); }

    /// Stretches of `slot_list`.
    Range seen(bool mirrored, int level) const { return stretch(bins::of(mirrored, level, bins::seen_only)); }
    Range casting(bool mirrored, int level) const { return stretch(bins::of(mirrored, level, bins::both)); }
    bool casts_any() const;
    bool sees_mirrored() const;
    /// Finer ones than this would not show in the shadow map.
    int shadow_level() const { return shadow_level_; }
    /// All that are seen, the furthest first. Empty unless a part mixes.
    Range sorted() const { return sorted_range_; }
    /// Of those.
    float mean_depth() const { return mean_depth_; }

    const CardBuffer& slot_list() const { return *list_buffer_; }
    const CardBuffer& matrices() const { return *matrices_[0]; }
    /// The share of the way from the older matrices to the newer. At 1, neither those nor the origins are to be read.
    float glide() const { return glide_; }
    float longest_glide() const { return look_.max_glide * static_cast<float>(glide_ticks_); }
    const CardBuffer& older_matrices() const { return *matrices_[1]; }
    const CardBuffer* origins() const { return origins_.buffer(); }
    const CardBuffer* tints() const { return tints_.buffer(); }
    const CardBuffer* values() const { return values_.buffer(); }
    const CardBuffer* poses() const { return poses_.buffer(); }

private:
    Range stretch(std::uint8_t bin) const { return {starts_[bin], starts_[bin + 2] - starts_[bin]}; }
    bool take(Resources resources);
    void make_room();
    void turn_matrices();
    bool cull_page(const Shot& shot, Page& page);
    void trace_origins(const Shot& shot, Page& page);
    void remember_entities(Shot& shot, Page& page);
    void update_mirrors(const Shot& shot, Page& page);
    void choose_shadow_level(const View& view);
    std::optional<float> only_depth(const View& view) const;
    void sort_by_depth(const View& view);
    template <class T>
    void send_unsent(Mirror<T>& mirror, bool Page::Unsent::* unsent);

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

    /// The newer first.
    std::unique_ptr<CardBuffer> matrices_[2];
    /// The newer, while it is being rewritten as a whole.
    LocalToWorld* rewritten_ = nullptr;
    /// Ticks between the two, or 0 if there is nothing to glide from.
    int glide_ticks_ = 0;
    float glide_ = 1;

    // By slot.
    std::vector<std::uint8_t> bins_;
    std::vector<Entity> entities_;
    Mirror<std::int32_t> origins_{0};
    Mirror<std::uint32_t> tints_{UINT32_MAX};
    Mirror<vec4> values_{vec4(0)};
    Mirror<Pose> poses_{Pose()};

    std::vector<std::uint32_t> list_;
    std::array<std::uint32_t, bins::count> starts_{};
    std::unique_ptr<CardBuffer> list_buffer_;
    DepthSort by_depth_;
    std::vector<std::uint32_t> sorted_;
    Range sorted_range_;
    float mean_depth_ = 0;

    // Of this frame.
    bool moved_ = false;
    bool reculls_ = false;
    bool relists_ = false;
    std::size_t sent_ = 0;
};

}  // namespace shoal::detail
