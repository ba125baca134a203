#include "scene/authoring/prefab_patch.hpp"

#include <shoal/ecs/untyped.hpp>
#include <shoal/scene/names.hpp>
#include <shoal/transform/components.hpp>
#include <shoal/transform/local_to_world.hpp>

#include <algorithm>
#include <unordered_map>

namespace shoal::detail {
namespace {

using SceneEntity = ExpandedScene::SceneEntity;

/// One bake of the scene, indexed.
struct IndexedBake {
    explicit IndexedBake(const BakedScene& baked) : world(baked.world) {
        for (const SceneEntity& each : baked.expanded.entities) {
            if (!world.alive(each.entity)) continue;
            by_handle[each.entity] = &each;
            if (each.file_top && by_id.emplace(each.node.id, &each).second)
                by_top[each.file_top->node.id].push_back(&each);
        }
    }

    const SceneEntity* find(std::uint64_t id) const { return by_id.contains(id) ? by_id.at(id) : nullptr; }

    const World& world;
    std::map<Entity, const SceneEntity*> by_handle;
    std::unordered_map<std::uint64_t, const SceneEntity*> by_id;
    /// By the id of each `file_top`: that entity and its descendants, with parents before their children.
    std::unordered_map<std::uint64_t, std::vector<const SceneEntity*>> by_top;
};

/// Patches one instance of a prefab file in the app's world.
class InstancePatch {
public:
    InstancePatch(const IndexedBake& before, const IndexedBake& after, const std::map<std::string, Entity>& names,
                  World& world, Entity top)
        : before_(before),
          after_(after),
          names_(names),
          world_(world),
          top_(top),
          top_id_(world.get<const PrefabNode>(top).id) {
        for (const Entity member : world.group_of(top)) {
            if (const auto* const node = world.try_get<const PrefabNode>(member)) live_.emplace(node->id, member);
        }
    }

    void apply(std::span<BakedScene::Callback> callbacks) {
        const std::vector<const SceneEntity*>& nodes = after_.by_top.at(top_id_);
        world_.defer_hook_commands([&] {
            for (const SceneEntity* node : nodes) spawn_if_new(*node);
            std::vector<const SceneEntity*> moved;
            for (const SceneEntity* node : nodes) {
                if (live_.contains(node->node.id) && patch_entity(*node)) moved.push_back(node);
            }
            // All have left their old parents by now, so a child and its parent can change places.
            for (const SceneEntity* node : moved)
                static_cast<void>(world_.set_parent(live_.at(node->node.id), live_.at(node->parent->node.id)));
            for (const SceneEntity* node : before_.by_top.at(top_id_)) {
                if (!after_.find(node->node.id) && live_.contains(node->node.id))
                    world_.destroy(live_.at(node->node.id));
            }
            rename(nodes);
            update_local_to_world(world_, top_);
        });
        for (BakedScene::Callback& callback : callbacks) {
            if (!callback.scene_entity || !spawned_.contains(callback.scene_entity)) continue;
            const Entity made = live_.at(callback.scene_entity->node.id);
            callback.call(world_, {&made, world_.alive(made) ? 1U : 0U});
        }
    }

private:
    /// A component or a pair of a staged entity, with its references turned into those of the app's world.
    struct Value {
        ValueArray value;
        Entity target;
        bool enabled;

        const TypeInfo& type() const { return value.type(); }
    };

    /// A node that the game has destroyed is in both bakes, and does not come back.
    void spawn_if_new(const SceneEntity& node) {
        if (before_.find(node.node.id) || live_.contains(node.node.id) || !live_.contains(node.parent->node.id)) return;
        const Entity entity = live_[node.node.id] = world_.spawn();
        if (world_.has<Prefab>(top_)) world_.add<Prefab>(entity);
        if (!world_.enabled(top_)) world_.set_enabled(entity, false);
        spawned_.insert(&node);
    }

    /// The entity of the app's world that a staged one stands for, or a default handle.
    Entity live_entity(const IndexedBake& bake, Entity staged) const {
        const auto found = bake.by_handle.find(staged);
        if (found == bake.by_handle.end()) return {};
        const SceneEntity& entity = *found->second;
        if (entity.file_top && entity.file_top->node.id == top_id_)
            return live_.contains(entity.node.id) ? live_.at(entity.node.id) : Entity{};
        return names_.contains(entity.path) ? names_.at(entity.path) : Entity{};
    }

    std::vector<Value> values_of(const IndexedBake& bake, const SceneEntity* node) const {
        std::vector<Value> values;
        if (!node) return values;
        const bool is_instance = bake.world.has<Prefab>(node->entity) && !world_.has<Prefab>(top_);
        untyped::each_entry(bake.world, node->entity, [&](const untyped::Entry& entry) {
            const TypeInfo& type = *entry.type;
            const Entity target = live_entity(bake, entry.target);
            if (untyped::is_managed(type) || type == type_info<Prefab> || (entry.target && !world_.alive(target)) ||
                (is_instance && type.kind == ComponentKind::cleanup))
                return;
            ValueArray value(type, entry.value, 1);
            untyped::map_entities(type, value.at(0), [&](Entity staged) { return live_entity(bake, staged); });
            values.push_back({std::move(value), target, untyped::enabled(bake.world, node->entity, type)});
        });
        // The components come in no fixed order, and the pairs after them in the order of relating.
        const auto pairs = std::ranges::find_if(values, [](const Value& each) { return each.target != Entity{}; });
        std::ranges::sort(values.begin(), pairs, {}, [](const Value& each) { return each.type().name; });
        return values;
    }

