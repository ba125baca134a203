#include "physics/narrow_phase/support_face.hpp"

namespace shoal::detail {
namespace {

/// Adds a polygon that stands for a cylinder's cap. One corner is the lowest point of the rim. A cap that lies nearly
/// flat has no such point to speak of, so there the corners are fixed to the cylinder, and do not flicker.
void add_cap(const WorldShape& cylinder, vec3 direction, vec3 normal, SupportFace& face) {
    constexpr float flat_sine = 0.01F;
    constexpr float root = 0.8660254F;
    constexpr std::array<vec2, 6> half_circle{
        {{1, 0}, {root, 0.5F}, {0.5F, root}, {0, 1}, {-0.5F, root}, {-root, 0.5F}}};
    const vec3 lean = direction - normal * glm::dot(direction, normal);
    const float sine = glm::length(lean);
    const vec3 u = (sine > flat_sine ? lean / sine : cylinder.axes[0]) * cylinder.half.x;
    const vec3 v = glm::cross(normal, u);
    const vec3 middle = cylinder.center + normal * cylinder.half.y;
    for (const float side : {1.0F, -1.0F}) {
        for (const vec2 at : half_circle) face.add(middle + (u * at.x + v * at.y) * side);
    }
}

Facing facing_of_box(const WorldShape& box, vec3 direction) {
    const vec3 along = direction * box.axes;
    const vec3 lean = abs_of(along);
    int axis = lean.y > lean.x ? 1 : 0;
    axis = lean.z > lean[axis] ? 2 : axis;
    return {box.axes[axis] * std::copysign(1.0F, along[axis]), lean[axis], axis};
}

}  // namespace

Facing Facing::of(const WorldShape& shape, vec3 direction) {
    using enum WorldShape::Kind;
    if (shape.kind == box) return facing_of_box(shape, direction);
    if (shape.kind == hull) {
        const Hull::Face& face = shape.hull().facing(direction * shape.axes, shape.half);
        const vec3 normal = shape.axes * glm::normalize(face.normal / shape.half);
        return {normal, glm::dot(normal, direction), static_cast<int>(&face - shape.hull().faces().data())};
    }
    if (shape.kind != triangle && shape.kind != cylinder) return {};
    const vec3 normal = shape.kind == triangle ? shape.face_normal() : shape.axes[1];
    const float cosine = glm::dot(normal, direction);
    if (shape.kind == cylinder && cosine * cosine < 0.5F) return {};
    return {cosine < 0 ? -normal : normal, std::abs(cosine)};
}

void find_support_face(const WorldShape& shape, vec3 direction, const Facing& facing, SupportFace& face) {
    using enum WorldShape::Kind;
    if (shape.kind == box) {
        const int axis = facing.index;
        const vec3 middle = shape.center + facing.normal * shape.half[axis];
        const vec3 u = shape.axes[(axis + 1) % 3] * shape.half[(axis + 1) % 3];
        const vec3 v = shape.axes[(axis + 2) % 3] * shape.half[(axis + 2) % 3];
        for (const vec3 corner : {u + v, v - u, -u - v, u - v}) face.add(middle + corner);
    } else if (shape.kind == triangle) {
        for (int i = 0; i < 3; ++i) face.add(shape.center + shape.axes[i]);
    } else if (shape.kind == hull) {
        const Hull& own = shape.hull();
        for (const std::uint8_t corner : own.corners_of(own.faces()[facing.index]))
            face.add(shape.to_world(own.vertices()[corner] * shape.half));
        if (shape.is_mirrored()) std::ranges::reverse(std::span(face.corners).first(face.count));
    } else if (shape.kind == cylinder && facing.squareness > 0) {
        add_cap(shape, direction, facing.normal, face);
    } else if (shape.kind == cylinder || shape.kind == capsule) {
        vec3 middle = shape.center;
        if (shape.kind == cylinder)
            middle += glm::normalize(direction - shape.axes[1] * glm::dot(direction, shape.axes[1])) * shape.half.x;
        for (const float end : {-shape.half.y, shape.half.y}) face.add(middle + shape.axes[1] * end);
    } else {
        face.add(shape.center);
    }
}

}  // namespace shoal::detail
