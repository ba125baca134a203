#pragma once

#include <shoal/visual/draw_list.hpp>

#include <deque>

#include "visual/batching/live_poses.hpp"
#include "visual/batching/matrix_buffers.hpp"
#include "visual/batching/visible_list.hpp"
#include "visual/lod/lod_generation.hpp"

namespace shoal::detail {

/// All instances of one Look. Each instance has a *slot*, its index in buffers that stay on the GPU, and a draw call
/// reads a list of slots. So a moving camera changes only that list.
class Batch {
public:
    /// The assets that the names in a batch's Look stand for.
    struct Resources {
        std::shared_ptr<const LodGeometry> geometry;
        std::shared_ptr<const Texture> texture;
        std::shared_ptr<const Shader> shader;
    };

    /// With `wants_poses`, the instances have live poses if their model has a skin.
    Batch(Look look, GpuDevice& device, bool wants_poses);

    // Each frame calls the functions from `add_page` to `finish` in the order below. `cull` and `fill_list` may run on
    // several jobs at once.

    /// Allocates slots for a chunk of `capacity` rows. The page lasts as long as the batch.
    InstancePage& add_page(std::size_t capacity);
    /// Includes a page in this frame, with its present rows. A page that is not submitted is not drawn.
    void submit(InstancePage& page, const PageRows& rows, std::uint64_t frame);
    /// Grows the buffers, and appends to `jobs` the pages that need work in this frame.
    void begin(const BatchingContext& context, Resources resources, std::vector<PageJob>& jobs);
    /// Culls a job's pages, chooses their LODs, and updates their instance attributes.
    void cull(const BatchingContext& context, PageJob& job);
    /// Lays out the list of visible slots, once all of the batch's jobs are culled.
    void plan(const BatchingContext& context, std::span<PageJob> jobs);
    /// Writes a job's share of the list of visible slots, and of the live poses.
    void fill_list(BatchingContext& context, PageJob& job);
    /// Uploads what has changed, and returns how many bytes this frame has uploaded.
    std::size_t finish(const BatchingContext& context);

    // The accessors below give DrawList the results of the batch's last update.

    const Look& look() const { return look_; }
    const Resources& resources() const { return resources_; }
    bool is_empty() const { return live_.empty(); }
    /// Whether the GPU device has room for all of the batch's slots. A batch that does not fit is not drawn.
    bool fits() const { return slots_ <= device_.max_instances(); }
    /// Whether the batch should be rebuilt, since it never frees pages: most of its slots have been unused for over
    /// `patience` frames, or only its unused pages keep it from fitting the GPU device.
    bool is_fragmented(std::uint64_t patience) const { return frames_wasting_ > patience || (!fits() && could_fit_); }

    const VisibleList& slots() const { return list_; }
    PageSpan pages() const { return live_; }
    const CullingShape& shape() const { return shape_; }
    /// The finest LOD for a shadow map with texels of this side, which could not show the detail of a finer one.
    int shadow_lod(float texel) const;
    const MatrixBuffers& matrices() const { return matrices_; }
    const GpuBuffer* tints() const { return tints_.buffer(); }
    const GpuBuffer* values() const { return values_.buffer(); }
    const GpuBuffer* animation() const { return animation_.buffer(); }
    std::span<const vec4> live_poses() const { return has_poses_ ? poses_.texels() : std::span<const vec4>(); }

private:
    bool set_resources(Resources resources);
    void grow_buffers();
    bool cull_page(const BatchingContext& context, InstancePage& page);
    void update_attributes(InstancePage& page);
    void plan_poses(std::uint64_t glide);
    void sample_poses(const BatchingContext& context, InstancePage& page);

    Look look_;
    GpuDevice& device_;
    bool wants_poses_;
    bool has_poses_ = false;
    Resources resources_;
    CullingShape shape_;
    bool is_translucent_ = false;
    /// The radius of the largest instance.
    float max_radius_ = 0;

    std::deque<InstancePage> pages_;
    /// The pages submitted so far for the coming frame.
    std::vector<InstancePage*> submitted_;
    std::size_t submitted_slots_ = 0;
    /// The pages submitted for the current frame.
    std::vector<InstancePage*> live_;
    /// The pages that were live in the previous frame.
    std::vector<InstancePage*> previous_;
    /// How many slots the batch's pages have in all.
    std::size_t slots_ = 0;
    /// How many slots the batch's buffers have memory for.
    std::size_t capacity_ = 0;
    /// For how many frames in a row most of the slots have been unused.
    std::uint64_t frames_wasting_ = 0;
    /// Whether the live pages alone would fit the GPU device.
    bool could_fit_ = true;

    MatrixBuffers matrices_;
    InstanceAttribute<std::uint32_t> tints_{UINT32_MAX, &InstancePage::Dirty::tints};
    InstanceAttribute<vec4> values_{vec4(0), &InstancePage::Dirty::values};
    InstanceAttribute<AnimationSample> animation_{{AnimationSample::rest, AnimationSample::rest, 0, 0},
                                                  &InstancePage::Dirty::animation};
    VisibleList list_;
    LivePoses poses_;

    /// Whether any instance's matrix has changed in this frame.
    bool moved_ = false;
    /// Whether the list of visible slots must be rebuilt in this frame.
    bool rebuilds_list_ = false;
};

}  // namespace shoal::detail
