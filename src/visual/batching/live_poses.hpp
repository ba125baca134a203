#pragma once

#include <shoal/visual/skin_textures.hpp>

#include <unordered_map>

#include "visual/batching/batching_context.hpp"

namespace shoal::detail {

/// The poses of a batch's instances that have live ones, for one frame. A pose is shown between those of the last two
/// ticks, as a matrix is, so that what is attached to a bone stays on it.
class LivePoses {
public:
    /// Starts a frame with the rest pose alone.
    void begin(const SkinTextures& skin);
    /// Makes room for the pose of an entity, and returns its number among the poses after the rest pose.
    std::uint32_t add(Entity entity);
    /// Forgets the entities that were not added in this frame, and makes room for the texels.
    void finish_adding(std::uint64_t glide);
    /// Samples a pose and writes its texels. Threads may do so for different poses at once.
    void sample(std::uint32_t number, const BatchingContext& context, const Model& model, const SkinTextures& skin,
                bool interpolates);

    void forget_all() { histories_.clear(); }

    std::span<const vec4> texels() const { return texels_; }

private:
    struct History {
        Entity entity;
        /// The last glides in which the entity was added and sampled.
        std::uint64_t added_in = 0;
        std::uint64_t sampled_in = 0;
        /// The texels of the last tick, and of `ticks_between` ticks earlier. With 0 there are no earlier ones.
        std::vector<vec4> current = {};
        std::vector<vec4> previous = {};
        int ticks_between = 0;
    };

    /// By the entity's index.
    std::unordered_map<std::uint32_t, History> histories_;
    std::vector<History*> added_;
    std::size_t texels_per_pose_ = 0;
    std::vector<vec4> texels_;
};

}  // namespace shoal::detail
