#include "physics/detach.hpp"

#include <shoal/physics/character.hpp>
#include <shoal/physics/detach.hpp>

#include <map>
#include <set>

#include "physics/validation.hpp"

namespace shoal::detail {

void detach_from_parents(World& world) {
    const auto attached = world.query<With<DetachFromParent, Parent>, AnyOf<Body, CharacterController>>();
    if (attached.empty()) return;
    std::vector<std::pair<Entity, EntityPose>> leaving;
    for (const Entity entity : attached.entities())
        leaving.emplace_back(entity, PoseResolver(world).world_pose(entity));

    // An entity that has been attached again is in its parent's list already.
    std::map<Entity, std::set<Entity>> listed_before;
    for (const auto& [entity, pose] : leaving) {
        const Entity parent = world.get<const Parent>(entity).entity;
        if (!world.has<Linked>(parent)) world.add<Linked>(parent);
        auto& members = world.get<Linked>(parent).members;
        const auto listed = listed_before.try_emplace(parent, members.begin(), members.end()).first;
        if (!listed->second.contains(entity)) members.push_back(entity);
        world.set_parent(entity, {}).require();
        world.add(entity, Position{pose.position});
        world.add(entity, Rotation{pose.rotation});
        if (pose.scale != vec3(1) || world.has<Scale>(entity)) world.add(entity, Scale{pose.scale});
    }
}

}  // namespace shoal::detail
