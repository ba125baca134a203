#pragma once

#include <shoal/ecs/untyped.hpp>
#include <shoal/math/vector.hpp>

#include <optional>

namespace shoal::detail {

/// The entities that pass a filter, in storage order, for as long as the world does not change. Making one takes time
/// for each archetype and each name, but none for each entity.
class EntityList {
public:
    /// `components` are words, each part of the name of a component that an entity must have, or after '-', must lack.
    /// `name` is part of its name, or its index, or its index and generation.
    EntityList(const World& world, std::string_view components, std::string_view name);

    std::size_t size() const { return size_; }
    Entity operator[](std::size_t index) const;

private:
    struct Stretch {
        std::size_t first;
        untyped::ArchetypeView archetype;
    };

    std::vector<Stretch> stretches_;
    /// In place of those, if there is a name to go by.
    std::vector<Entity> named_;
    std::size_t size_ = 0;
};

/// The short names of an archetype's components, in alphabetical order.
std::string components_of(const untyped::ArchetypeView& archetype);

/// Where a point of the world shows in a picture of this size, with its depth. Nothing, if it is behind the camera.
std::optional<vec3> project(const mat4& world_to_clip, vec2 size, vec3 point);

/// The entity with a LocalToWorld that shows nearest to a point of the picture, within a fingertip. Of those that are
/// about as near, the foremost.
Entity pick_entity(const World& world, const mat4& world_to_clip, vec2 size, vec2 point);

}  // namespace shoal::detail