    static const Value* counterpart(std::span<const Value> values, const Value& other) {
        const auto found = std::ranges::find_if(
            values, [&](const Value& each) { return each.type() == other.type() && each.target == other.target; });
        return found == values.end() ? nullptr : &*found;
    }

    /// Whether the edit leaves a value as it was. A LocalToWorld follows from others, and no type without reflection
    /// can be compared.
    static bool is_unchanged(const Value& value, const Value* other) {
        if (!other || other->enabled != value.enabled) return false;
        const TypeInfo& type = value.type();
        return type == type_info<LocalToWorld> || type.kind == ComponentKind::chunk || !type.schema ||
               same_value(type.schema(), value.value.at(0), other->value.at(0));
    }

    static bool is_transform(const Value& value) {
        const TypeInfo& type = value.type();
        return type == type_info<Position> || type == type_info<Rotation> || type == type_info<Scale>;
    }

    /// Applies a node's edited components. Returns whether it must be given its parent, and has left any other.
    bool patch_entity(const SceneEntity& node) {
        const Entity entity = live_.at(node.node.id);
        const SceneEntity* const old = before_.find(node.node.id);
        const std::vector<Value> old_values = values_of(before_, old);
        std::vector<Value> new_values = values_of(after_, &node);

        // A transform is relative to the parent that the file gives, which a body or a carried thing has left.
        const auto has_moved_in = [](std::span<const Value> values, std::span<const Value> others) {
            return std::ranges::any_of(values, [&](const Value& value) {
                return is_transform(value) && !is_unchanged(value, counterpart(others, value));
            });
        };
        const bool is_placed_anew = entity != top_ && live_.contains(node.parent->node.id) &&
                                    (!old || old->parent->node.id != node.parent->node.id ||
                                     has_moved_in(old_values, new_values) || has_moved_in(new_values, old_values));
        if (is_placed_anew) leave_parent(entity, old, live_.at(node.parent->node.id));

        for (const Value& value : old_values) {
            if (!counterpart(new_values, value)) untyped::remove(world_, entity, value.type(), value.target);
        }
        for (Value& value : new_values) {
            if (is_unchanged(value, counterpart(old_values, value)) && !(is_placed_anew && is_transform(value)))
                continue;
            untyped::add(world_, entity, value.type(), value.value.at(0), value.target);
            if (value.type().kind == ComponentKind::enableable)
                untyped::set_enabled(world_, entity, value.type(), value.enabled);
        }
        return is_placed_anew;
    }

    void leave_parent(Entity entity, const SceneEntity* old, Entity new_parent) {
        if (const auto* const parent = world_.try_get<const Parent>(entity); parent && parent->entity == new_parent)
            return;
        // A root may have taken on the scale of its former ancestors.
        if (!world_.has<Parent>(entity)) world_.remove<Scale>(entity);
        world_.set_parent(entity, {}).require();
        const Entity old_parent = old ? live_entity(before_, old->parent->entity) : Entity{};
        if (auto* const linked = world_.try_get<Linked>(old_parent))
            linked->members.erase(std::remove(linked->members.begin(), linked->members.end(), entity),
                                  linked->members.end());
    }

    /// Brings the Names up to date, if this is the instance that the scene has named.
    void rename(std::span<const SceneEntity* const> nodes) {
        Names* const names = world_.try_singleton<Names>();
        if (!names || nodes.front()->path.empty() || names->of(top_) != nodes.front()->path) return;
        std::set<Entity> gone;
        for (const auto& [id, entity] : live_) {
            if (!world_.alive(entity)) gone.insert(entity);
        }
        std::set<std::string_view> added;
        for (const SceneEntity* node : spawned_) added.insert(node->path);
        std::erase_if(names->entries, [&](const Names::Entry& entry) {
            return gone.contains(entry.entity) || (added.contains(entry.name) && !world_.alive(entry.entity));
        });
        for (const SceneEntity* node : nodes) {
            if (spawned_.contains(node) && !node->path.empty()) names->set(live_.at(node->node.id), node->path);
        }
    }

    const IndexedBake& before_;
    const IndexedBake& after_;
    const std::map<std::string, Entity>& names_;
    World& world_;
    Entity top_;
    std::uint64_t top_id_;
    /// The instance's entities, by their `PrefabNode::id`.
    std::unordered_map<std::uint64_t, Entity> live_;
    std::set<const SceneEntity*> spawned_;
};

}  // namespace

void patch_placements(const BakedScene& before, BakedScene& after, World& world) {
    const IndexedBake old_bake(before);
    const IndexedBake new_bake(after);
    std::map<std::string, Entity> names;
    if (const auto* const all = world.try_singleton<const Names>()) {
        for (const Names::Entry& entry : all->entries) names.emplace(entry.name, entry.entity);
    }
    for (const Entity entity : world.query<With<PrefabNode>, Including<Prefab>, Including<Disabled>>().entities()) {
        const auto* const node = world.try_get<const PrefabNode>(entity);
        if (node && old_bake.by_top.contains(node->id) && new_bake.by_top.contains(node->id))
            InstancePatch(old_bake, new_bake, names, world, entity).apply(after.callbacks);
    }
}

}  // namespace shoal::detail
