#include "navigation/search/world_frames.hpp"

#include "navigation/mesh/plane.hpp"

namespace shoal::detail::nav {
namespace {

mat4x3 nested(const mat4x3& parent, const mat4x3& local) {
    const mat3 axes(parent);
    return {axes * local[0], axes * local[1], axes * local[2], axes * local[3] + parent[3]};
}

}  // namespace

mat4x3 WorldFrames::frame_of(Entity entity) {
    // The entity and its ancestors, up to the root or to below one that is known.
    Buffer<Entity, 16> path{entity};
    std::optional<mat4x3> frame;
    while (const auto* const parent = frame ? nullptr : world_.try_get<Parent>(path.back())) {
        if (const auto known = ancestors_.find(parent->entity); known != ancestors_.end()) {
            frame = known->second;
        } else {
            path.push_back(parent->entity);
        }
    }
    for (std::size_t i = path.size();;) {
        const mat4x3 local = local_frame(path[--i]);
        frame = frame ? nested(*frame, local) : local;
        if (i == 0) return *frame;
        ancestors_.emplace(path[i], *frame);
    }
}

std::optional<vec3> WorldFrames::position_of(Entity entity) {
    if (!world_.alive(entity) || !world_.enabled(entity)) return std::nullopt;
    const auto* const position = world_.try_get<Position>(entity);
    const bool is_child = world_.has<Parent>(entity);
    if (!position && !is_child && !world_.has<LocalToWorld>(entity)) return std::nullopt;
    const vec3 point = position && !is_child ? position->value : frame_of(entity)[3];
    return is_within(point) ? std::optional(point) : std::nullopt;
}

mat4x3 WorldFrames::local_frame(Entity entity) const {
    const auto* const position = world_.try_get<Position>(entity);
    const auto* const rotation = world_.try_get<Rotation>(entity);
    const auto* const scale = world_.try_get<Scale>(entity);
    if (!position && !rotation && !scale && !world_.has<Parent>(entity) && world_.has<LocalToWorld>(entity))
        return world_.get<LocalToWorld>(entity).value;
    return LocalToWorld::from(position ? position->value : vec3(0), rotation ? rotation->value : no_rotation,
                              scale ? scale->value : vec3(1))
        .value;
}

}  // namespace shoal::detail::nav
