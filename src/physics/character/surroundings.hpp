#pragma once

#include <shoal/math/ray.hpp>

#include "physics/broad_phase/proxy_tree.hpp"
#include "physics/character/contact_planes.hpp"
#include "physics/support/index_set.hpp"

namespace shoal::detail {

/// The upright capsule of a character.
struct CharacterCapsule {
    float radius;
    /// Half the length of the segment between the centres of its caps.
    float half;

    /// The gap that a character keeps from all else, so that rounding never leaves it inside anything.
    float skin() const { return radius / 40; }
    /// How far a cast may cut into the skin unnoticed. It lets a character slide over the seams of flush pieces.
    float tolerance() const { return radius / 320; }
    /// How far the tips are from the centre.
    float tip() const { return half + radius; }
};

/// What all the characters of one tick move through.
struct CharacterScene {
    const World& world;
    const ColliderView& colliders;
    /// The entity indices of the characters.
    const IndexSet& characters;
};

/// A place at which a character's skin meets a collider.
struct CharacterContact {
    const Proxy* proxy;
    /// The unit normal, which leads out of the collider, and the point on its surface.
    vec3 normal;
    vec3 point;
    /// For a cast, the share of the way that was free. Otherwise the gap to the skin, negative for an overlap.
    float distance;
    bool is_character;
};

/// The convex pieces near one character, gathered once and then searched many times. All positions are relative to an
/// origin near the character, which keeps small gaps exact far out in the world.
///
/// Each piece remembers the separating plane of its last distance query. A piece is convex, so that plane bounds the
/// gap from below wherever the capsule goes, and most casts pass most pieces with two dot products.
///
/// Characters move at the same time, so each sees another as a fixed plane halfway across the gap between them. Neither
/// crosses that plane, and so they cannot pass through each other, whatever their speeds.
class Surroundings {
public:
    /// A piece that the capsule overlaps.
    struct Overlap {
        CharacterContact contact;
        WorldShape piece;
        std::uint32_t part;
    };
    /// Says whether a cast passes through a piece.
    using Exemption = FunctionRef<bool(const Proxy& proxy, std::uint32_t part)>;

    /// Starts anew for a character whose centre is at `origin`. It is expected to stay within `range` of that, though
    /// only to save gathering again, and goes at most `stride` towards other characters.
    void reset(const CharacterScene& scene, Entity self, const Collider& collider, CharacterCapsule capsule,
               vec3 origin, const Bounds& range, float stride);

    const CharacterCapsule& capsule() const { return capsule_; }
    bool is_planar() const { return scene_->colliders.planar; }
    /// The capsule with its skin, at a position.
    WorldShape padded_shape(vec3 position) const;

    /// The level move that would take this character its half of the way out of those that it overlaps.
    vec3 crowding() const { return crowding_; }
    /// Moves the planes of the other characters along with a move of this one that did not heed them.
    void shift_characters(vec3 offset);

    /// Sweeps the capsule, and finds the first piece or character in its way.
    std::optional<CharacterContact> cast(vec3 from, vec3 way);
    /// Sweeps the capsule against the pieces that are not exempt, and against no character.
    std::optional<CharacterContact> cast(vec3 from, vec3 way, Exemption is_exempt);
    /// Finds the first piece on a ray. The contact's distance is in metres.
    std::optional<CharacterContact> cast_ray(const Ray& ray, float reach);

    /// The pieces that cut into the skin by clearly more than the tolerance, until the next call.
    std::span<const Overlap> overlaps(vec3 position);
    /// Visits the pieces and characters that are within another skin's width, of the colliders that `is_wanted`.
    void each_touch(vec3 position, FunctionRef<bool(const Proxy&)> is_wanted,
                    FunctionRef<void(const CharacterContact&)> visit);

private:
    /// A plane in the space of the capsule's centre: the gap is at least `gap_at` there.
    struct Separation {
        vec3 normal;
        float offset;

        float gap_at(vec3 position) const { return glm::dot(normal, position) + offset; }
    };
    struct Piece {
        WorldShape shape;
        Bounds bounds;
        const Proxy* proxy;
        /// The witness point of the last distance query, and where the capsule was for that.
        vec3 point;
        vec3 measured_at;
    };
    /// The part of a piece that every cast reads.
    struct Obstacle {
        Separation separation;
        std::uint32_t part;
        std::uint32_t piece;
    };
    struct Neighbor {
        Separation separation;
        const Proxy* proxy;
        vec3 point;
    };

    /// The bounds of the capsule with its skin, while its centre is within `range`.
    Bounds reach_of(const Bounds& range) const;
    /// Lists the solid colliders that meet this character within a box, in the order of their keys.
    void find_proxies(const Bounds& box);
    void add_neighbor(const Proxy& other, float stride);
    void gather_pieces(const Bounds& box);
    void add_piece(const Proxy& proxy, const WorldShape& shape, std::uint32_t part);
    /// Gathers again if the pieces within a box may not all be there.
    void cover(const Bounds& box);
    /// Makes an obstacle's plane exact for the capsule at a position, and returns the gap.
    float measure(Obstacle& obstacle, vec3 position);
    /// Replaces `first` if the capsule meets the obstacle before that.
    void cast_at(Obstacle& obstacle, vec3 from, vec3 way, std::optional<CharacterContact>& first);
    CharacterContact contact_with(const Obstacle& obstacle, float distance) const;

    const CharacterScene* scene_ = nullptr;
    Entity self_;
    std::uint64_t key_ = 0;
    bool has_children_ = false;
    BvhEntry filter_;
    CharacterCapsule capsule_{};
    vec3 origin_{0};
    Bounds covered_;
    vec3 crowding_{0};
    std::vector<const Proxy*> proxies_;
    UninitializedVector<Piece> pieces_;
    /// In the order of keys and then of parts, so that no tree leaves a trace in the result.
    std::vector<Obstacle> obstacles_;
    std::vector<Neighbor> neighbors_;
    std::vector<Overlap> overlaps_;
};

}  // namespace shoal::detail
