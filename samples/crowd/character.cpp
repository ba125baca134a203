#include "crowd/character.hpp"

#include <shoal/math.hpp>

#include <algorithm>

namespace crowd {
namespace {

using namespace shoal;

/// The indices of the trunk's and the left side's bones. The right side's follow, in the same order.
enum BoneIndex : std::uint8_t { hips, chest, head, upper_arm, forearm, thigh, shin, foot };
constexpr int bones_a_side = 5;

/// The material of a vertex, which clothes.glsl turns into a colour.
enum MaterialIndex : std::uint8_t { skin, shirt, trousers, hair, leather };

/// A slice through a limb: an ellipse in x and z. The first and the last of a limb are its tips.
struct Ring {
    vec3 center;
    vec2 radii;
    MaterialIndex material;
    BoneIndex bone;
    BoneIndex other = bone;
    float share = 0.5F;
    /// How much higher the ring's front is than its back.
    float slant = 0;
};

std::uint8_t on_side(BoneIndex bone, float side) {
    return static_cast<std::uint8_t>(bone + (side < 0 && bone >= upper_arm ? bones_a_side : 0));
}

/// Adds a skinned tube through `rings`, which go upwards. A `side` of -1 mirrors the limb.
void add_limb(Rigged& rigged, std::initializer_list<Ring> rings, std::uint32_t corners, float side = 1) {
    Mesh& mesh = rigged.mesh;
    const auto first = static_cast<std::uint32_t>(mesh.vertices.size());
    const auto last_ring = static_cast<std::uint32_t>(rings.size() - 1);
    for (const Ring& ring : rings) {
        const bool is_tip = &ring == rings.begin() || &ring == rings.end() - 1;
        for (std::uint32_t corner = 0; corner < (is_tip ? 1 : corners); ++corner) {
            const float angle = 2 * math::pi * (static_cast<float>(corner) + 0.5F) / static_cast<float>(corners);
            const vec2 out(math::sin(angle), math::cos(angle));
            const vec3 place = ring.center * vec3(side, 1, 1) +
                               vec3(out.x * ring.radii.x, out.y * ring.slant / 2, out.y * ring.radii.y);
            mesh.vertices.push_back({.position = place, .normal = vec3(0), .uv = {ring.material, 0}});
            rigged.bindings.push_back(
                {{on_side(ring.bone, side), on_side(ring.other, side)}, ring.other == ring.bone ? 0 : ring.share});
        }
    }
    const auto at = [&](std::uint32_t ring, std::uint32_t corner) {
        return ring == 0 ? first : first + 1 + (ring - 1) * corners + (ring == last_ring ? 0 : corner % corners);
    };
    for (std::uint32_t ring = 0; ring < last_ring; ++ring) {
        for (std::uint32_t corner = 0; corner < corners; ++corner) {
            if (ring > 0)
                mesh.indices.insert(mesh.indices.end(), {at(ring, corner), at(ring, corner + 1), at(ring + 1, corner)});
            if (ring + 1 < last_ring) {
                mesh.indices.insert(mesh.indices.end(),
                                    {at(ring, corner + 1), at(ring + 1, corner + 1), at(ring + 1, corner)});
            }
        }
    }
}

void smooth_normals(Mesh& mesh) {
    for (std::size_t i = 0; i < mesh.indices.size(); i += 3) {
        Vertex& a = mesh.vertices[mesh.indices[i]];
        Vertex& b = mesh.vertices[mesh.indices[i + 1]];
        Vertex& c = mesh.vertices[mesh.indices[i + 2]];
        const vec3 facing = glm::cross(b.position - a.position, c.position - a.position);
        for (Vertex* corner : {&a, &b, &c}) corner->normal += facing;
    }
    for (Vertex& vertex : mesh.vertices) vertex.normal = math::normalize_or(vertex.normal, {0, 1, 0});
}

void add_body(Rigged& rigged) {
    add_limb(rigged,
             {{{0, 0.82F, 0}, {}, trousers, hips},
              {{0, 0.9F, -0.005F}, {0.175F, 0.115F}, trousers, hips},
              {{0, 1.0F, 0}, {0.165F, 0.11F}, trousers, hips},
              {{0, 1.01F, 0}, {0.175F, 0.12F}, shirt, hips, chest, 0.2F},
              {{0, 1.16F, 0}, {0.16F, 0.11F}, shirt, hips, chest, 0.7F},
              {{0, 1.35F, 0.005F}, {0.195F, 0.13F}, shirt, chest},
              {{0, 1.46F, -0.005F}, {0.2F, 0.095F}, shirt, chest},
              {{0, 1.52F, 0}, {}, shirt, chest}},
             8);
    add_limb(rigged,
             {{{0, 1.46F, 0}, {}, skin, chest},
              {{0, 1.5F, 0}, {0.055F, 0.055F}, skin, chest, head},
              {{0, 1.555F, 0.005F}, {0.055F, 0.06F}, skin, head},
              {{0, 1.585F, 0.02F}, {0.085F, 0.1F}, skin, head, head, 0, -0.03F},
              {{0, 1.675F, 0.012F}, {0.102F, 0.115F}, skin, head, head, 0, 0.1F},
              {{0, 1.68F, 0.008F}, {0.114F, 0.13F}, hair, head, head, 0, 0.11F},
              {{0, 1.76F, 0}, {0.09F, 0.1F}, hair, head, head, 0, 0.03F},
              {{0, 1.8F, 0}, {}, hair, head}},
             8);
    for (const float side : {1.0F, -1.0F}) {
        add_limb(rigged,
                 {{{0.25F, 0.76F, 0.01F}, {}, skin, forearm},
                  {{0.25F, 0.84F, 0.01F}, {0.032F, 0.048F}, skin, forearm},
                  {{0.25F, 0.91F, 0}, {0.03F, 0.032F}, skin, forearm},
                  {{0.245F, 1.15F, 0}, {0.046F, 0.048F}, skin, upper_arm, forearm},
                  {{0.24F, 1.24F, 0}, {0.05F, 0.054F}, skin, upper_arm},
                  {{0.24F, 1.245F, 0}, {0.062F, 0.066F}, shirt, upper_arm},
                  {{0.225F, 1.42F, 0}, {0.066F, 0.072F}, shirt, upper_arm, chest, 0.2F},
                  {{0.19F, 1.48F, 0}, {}, shirt, chest}},
                 6, side);
        add_limb(rigged,
                 {{{0.095F, 0, 0.04F}, {}, leather, foot},
                  {{0.095F, 0.005F, 0.05F}, {0.062F, 0.155F}, leather, foot},
                  {{0.095F, 0.08F, 0.03F}, {0.055F, 0.115F}, leather, foot, foot, 0, -0.04F},
                  {{0.095F, 0.1F, 0}, {0.052F, 0.058F}, trousers, shin, foot, 0.3F},
                  {{0.095F, 0.38F, -0.005F}, {0.066F, 0.074F}, trousers, shin},
                  {{0.095F, 0.5F, 0.005F}, {0.068F, 0.072F}, trousers, thigh, shin},
                  {{0.095F, 0.62F, 0}, {0.08F, 0.086F}, trousers, thigh},
                  {{0.09F, 0.89F, 0}, {0.094F, 0.108F}, trousers, thigh, hips, 0.3F},
                  {{0.08F, 0.98F, 0}, {}, trousers, hips}},
                 6, side);
    }
    smooth_normals(rigged.mesh);
}

void add_bones(Rigged& rigged) {
    rigged.bones = {{"hips", -1, {0, 0.95F, 0}}, {"chest", hips, {0, 1.1F, 0}}, {"head", chest, {0, 1.53F, 0}}};
    for (const float side : {1.0F, -1.0F}) {
        const std::string which = side > 0 ? "left " : "right ";
        rigged.bones.insert(rigged.bones.end(),
                            {{which + "upper arm", chest, {0.22F * side, 1.42F, 0}},
                             {which + "forearm", on_side(upper_arm, side), {0.245F * side, 1.15F, 0}},
                             {which + "thigh", hips, {0.09F * side, 0.92F, 0}},
                             {which + "shin", on_side(thigh, side), {0.095F * side, 0.5F, 0}},
                             {which + "foot", on_side(shin, side), {0.095F * side, 0.08F, 0}}});
    }
}

/// The parameters of one procedural animation cycle. Angles are in radians.
struct Gait {
    const char* name;
    float seconds;
    float stride;
    float knee_lift;
    float knee_bend;
    float arm_swing;
    float elbow_bend;
    float lean;
    /// The hips' mean drop, and how far they rise at the widest step, in metres.
    float crouch;
    float bounce;
    float glance;
};

constexpr Gait all_gaits[] = {{"Idle", 4, 0.015F, 0, 0.04F, 0.04F, 0.15F, 0, 0.003F, 0.003F, 0.6F},
                              {"Walk", 1.05F, 0.42F, 0.95F, 0.1F, 0.4F, 0.3F, 0.05F, 0.03F, -0.025F, 0},
                              {"Run", 0.66F, 0.72F, 1.5F, 0.4F, 0.75F, 1.4F, 0.2F, 0.04F, 0.04F, 0}};

void add_motion(Rigged& rigged, const Gait& gait) {
    constexpr int keys = 24;
    const auto forwards = [](float angle) { return math::angle_axis(-angle, {1, 0, 0}); };
    const auto leftwards = [](float angle) { return math::angle_axis(angle, {0, 1, 0}); };
    Rigged::Motion& motion = rigged.motions.emplace_back(Rigged::Motion{gait.name, gait.seconds});
    for (int key = 0; key <= keys; ++key) {
        const float phase = 2 * math::pi * static_cast<float>(key % keys) / keys;
        const float twist = 0.25F * gait.stride * math::sin(phase);
        motion.places.push_back(rigged.bones[hips].joint -
                                vec3(0, gait.crouch + gait.bounce * math::cos(2 * phase), 0));
        std::vector<quat>& turns = motion.turns.emplace_back(rigged.bones.size());
        turns[hips] = leftwards(-twist / 2);
        turns[chest] = leftwards(1.3F * twist + gait.glance * math::sin(phase) / 5) * forwards(-gait.lean);
        turns[head] = leftwards(gait.glance * math::sin(phase) - 0.8F * twist) * forwards(0.6F * gait.lean);
        for (const float side : {1.0F, -1.0F}) {
            const float ahead = side * math::sin(phase);
            // The knee bends most just before the leg swings through.
            const float swinging = std::max(side * math::cos(phase + 0.45F), 0.0F);
            const float hip = gait.stride * ahead + gait.knee_bend / 2 + gait.lean / 2;
            const float knee = gait.knee_bend + gait.knee_lift * swinging * swinging;
            turns[on_side(thigh, side)] = forwards(hip);
            turns[on_side(shin, side)] = forwards(-knee);
            turns[on_side(foot, side)] = forwards((knee - hip) * 0.55F * (1 - swinging));
            turns[on_side(upper_arm, side)] =
                forwards(-gait.arm_swing * ahead - gait.elbow_bend / 5) * math::angle_axis(0.07F * side, {0, 0, 1});
            turns[on_side(forearm, side)] = forwards(gait.elbow_bend - 0.35F * gait.arm_swing * ahead);
        }
    }
}

}  // namespace

Rigged make_character() {
    Rigged rigged;
    add_bones(rigged);
    add_body(rigged);
    for (const Gait& gait : all_gaits) add_motion(rigged, gait);
    return rigged;
}

}  // namespace crowd
