#include <shoal/animation/attachment.hpp>

#include <shoal/animation/pose.hpp>
#include <shoal/animation/ragdoll.hpp>
#include <shoal/core/detail/per_thread.hpp>
#include <shoal/jobs/job_system.hpp>
#include <shoal/scene/bakers.hpp>

#include "animation/inverse_kinematics.hpp"
#include "animation/layers.hpp"
#include "animation/root_motion.hpp"
#include "animation/systems.hpp"
#include "animation/world_access.hpp"

namespace shoal {
namespace detail {
namespace {

/// Places the attachments of one owner.
class Owner {
public:
    Owner(const Model& model, const PoseInputs& inputs, SimdTarget simd) : model_(model), inputs_(inputs) {
        if (inputs.animator) sample_pose(model, inputs, live_pose(), simd);
    }

    Result<BoneTransform> place(const BoneAttachment& attachment) const {
        const Result<Skeleton::Socket> socket = model_.skeleton.find_socket(attachment.bone);
        if (!socket) return socket.error();
        const mat4x3 own = BoneTransform{attachment.position, attachment.rotation, attachment.scale}.matrix();
        if (inputs_.animator) return BoneTransform::from(math::compose(socket->matrix_in(live_pose()), own));

        // A crowd member needs no whole pose, but only the chain of bones down to this one.
        const auto in_clip = [&](std::uint32_t clip, float seconds) {
            const mat4x3 bone = clip < model_.clips.size() && model_.has_skin()
                                    ? clip_matrix(model_, model_.clips[clip], seconds, socket->bone)
                                    : rest_matrix(model_.skeleton, socket->bone);
            return math::compose(bone, math::compose(socket->offset, own));
        };
        const Playback playback = inputs_.playback ? *inputs_.playback : Playback{.clip = UINT32_MAX};
        const mat4x3 present = in_clip(playback.clip, playback.time);
        const float share = unit_weight(playback.fade.weight);
        if (share == 0) return BoneTransform::from(present);
        // The skin is drawn with a blend of matrices, which shrinks it a little. What it holds keeps its size.
        const mat4x3 fading = in_clip(playback.fade.clip, playback.fade.time);
        BoneTransform blend = BoneTransform::from(present + (fading - present) * share);
        blend.scale = glm::mix(BoneTransform::from(present).scale, BoneTransform::from(fading).scale, share);
        return blend;
    }

private:
    static SkeletonPose& live_pose() {
        auto& pose = detail::per_thread<SkeletonPose>([] {});
        return pose;
    }

    const Model& model_;
    PoseInputs inputs_;
};

/// The system "animation.attachments". It samples each owner's pose once, however many attachments that has.
class FollowBones {
public:
    void update(Query<const BoneAttachment, const Parent, Position, Rotation, Scale> attached, Lookup<const Look> looks,
                Lookup<const Animator> animators, Lookup<const Playback> playbacks, Lookup<const Ragdoll> ragdolls,
                const Assets& assets, const SimdTarget& simd, JobSystem& jobs) {
        items_.clear();
        attached.each([&](const BoneAttachment& attachment, const Parent& parent, Position& position,
                          Rotation& rotation, Scale& scale) {
            const Entity owner = parent.entity;
            items_.push_back({owner,
                              looks.try_get(owner),
                              {animators.try_get(owner), playbacks.try_get(owner), ragdolls.try_get(owner)},
                              &attachment,
                              &position,
                              &rotation,
                              &scale});
        });
        std::ranges::sort(items_, {}, [](const Item& item) { return item.owner.index; });

        jobs.parallel_for(items_.size(), 64, [&](std::size_t begin, std::size_t end) {
            const Look* known = nullptr;
            Result<const Model*> model = Error{"its parent has no Look"};
            std::optional<Owner> owner;
            for (std::size_t i = begin; i < end; ++i) {
                const Item& item = items_[i];
                if (std::exchange(known, item.look) != item.look)
                    model = item.look ? assets.model(item.look->model) : Error{"its parent has no Look"};
                if (model && (i == begin || item.owner != items_[i - 1].owner))
                    owner.emplace(**model, item.inputs, simd);
                write(item, model && owner ? owner->place(*item.attachment) : model.error());
            }
        });
    }

private:
    struct Item {
        Entity owner;
        const Look* look;
        PoseInputs inputs;
        const BoneAttachment* attachment;
        Position* position;
        Rotation* rotation;
        Scale* scale;
    };

    void write(const Item& item, const Result<BoneTransform>& placed) {
        if (!placed) return warn_once_("a BoneAttachment stands still: " + placed.error().message);
        item.position->value = placed->translation;
        item.rotation->value = placed->rotation;
        item.scale->value = placed->scale;
    }

    std::vector<Item> items_;
    WarnOnce warn_once_;
};

void add_transform(World& world, Entity entity) {
    if (!world.has<BoneAttachment>(entity)) return;
    if (!world.has<Position>(entity)) world.add(entity, Position{});
    if (!world.has<Rotation>(entity)) world.add(entity, Rotation{});
    if (!world.has<Scale>(entity)) world.add(entity, Scale{});
    if (!world.has<LocalToWorld>(entity)) world.add(entity, LocalToWorld{});
}

/// Checks the bone's name where the parent's model is known by now.
Status bake_attachment(const BoneAttachment& attachment, Baking& baking) {
    if (Status valid = attachment.shoal_validate(); !valid) return valid;
    const auto* const parent = baking.world().try_get<const Parent>(baking.entity());
    const Result<const Model*> model = model_of(baking.world(), parent ? parent->entity : Entity());
    if (model) {
        if (const auto socket = (*model)->skeleton.find_socket(attachment.bone); !socket) return socket.error();
    }
    baking.add(attachment);
    add_transform(baking.world(), baking.entity());
    return {};
}

}  // namespace

void add_attachments(App& app) {
    add_baker<BoneAttachment>(app, bake_attachment);
    app.world().on_add<BoneAttachment>([](Entity entity, Commands& commands) {
        commands.call([entity](World& world) { add_transform(world, entity); });
    });
    app.schedule()
        .emplace<FollowBones>("animation.attachments")
        .last()
        .after("visual.playback")
        .after("animation.ragdolls")
        .before("transform")
        .idles_when_empty();
}

}  // namespace detail

Status BoneAttachment::shoal_validate() const {
    if (bone.empty()) return Error{"it needs the name of a bone"};
    return std::abs(glm::length(rotation) - 1) < 0.01F ? Status() : Error{"its rotation must have length 1"};
}

Status attach(World& world, Entity entity, Entity owner, BoneAttachment attachment) {
    if (Status valid = attachment.shoal_validate(); !valid) return valid;
    const Result<const Model*> model = detail::model_of(world, owner);
    if (!model) return model.error();
    const Result<BoneTransform> placed =
        detail::Owner(**model, PoseInputs::of(world, owner), world.singleton<SimdTarget>()).place(attachment);
    if (!placed) return placed.error();
    if (Status joined = world.set_parent(entity, owner); !joined) return joined;
    world.add(entity, Position{placed->translation});
    world.add(entity, Rotation{placed->rotation});
    world.add(entity, Scale{placed->scale});
    world.add(entity, LocalToWorld{detail::Placements(world).to_world(entity)});
    world.add(entity, std::move(attachment));
    return {};
}

}  // namespace shoal
