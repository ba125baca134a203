#include <shoal/animation/animator.hpp>

#include <shoal/animation/ragdoll.hpp>
#include <shoal/math/rotation.hpp>
#include <shoal/scene/bakers.hpp>

#include "animation/layers.hpp"
#include "animation/root_motion.hpp"
#include "animation/systems.hpp"
#include "animation/world_access.hpp"

namespace shoal {

void AnimationLayer::fade_to(float target, float seconds) {
    fade_target = detail::unit_weight(target);
    fade_rate = seconds > 0 && weight != fade_target ? std::min(1 / seconds, 1e9F) : 0;
    if (fade_rate == 0) weight = fade_target;
}

void AnimationLayer::restart() {
    phase = 0;
    finished = false;
}

Status Animator::shoal_validate() const {
    const auto is_share = [](float value) { return value >= 0 && value <= 1; };
    if (layers.size() > max_layers || look_at.size() + reach.size() > max_constraints)
        return Error{
            detail::concat({"it may have ", max_layers, " layers and ", max_constraints, " IK constraints at most"})};
    for (const AnimationLayer& layer : layers) {
        if (layer.clips.size() > AnimationLayer::max_clips)
            return Error{detail::concat({"a layer may have ", AnimationLayer::max_clips, " clips at most"})};
        if (!is_share(layer.weight) || !is_share(layer.phase) || !is_share(layer.fade_target))
            return Error{"a layer's weight, phase and fade_target must be from 0 to 1"};
        if (!std::isfinite(layer.speed + layer.parameter + layer.fade_rate))
            return Error{"a layer's speed, parameter and fade_rate must be finite"};
        if (!std::ranges::all_of(layer.clips, [](const BlendClip& clip) { return clip.weight >= 0; }))
            return Error{"a clip's weight cannot be negative"};
    }
    if (!std::ranges::all_of(look_at, is_share, &LookAtIk::weight) ||
        !std::ranges::all_of(reach, is_share, &TwoBoneIk::weight))
        return Error{"the weight of an IK constraint must be from 0 to 1"};
    return {};
}

namespace detail {
namespace {

/// The system "animation.advance".
class AdvanceAnimators {
public:
    void update(Query<Animator, const Look, Optional<const Playback>, Without<Ragdoll>> animators, const Assets& assets,
                const Time& time, EventWriter<ClipFinished>& finishes, EventWriter<MarkerPassed>& markers) {
        animators.par_each_chunk([&](Chunk chunk, std::span<Animator> each, const Look& look,
                                     std::span<const Playback> playbacks) {
            const Result<const Model*> model = assets.model(look.model);
            if (!model) return warn_once_("an Animator stands still: " + model.error().message);
            for (std::size_t row = 0; row < each.size(); ++row) {
                Animator& animator = each[row];
                const Entity entity = chunk.entities[row];
                // Each tick looks at a few, so a wrong name shows within seconds at almost no cost.
                if ((time.tick + entity.index) % 128 == 0 || entity == chunk.entities[0])
                    check(animator, look, **model);
                measure_root_motion(animator, playbacks.empty() ? nullptr : &playbacks[row], **model, time.dt);
                for (AnimationLayer& layer : std::span(animator.layers).first(layer_count(animator))) {
                    const LayerClips clips(layer, **model);
                    const ClipStep step = clips.step(layer, time.dt);
                    advance_layer(layer, step, time.dt);
                    if (clips.empty()) continue;
                    const Clip& clip = clips.heaviest();
                    const auto index = static_cast<std::uint32_t>(&clip - (*model)->clips.data());
                    if (layer.weight > 0) {
                        step.scaled_to(ClipRange::of(clip)).each_marker(clip.markers, [&](const Clip::Marker& marker) {
                            markers.send({entity, index, marker.name});
                        });
                    }
                    if (step.finishes) finishes.send({entity, index});
                }
            }
        });
    }

private:
    void check(const Animator& animator, const Look& look, const Model& model) {
        if (warn_once_.has_warned()) return;
        if (const Status known = check_names(animator, model); !known)
            warn_once_(concat({"an Animator does not fit the model '", look.model, "': ", known.error().message}));
    }

    WarnOnce warn_once_;
};

/// The system "animation.root_motion". It looks entities up, so that those without root motion do not count as moved.
void apply_root_motion(Query<const Animator, Without<Ragdoll>> animators, Lookup<Position> positions,
                       Lookup<Rotation> rotations, Lookup<const Scale> scales) {
    animators.each([&](Entity entity, const Animator& animator) {
        const RootMotion& root = animator.root_motion;
        if (!root.moves_entity || (root.moved == vec3(0) && root.turned == 0)) return;
        Rotation* const rotation = rotations.try_get(entity);
        const Scale* const scale = scales.try_get(entity);
        if (Position* const position = positions.try_get(entity))
            position->value +=
                (rotation ? rotation->value : no_rotation) * (root.moved * (scale ? scale->value : vec3(1)));
        if (rotation && root.turned != 0)
            rotation->value = glm::normalize(rotation->value * math::angle_axis(root.turned, {0, 1, 0}));
    });
}

/// The system "animation.ik_space".
void find_model_spaces(Query<Animator, Without<Ragdoll>> animators, Lookup<const Position> positions,
                       Lookup<const Rotation> rotations, Lookup<const Scale> scales, Lookup<const Parent> parents,
                       Lookup<const LocalToWorld> matrices) {
    const Placements placements(positions, rotations, scales, parents, matrices);
    animators.par_each([&](Entity entity, Animator& animator) {
        if (!animator.look_at.empty() || !animator.reach.empty())
            animator.world_to_model = math::inverse_or_identity(placements.to_world(entity));
    });
}

Status bake_animator(const Animator& animator, Baking& baking) {
    if (Status valid = animator.shoal_validate(); !valid) return valid;
    const Result<const Model*> model = model_of(baking.world(), baking.entity());
    if (!model) return Error{"it needs a Look beside it"};
    if (Status known = check_names(animator, **model); !known) return known;
    baking.add(animator);
    return {};
}

}  // namespace

void add_animators(App& app) {
    add_baker<Animator>(app, bake_animator);
    // Root motion measures what a Playback is about to play.
    app.schedule().emplace<AdvanceAnimators>("animation.advance").in("animation.layers").idles_when_empty();
    app.add_system("animation.root_motion", apply_root_motion).in("animation.layers").idles_when_empty();
    app.add_system("animation.ik_space", find_model_spaces).in("animation.layers").idles_when_empty();
    app.schedule().add_group("animation.layers").last().before("visual.playback");
}

}  // namespace detail
}  // namespace shoal
