#pragma once

#include <shoal/animation/animator.hpp>
#include <shoal/visual/clip_time.hpp>

#include <array>

// What the layers of an Animator mean for a model.
namespace shoal::detail {

/// A weight as it counts: from 0 to 1, and 0 for a NaN.
inline float unit_weight(float weight) { return weight > 0 ? std::min(weight, 1.0F) : 0; }

/// The layers of an animator that count, since a game may have added more than a scene or a save can have.
inline std::size_t layer_count(const Animator& animator) {
    return std::min(animator.layers.size(), Animator::max_layers);
}

/// The clips of a layer that have any share in it.
class LayerClips {
public:
    struct Share {
        const Clip* clip;
        /// Those of a layer add up to 1.
        float weight;
    };

    LayerClips(const AnimationLayer& layer, const Model& model);

    std::span<const Share> shares() const { return {shares_.data(), count_}; }
    bool empty() const { return count_ == 0; }
    /// The clip that sends the layer's events. The layer must not be empty.
    const Clip& heaviest() const;

    /// What the next `seconds` will play, as phases from 0 to 1.
    ClipStep step(const AnimationLayer& layer, float seconds) const;

private:
    void add(const Model& model, const BlendClip& clip, float weight);
    void add_by_parameter(const Model& model, std::span<const BlendClip> clips, float parameter);

    std::array<Share, AnimationLayer::max_clips> shares_;
    std::size_t count_ = 0;
};

inline bool has_mask(const AnimationLayer& layer) { return !layer.mask.empty() || !layer.except.empty(); }

/// Writes each bone's weight in a layer, which is the layer's own or 0. `weights` has one for each bone, and any
/// padding.
void mask_weights(const AnimationLayer& layer, const Skeleton& skeleton, std::span<float> weights);

/// Plays a layer on by a step that `LayerClips::step` has given, and fades it.
void advance_layer(AnimationLayer& layer, const ClipStep& step, float seconds);

/// The first name in an animator that a model lacks, as an error.
Status check_names(const Animator& animator, const Model& model);

}  // namespace shoal::detail
