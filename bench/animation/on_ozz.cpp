// ozz-animation as its samples use it: optimised clips, and a sampling context for each clip of each character.

#include <ozz/animation/offline/animation_builder.h>
#include <ozz/animation/offline/animation_optimizer.h>
#include <ozz/animation/offline/raw_animation.h>
#include <ozz/animation/offline/raw_skeleton.h>
#include <ozz/animation/offline/skeleton_builder.h>
#include <ozz/animation/runtime/animation.h>
#include <ozz/animation/runtime/blending_job.h>
#include <ozz/animation/runtime/local_to_model_job.h>
#include <ozz/animation/runtime/sampling_job.h>
#include <ozz/animation/runtime/skeleton.h>
#include <ozz/base/containers/vector.h>
#include <ozz/base/maths/soa_transform.h>

#include <shoal/core/check.hpp>

#include <memory>

#include "animation/entrant.hpp"

namespace bench {
namespace {

namespace offline = ozz::animation::offline;

ozz::math::Float3 to_ozz(shoal::vec3 v) { return {v.x, v.y, v.z}; }

class OzzCrowd {
public:
    explicit OzzCrowd(const crowd::Rigged& rigged) : joints_(rigged.bones.size()) {
        offline::RawSkeleton raw;
        add_joint(rigged, 0, raw.roots.emplace_back());
        skeleton_ = offline::SkeletonBuilder()(raw);
        for (std::size_t clip = 0; clip < clips_.size(); ++clip) {
            clips_[clip] = build_clip(rigged, rigged.motions[clip]);
            sampled_[clip].resize(skeleton_->num_soa_joints());
        }
        blended_.resize(skeleton_->num_soa_joints());
        for (Character& character : characters_) {
            for (auto& context : character.contexts) context.Resize(skeleton_->num_joints());
            character.matrices.resize(joints_.size());
        }
    }

    void pose(std::span<const Gait> gaits) {
        for (std::size_t i = 0; i < gaits.size(); ++i) {
            ozz::animation::BlendingJob::Layer layers[3];
            for (std::size_t clip = 0; clip < clips_.size(); ++clip) {
                ozz::animation::SamplingJob{gaits[i].phase, clips_[clip].get(), &characters_[i].contexts[clip],
                                            make_span(sampled_[clip])}
                    .Run();
                layers[clip] = {gaits[i].weights[clip], make_span(sampled_[clip])};
            }
            ozz::animation::BlendingJob{
                .layers = layers, .rest_pose = skeleton_->joint_rest_poses(), .output = make_span(blended_)}
                .Run();
            ozz::animation::LocalToModelJob{
                .skeleton = skeleton_.get(), .input = make_span(blended_), .output = make_span(characters_[i].matrices)}
                .Run();
        }
    }

    shoal::vec3 place(std::size_t bone) const {
        shoal::vec3 found;
        ozz::math::Store3PtrU(characters_.back().matrices[joints_[bone]].cols[3], &found.x);
        return found;
    }

private:
    struct Character {
        std::array<ozz::animation::SamplingJob::Context, 3> contexts;
        ozz::vector<ozz::math::Float4x4> matrices;
    };

    static shoal::vec3 offset_of(const crowd::Rigged& rigged, std::size_t bone) {
        return rigged.bones[bone].joint - (bone == 0 ? shoal::vec3(0) : rigged.bones[rigged.bones[bone].parent].joint);
    }

    void add_joint(const crowd::Rigged& rigged, std::size_t bone, offline::RawSkeleton::Joint& joint) {
        joints_[bone] = next_joint_++;
        joint.transform = ozz::math::Transform::identity();
        joint.transform.translation = to_ozz(offset_of(rigged, bone));
        for (std::size_t child = bone + 1; child < rigged.bones.size(); ++child) {
            if (rigged.bones[child].parent == static_cast<int>(bone))
                add_joint(rigged, child, joint.children.emplace_back());
        }
    }

    ozz::unique_ptr<ozz::animation::Animation> build_clip(const crowd::Rigged& rigged,
                                                          const crowd::Rigged::Motion& motion) const {
        offline::RawAnimation raw;
        raw.duration = motion.seconds;
        raw.tracks.resize(joints_.size());
        for (std::size_t key = 0; key < motion.places.size(); ++key) {
            const float time =
                motion.seconds * (static_cast<float>(key) / static_cast<float>(motion.places.size() - 1));
            for (std::size_t bone = 0; bone < joints_.size(); ++bone) {
                const shoal::quat turn = motion.turns[key][bone];
                auto& track = raw.tracks[joints_[bone]];
                track.translations.push_back({time, to_ozz(bone == 0 ? motion.places[key] : offset_of(rigged, bone))});
                track.rotations.push_back({time, {turn.x, turn.y, turn.z, turn.w}});
            }
        }
        offline::RawAnimation optimized;
        SHOAL_REQUIRE(offline::AnimationOptimizer()(raw, *skeleton_, &optimized), "ozz has refused a clip");
        return offline::AnimationBuilder()(optimized);
    }

    /// For each of the rig's bones, its index in ozz's order, which is depth first.
    std::vector<std::size_t> joints_;
    std::size_t next_joint_ = 0;
    ozz::unique_ptr<ozz::animation::Skeleton> skeleton_;
    std::array<ozz::unique_ptr<ozz::animation::Animation>, 3> clips_;
    std::array<ozz::vector<ozz::math::SoaTransform>, 3> sampled_;
    ozz::vector<ozz::math::SoaTransform> blended_;
    std::array<Character, characters> characters_;
};

}  // namespace

Entrant on_ozz(const crowd::Rigged& rigged) {
    const auto all = std::make_shared<OzzCrowd>(rigged);
    return {"ozz-animation", [all](std::span<const Gait> gaits) { all->pose(gaits); },
            [all](std::size_t bone) { return all->place(bone); }};
}

}  // namespace bench
