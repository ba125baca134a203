#pragma once

#include <shoal/ecs/untyped.hpp>
#include <shoal/visual/draw_list.hpp>

#include <unordered_map>

#include "visual/batching/batch.hpp"
#include "visual/smoothing/transform_history.hpp"

namespace shoal::detail {

/// Keeps the GPU's instance buffers for one world and its local objects up to date: finds what has changed, culls, and
/// lists what to draw. DrawList is its public face.
class Batcher {
public:
    explicit Batcher(GpuDevice& device) : device_(device) {}

    /// Brings every batch up to date for one frame. The world must have the VisualPlugin. `lag` is how far the rendered
    /// frame is behind the last tick, in ticks.
    void update(const World& world, const RenderView& view, float lag,
                std::span<const ImmediateInstances> immediate = {});

    /// The batches that have instances, in the order of drawing.
    std::span<const Batch* const> batches() const { return shown_; }
    const BatchingContext& context() const { return context_; }
    /// How many bytes the last update has uploaded.
    std::size_t uploaded_bytes() const { return uploaded_bytes_; }
    /// A sentence for each missing asset or overfull batch of the last update.
    std::span<const std::string> problems() const { return problems_; }

private:
    /// The pages of one archetype, one for each chunk.
    struct PageList {
        std::vector<InstancePage*> pages;
        std::uint64_t used_in = 0;
    };

    /// A batch, and which of its pages belong to which archetype.
    struct Entry {
        Entry(const Look& look, GpuDevice& device, std::shared_ptr<const void> key, bool is_posed = false)
            : batch(look, device, is_posed), shared(std::move(key)), wants_poses(is_posed) {}

        Batch batch;
        /// The world's shared copy of the Look, or null for immediate instances. Holding it lets a Look that comes back
        /// soon find its batch again.
        std::shared_ptr<const void> shared;
        bool wants_poses;
        /// The pages of each archetype, by the archetype's id.
        std::unordered_map<std::uint64_t, PageList> lists;
        /// The last frame in which the batch had instances.
        std::uint64_t used_in = 0;
    };

    /// How the entities of one world are to be gathered.
    struct Source {
        Checkpoint since;
        /// Null for local objects, which are placed anew in each frame, and so neither glide nor lag.
        const TransformHistory* history = nullptr;
        float lag_seconds = 0;
    };

    std::vector<InstancePage*>& pages_of(Entry& entry, const untyped::ArchetypeView& archetype) const;
    void begin_frame(const World& world, const RenderView& view, float lag);
    void gather(const World& world, const Source& source);
    void gather(const untyped::ArchetypeView& archetype, const Source& source);
    void gather(const ImmediateInstances& immediate);
    void smooth(InstancePage& page, const TransformHistory& history) const;
    void release_unused();
    Batch::Resources resolve(const Assets& assets, const Look& look);

    GpuDevice& device_;
    BatchingContext context_;
    std::optional<std::uint64_t> tick_;
    Checkpoint seen_until_ = {};
    Checkpoint locals_seen_until_ = {};
    /// The counts of the TransformHistory in the last frame, and whether its errors have faded since.
    std::uint64_t rollbacks_seen_ = 0;
    std::uint64_t fades_seen_ = 0;
    bool have_errors_faded_ = false;

    /// The batches in the order of their creation, which is the order of drawing.
    std::vector<std::unique_ptr<Entry>> entries_;
    /// The batches without live poses and those with them, by their shared Looks.
    std::array<std::unordered_map<const void*, Entry*>, 2> by_shared_;
    std::unordered_map<const ModelAsset*, std::shared_ptr<const LodGeometry>> geometries_;
    /// The cube that is drawn in place of a missing model.
    std::shared_ptr<const ModelAsset> placeholder_ = *AssetsAccess::model(Assets(), "cube");

    std::vector<PageJob> jobs_;
    std::vector<const Batch*> shown_;
    std::size_t uploaded_bytes_ = 0;
    std::vector<std::string> problems_;
};

}  // namespace shoal::detail
