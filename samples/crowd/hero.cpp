#include <shoal/math.hpp>

#include <algorithm>

#include "crowd/character.hpp"

namespace crowd {
namespace {

using namespace shoal;

int bone_named(const Rigged& rigged, std::string_view name) {
    return static_cast<int>(std::ranges::find(rigged.bones, name, &Rigged::Bone::name) - rigged.bones.begin());
}

/// The shortest turn from one direction to another.
quat turn_between(vec3 from, vec3 to) {
    from = glm::normalize(from);
    to = glm::normalize(to);
    return glm::normalize(quat(1 + glm::dot(from, to), glm::cross(from, to)));
}

/// Bends an arm, with its elbow down and out, so that its hand has a place and a turn in the model's space.
void put_hand(const Rigged& rigged, std::vector<quat>& turns, int hand, vec3 place, quat turn) {
    const int forearm = rigged.bones[hand].parent;
    const int upper_arm = rigged.bones[forearm].parent;
    const vec3 shoulder = rigged.bones[upper_arm].joint;
    const vec3 upper = rigged.bones[forearm].joint - shoulder;
    const vec3 lower = rigged.bones[hand].joint - rigged.bones[forearm].joint;
    const float length = std::min(glm::distance(shoulder, place), glm::length(upper) + glm::length(lower));
    const vec3 along = glm::normalize(place - shoulder);
    const vec3 out(2 * shoulder.x, -1, 0);
    const float ahead = (glm::dot(upper, upper) - glm::dot(lower, lower) + length * length) / (2 * length);
    const vec3 elbow = along * ahead + glm::normalize(out - along * glm::dot(out, along)) *
                                           std::sqrt(std::max(glm::dot(upper, upper) - ahead * ahead, 0.0F));
    const quat of_forearm = turn_between(lower, along * length - elbow);
    turns[upper_arm] = turn_between(upper, elbow);
    turns[forearm] = glm::conjugate(turns[upper_arm]) * of_forearm;
    turns[hand] = glm::conjugate(of_forearm) * turn;
}

/// Adds a motion in which the hands hold a rifle, whose grip has this place and turn.
void add_hold(Rigged& rigged, const char* name, vec3 grip, quat turn) {
    std::vector<quat> turns(rigged.bones.size(), no_rotation);
    put_hand(rigged, turns, bone_named(rigged, "right hand"), grip, turn);
    put_hand(rigged, turns, bone_named(rigged, "left hand"), grip + turn * vec3(0.02F, 0.03F, 0.2F), turn);
    rigged.motions.push_back({name, 1, std::vector(2, rigged.bones[0].joint), {turns, turns}});
}

void add_recoil(Rigged& rigged) {
    Rigged::Motion& motion = rigged.motions.emplace_back(Rigged::Motion{"Recoil", 0.15F});
    for (const float kick : {0.0F, 1.0F, 0.6F, 0.25F, 0.0F}) {
        motion.places.push_back(rigged.bones[0].joint);
        std::vector<quat>& turns = motion.turns.emplace_back(rigged.bones.size(), no_rotation);
        turns[bone_named(rigged, "right upper arm")] = math::angle_axis(0.12F * kick, {1, 0, 0});
        turns[bone_named(rigged, "right forearm")] = math::angle_axis(-0.18F * kick, {1, 0, 0});
    }
}

}  // namespace

Rigged make_hero() {
    Rigged rigged = make_character();
    for (const std::string side : {"left ", "right "}) {
        const int forearm = bone_named(rigged, side + "forearm");
        rigged.bones.push_back(
            {side + "hand", forearm, {std::copysign(0.25F, rigged.bones[forearm].joint.x), 0.85F, 0.01F}});
    }
    for (Rigged::Motion& motion : rigged.motions) {
        for (std::vector<quat>& turns : motion.turns) turns.resize(rigged.bones.size(), no_rotation);
    }
    add_hold(rigged, "Aim", {-0.13F, 1.3F, 0.25F}, no_rotation);
    add_hold(rigged, "Carry", {-0.1F, 1.14F, 0.23F}, math::look_rotation({1, -0.35F, 0.55F}));
    add_recoil(rigged);
    return rigged;
}

}  // namespace crowd
