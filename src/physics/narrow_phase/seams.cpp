#include "physics/narrow_phase/seams.hpp"

#include "physics/narrow_phase/support_face.hpp"

namespace shoal::detail {
namespace {

/// A piece may stand out this far and still count as flush, unless the body is tiny.
constexpr float flush_height = 1e-3F;
/// How many of a body's nearest contacts may hide others.
constexpr std::size_t max_covers = 8;
/// Two normals with a larger cosine count as the same.
constexpr float same_normal = 0.999999F;

/// The plane by which a piece of scenery holds a body.
struct Cover {
    /// The normal, which leads to the body, and a point of the plane.
    vec3 up;
    vec3 point;
};

/// How far a convex shape reaches past a plane.
float height_over(const WorldShape& shape, vec3 point, vec3 up) {
    if (shape.needs_gjk()) return glm::dot(shape.center - point + shape.support_offset(up), up);
    const vec3 along = up * shape.axes;
    const float extent =
        shape.kind == WorldShape::Kind::triangle ? max_component(along) : glm::dot(abs_of(along), shape.half);
    return glm::dot(shape.center - point, up) + extent + shape.radius;
}

/// The face of the piece that the body is over, or if it is over an edge or a round part, the plane of the contact. At
/// a seam the contact's own normal may lean, but that of the face does not.
Cover cover_of(const WorldShape& body, const SceneryContact& contact, float tolerance) {
    const WorldShape& piece = contact.piece;
    const vec3 outward = -contact.manifold.normal;
    if (piece.kind == WorldShape::Kind::plane) return {outward, piece.center};
    const Facing facing = Facing::of(piece, outward);
    const vec3 face = facing.squareness > 0 ? facing.normal : outward;
    const auto plane_along = [&](vec3 up) { return Cover{up, piece.support(up) + up * piece.radius}; };
    const Cover flat = plane_along(face);
    const float clearance = -height_over(body, flat.point - contact.approach.lead, -face);
    return clearance >= contact.approach.gap.distance - 2 * tolerance ? flat : plane_along(outward);
}

/// Whether a body is as near to one piece as to another, or will hit it sooner.
bool comes_first(const Approach& one, const Approach& other, float tolerance) {
    return one.distance <= other.distance + 2 * tolerance ||
           (one.lead != vec3(0) && length_squared(one.lead) < length_squared(other.lead));
}

}  // namespace

void smooth_seams(const WorldShape& body, std::span<SceneryContact> contacts, std::vector<SceneryContact*>& order) {
    const auto leans = [&](const SceneryContact& contact) {
        return glm::dot(contact.manifold.normal, contacts.front().manifold.normal) < same_normal;
    };
    if (contacts.size() < 2 || std::ranges::none_of(contacts.subspan(1), leans)) return;
    const float tolerance =
        std::min(flush_height, body.inner_radius() / 20) + 1e-6F * max_component(abs_of(body.center));

    // The nearest come first, so that a ghost is gone before it could hide what lies behind it.
    order.clear();
    for (SceneryContact& contact : contacts) order.push_back(&contact);
    std::ranges::sort(order, {}, [](const SceneryContact* each) { return std::pair(each->approach.distance, each); });
    const std::size_t cover_count = std::min(order.size(), max_covers);
    // A cover is worked out when it is first needed. One bit says so, and another that its contact has been hidden.
    std::array<Cover, max_covers> covers;
    unsigned known = 0;
    unsigned hidden = 0;
    for (std::size_t i = 0; i < order.size(); ++i) {
        SceneryContact& contact = *order[i];
        if (!contact.piece.is_convex()) continue;
        for (std::size_t k = 0; k < cover_count; ++k) {
            if (k == i || (hidden >> k & 1) != 0 || !comes_first(order[k]->approach, contact.approach, tolerance))
                continue;
            if ((known >> k & 1) == 0) covers[k] = cover_of(body, *order[k], tolerance);
            known |= 1U << k;
            const auto [up, point] = covers[k];
            if (height_over(contact.piece, point, up) > tolerance) continue;
            if (-glm::dot(contact.manifold.normal, up) >= same_normal) break;
            contact.manifold =
                manifold_along(body.moved(contact.approach.lead), contact.piece, -up, contact.approach.margin);
            if (i < cover_count) hidden |= 1U << i;
            break;
        }
    }
}

}  // namespace shoal::detail
