#pragma once

#include <shoal/animation.hpp>

#include <algorithm>

namespace plain {

using namespace shoal;

/// Blends poses one bone at a time, from frames that are arrays of transforms. It knows clips and bones by index.
class Poser {
public:
    struct Part {
        std::size_t clip;
        float weight;
    };

    struct Layer {
        std::vector<Part> parts;
        float phase = 0;
        /// One for each bone, or none for a layer that covers all.
        std::vector<float> weights = {};
        bool additive = false;
    };

    explicit Poser(const Model& model) : model_(model), count_(model.skeleton.bones.size()) {
        const PoseLayout layout(model.skeleton);
        for (const Clip& clip : model.clips) {
            std::vector<BoneTransform>& frames = frames_.emplace_back();
            for (std::size_t i = 0; i < clip.times.size() * count_; ++i)
                frames.push_back(layout.get(&clip.rows[i / count_ * layout.size], i % count_));
        }
    }

    void pose(std::span<const Layer> layers, std::vector<mat4x3>& matrices) {
        pose_.clear();
        if (layers.empty() || !layers[0].weights.empty()) {
            for (const Skeleton::Bone& bone : model_.skeleton.bones) pose_.push_back(bone.rest);
        }
        for (const Layer& layer : layers) {
            blend(layer.parts, layer.phase, layer.weights.empty() ? pose_ : own_);
            if (layer.additive) blend(layer.parts, 0, first_);
            for (std::size_t i = 0; i < layer.weights.size(); ++i)
                pose_[i] = layer.additive ? added(pose_[i], own_[i], first_[i], layer.weights[i])
                                          : mixed(pose_[i], own_[i], layer.weights[i]);
        }
        matrices.resize(count_);
        for (std::size_t i = 0; i < count_; ++i) {
            const Skeleton::Bone& bone = model_.skeleton.bones[i];
            mat4x3 local = LocalToWorld::from(pose_[i].translation, pose_[i].rotation, pose_[i].scale).value;
            if (bone.offset) local = math::compose(*bone.offset, local);
            matrices[i] = bone.parent == Skeleton::no_bone ? local : math::compose(matrices[bone.parent], local);
        }
    }

private:
    static quat nearer(quat turn, quat to) { return glm::dot(turn, to) < 0 ? -turn : turn; }

    static BoneTransform mixed(const BoneTransform& a, const BoneTransform& b, float share) {
        return {glm::mix(a.translation, b.translation, share),
                glm::normalize(a.rotation * (1 - share) + nearer(b.rotation, a.rotation) * share),
                glm::mix(a.scale, b.scale, share)};
    }

    static BoneTransform added(const BoneTransform& base, const BoneTransform& own, const BoneTransform& first,
                               float share) {
        const quat change = mixed({}, {.rotation = glm::conjugate(first.rotation) * own.rotation}, share).rotation;
        return {base.translation + share * (own.translation - first.translation), base.rotation * change,
                base.scale + share * (own.scale - first.scale)};
    }

    void blend(std::span<const Part> parts, float phase, std::vector<BoneTransform>& out) const {
        out.assign(count_, {vec3(0), quat(0, 0, 0, 0), vec3(0)});
        for (const auto [index, weight] : parts) {
            const Clip& clip = model_.clips[index];
            const auto [frame, next, share] = clip.locate(glm::mix(clip.start, clip.duration(), phase));
            for (std::size_t i = 0; i < count_; ++i) {
                const BoneTransform& a = frames_[index][frame * count_ + i];
                const BoneTransform& b = frames_[index][next * count_ + i];
                out[i].translation += weight * glm::mix(a.translation, b.translation, share);
                out[i].rotation += weight * nearer(a.rotation * (1 - share) + b.rotation * share, out[i].rotation);
                out[i].scale += weight * glm::mix(a.scale, b.scale, share);
            }
        }
        for (BoneTransform& bone : out) bone.rotation = glm::normalize(bone.rotation);
    }

    const Model& model_;
    std::size_t count_;
    std::vector<std::vector<BoneTransform>> frames_;
    std::vector<BoneTransform> pose_;
    std::vector<BoneTransform> own_;
    std::vector<BoneTransform> first_;
};

/// The largest difference between two lists of matrices.
inline float largest_gap(std::span<const mat4x3> a, std::span<const mat4x3> b) {
    float most = a.size() == b.size() ? 0 : INFINITY;
    for (std::size_t i = 0; i < std::min(a.size(), b.size()) * 4; ++i) {
        const float gap = glm::distance(a[i / 4][static_cast<int>(i % 4)], b[i / 4][static_cast<int>(i % 4)]);
        most = std::isnan(gap) ? INFINITY : std::max(most, gap);
    }
    return most;
}

}  // namespace plain
