#pragma once

#include <shoal/assets.hpp>
#include <shoal/math.hpp>

#include "crowd/character.hpp"

// Generated models for the tests and the benchmark of live poses.
namespace rigs {

using namespace shoal;

inline Model model_of(const crowd::Rigged& rigged) { return *parse_model(crowd::to_glb(rigged), "rig"); }

/// A tree of limbs of five bones, "bone 0" and so on, with a triangle on each bone. Every bone sways in each of the
/// clips "clip 0" to "clip 3", which have 30 keys a second.
inline crowd::Rigged tree(int bones) {
    Random random(1);
    crowd::Rigged rigged;
    for (int bone = 0; bone < bones; ++bone) {
        const int parent = bone == 0 ? -1 : bone % 5 == 0 ? static_cast<int>(random.below(bone)) : bone - 1;
        const vec3 joint = (bone == 0 ? vec3(0, 1, 0) : rigged.bones[parent].joint) + 0.15F * random.direction();
        rigged.bones.push_back({"bone " + std::to_string(bone), parent, joint});
        rigged.mesh.add_triangle(joint, joint + vec3(0.1F, 0, 0), joint + vec3(0, 0.1F, 0), vec3(1));
        rigged.bindings.insert(rigged.bindings.end(), 3, {{static_cast<std::uint8_t>(bone)}});
    }
    for (const int keys : {30, 24, 45, 15}) {
        const std::string name = "clip " + std::to_string(rigged.motions.size());
        crowd::Rigged::Motion& motion =
            rigged.motions.emplace_back(crowd::Rigged::Motion{name, static_cast<float>(keys) / 30});
        for (int key = 0; key <= keys; ++key) {
            Random same(keys);
            const float phase = 2 * math::pi * static_cast<float>(key) / static_cast<float>(keys);
            motion.places.push_back(rigged.bones[0].joint + 0.1F * math::sin(phase) * same.direction());
            std::vector<quat>& turns = motion.turns.emplace_back();
            for (int bone = 0; bone < bones; ++bone) {
                const float angle = 0.4F * math::sin(phase + same.uniform(0, 6));
                turns.push_back(math::angle_axis(angle, same.direction()));
            }
        }
    }
    return rigged;
}

/// The crowd's character, whose clip "Walk" goes 1.5 along +z in its second, and whose "Run" goes round a quarter of a
/// circle of radius 2, to its left. "Walk" has the markers "left", "right" and "end", at 0, a half and 1.
inline Model walker() {
    crowd::Rigged rigged = crowd::make_hero();
    for (const int clip : {1, 2}) {
        crowd::Rigged::Motion& motion = rigged.motions[clip];
        motion.seconds = 1;
        for (std::size_t key = 0; key < motion.places.size(); ++key) {
            const float share = static_cast<float>(key) / static_cast<float>(motion.places.size() - 1);
            const float angle = clip == 2 ? share * math::pi / 2 : 0;
            motion.places[key] +=
                clip == 2 ? 2.0F * vec3(1 - math::cos(angle), 0, math::sin(angle)) : vec3(0, 0, 1.5F * share);
            motion.turns[key][0] = math::angle_axis(angle, {0, 1, 0});
        }
    }
    Model model = model_of(rigged);
    model.clips[1].markers = {{"left", 0}, {"right", 0.5F}, {"end", 1}};
    return model;
}

}  // namespace rigs
