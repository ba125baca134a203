#include "scene/authoring/baked_scene.hpp"

#include <shoal/app/time.hpp>
#include <shoal/ecs/snapshot.hpp>
#include <shoal/ecs/untyped.hpp>
#include <shoal/scene/names.hpp>
#include <shoal/transform/local_to_world.hpp>

#include <algorithm>
#include <map>
#include <span>
#include <string_view>

namespace shoal::detail {
namespace {

/// Copies a BakedScene from its staging world into the app's, remaps its entity references, and runs its spawners.
class SceneInstantiator {
public:
    SceneInstantiator(BakedScene& baked, World& target) : baked_(baked), target_(target) {}

    Entity run(FunctionRef<void()> after_singletons) {
        target_.set_singleton(Seed{baked_.seed});
        target_.defer_hook_commands([&] {
            copy_entities();
            move_singletons();
            after_singletons();
            register_names();
        });
        for (BakedScene::Callback& callback : baked_.callbacks) {
            if (callback.scene_entity && callback.scene_entity->root->role == EntityDecl::Role::spawner) continue;
            const Entity made = callback.scene_entity ? remap(callback.scene_entity->entity) : Entity{};
            callback.call(target_, {&made, target_.alive(made) ? 1U : 0U});
        }
        for (const BakedScene::Spawner& spawner : baked_.spawners) spawn(spawner);
        return baked_.expanded.entities.empty() ? Entity{} : remap(baked_.expanded.entities.front().entity);
    }

private:
    /// The target world's entity for a staged entity or a proxy. A default handle if a baker has destroyed the entity.
    Entity remap(Entity staged) const {
        if (staged.index >= Entity::max_count) return baked_.proxied_entities[staged.index - Entity::max_count];
        return baked_.world.alive(staged) ? copies_[staged.index] : Entity{};
    }

    void copy_entities() {
        std::vector<Entity> staged;
        baked_.world.each_entity([&](Entity entity) {
            if (baked_.world.alive(entity)) staged.push_back(entity);
        });
        std::ranges::sort(staged);
        // Only a baker can have added a component that cannot be copied, which is a bug and so fails a check.
        const std::vector<Entity> made =
            *shoal::copy_entities(baked_.world, staged, target_, {.cleanup_components = true});
        copies_.resize(staged.empty() ? 0 : staged.back().index + 1);
        for (std::size_t i = 0; i < made.size(); ++i) copies_[staged[i].index] = made[i];
    }

    void move_singletons() {
        for (const untyped::Singleton& singleton : untyped::singletons(baked_.world)) {
            const TypeInfo* const type = singleton.type;
            void* const value = untyped::singleton_to_write(baked_.world, *type);
            untyped::map_entities(*type, value, [&](Entity staged) { return remap(staged); });
            untyped::set_singleton(target_, *type, value);
        }
    }

    void register_names() {
        std::map<Entity, std::string_view> named;
        for (const ExpandedScene::SceneEntity& scene_entity : baked_.expanded.entities) {
            if (!scene_entity.path.empty() && remap(scene_entity.entity))
                named[remap(scene_entity.entity)] = scene_entity.path;
        }
        if (!named.empty() && !target_.has_singleton<Names>()) target_.set_singleton(Names());
        for (const auto& [entity, path] : named) target_.singleton<Names>().set(entity, path);
    }

    void spawn(const BakedScene::Spawner& spawner) {
        const Entity prototype = remap(spawner.prototype->entity);
        if (!target_.alive(prototype)) return;
        const std::span<const Entity> grouped = target_.group_of(prototype);
        const std::vector<Entity> group(grouped.begin(), grouped.end());
        std::vector<Entity> instances(spawner.count);
        target_.defer_hook_commands([&] {
            target_.instantiate(prototype, instances);
            for (const RandomRange& range : spawner.ranges) randomize(range, instances);
            if (spawner.ranges.empty()) return;
            for (const Entity instance : instances) update_local_to_world(target_, instance);
        });

        // Destroying the prototype destroys its group. Entities that it only links or relates to must survive.
        for (const ExpandedScene::SceneEntity& scene_entity : baked_.expanded.entities) {
            if (group.size() == 1 || scene_entity.root != spawner.prototype->root) continue;
            const Entity member = remap(scene_entity.entity);
            target_.remove<Linked>(member);
            for (const TypeInfo* type : untyped::sparse_types(target_)) {
                for (const Entity other : untyped::targets(target_, member, *type))
                    untyped::remove(target_, member, *type, other);
                for (const Entity other : untyped::sources(target_, member, *type))
                    untyped::remove(target_, other, *type, member);
            }
        }
        target_.destroy(prototype);
        std::erase_if(instances, [&](Entity instance) { return !target_.alive(instance); });

        for (BakedScene::Callback& callback : baked_.callbacks) {
            if (!callback.scene_entity || callback.scene_entity->root != spawner.prototype->root) continue;
            const std::size_t position = std::ranges::find(group, remap(callback.scene_entity->entity)) - group.begin();
            position == 0 ? callback.call(target_, instances) : callback.call(target_, members_at(position, instances));
        }
    }

    void randomize(const RandomRange& range, std::span<const Entity> instances) {
        const TypeInfo& type = range.component_type();
        for (std::size_t i = 0; i < instances.size(); ++i)
            range.sample(i, untyped::get_to_write(target_, instances[i], type));
    }

    /// The entity at `position` in each instance's group, which has the same order as the prototype's group.
    std::vector<Entity> members_at(std::size_t position, std::span<const Entity> instances) {
        std::vector<Entity> found;
        for (const Entity instance : instances) {
            const std::span<const Entity> group =
                target_.alive(instance) ? target_.group_of(instance) : std::span<const Entity>();
            if (position < group.size()) found.push_back(group[position]);
        }
        return found;
    }

    BakedScene& baked_;
    World& target_;
    /// The target world's copy of each staged entity, by the staged entity's index.
    std::vector<Entity> copies_;
};

}  // namespace

Entity BakedScene::instantiate(World& target, FunctionRef<void()> after_singletons) && {
    return SceneInstantiator(*this, target).run(after_singletons);
}

}  // namespace shoal::detail
