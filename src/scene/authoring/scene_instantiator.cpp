#include <shoal/ecs/snapshot.hpp>
#include <shoal/ecs/untyped.hpp>
#include <shoal/scene/names.hpp>
#include <shoal/transform/local_to_world.hpp>

#include "scene/authoring/baked_scene.hpp"

namespace shoal::detail {
namespace {

class Delivery {
public:
    Delivery(Draft& draft, World& target) : draft_(draft), target_(target) {}

    void run(FunctionRef<void()> after_singletons) {
        target_.set_singleton(Seed{draft_.seed});
        target_.defer_hook_commands([&] {
            copy_entities();
            move_singletons();
            after_singletons();
            enter_names();
        });
        for (Draft::Finish& finish : draft_.finishes) {
            if (finish.member && finish.member->root->role == Description::Role::spawner) continue;
            const Entity made = finish.member ? counterpart(finish.member->entity) : Entity{};
            finish.call(target_, {&made, target_.alive(made) ? 1U : 0U});
        }
        for (const Draft::Spawner& spawner : draft_.spawners) spawn(spawner);
    }

private:
    Entity counterpart(Entity drafted) const {
        if (drafted.index >= Entity::max_count) return draft_.outsiders[drafted.index - Entity::max_count];
        return draft_.world.alive(drafted) ? copies_[drafted.index] : Entity{};
    }

    void copy_entities() {
        std::vector<Entity> drafted;
        draft_.world.each_entity([&](Entity entity) {
            if (draft_.world.alive(entity)) drafted.push_back(entity);
        });
        std::ranges::sort(drafted);
        // Only a baker can have added what cannot be copied, so a failure is the programmer's.
        const std::vector<Entity> made =
            *shoal::copy_entities(draft_.world, drafted, target_, {.cleanup_components = true});
        copies_.resize(drafted.empty() ? 0 : drafted.back().index + 1);
        for (std::size_t i = 0; i < made.size(); ++i) copies_[drafted[i].index] = made[i];
    }

    void move_singletons() {
        for (const untyped::Singleton& drafted_singleton : untyped::singletons(draft_.world)) {
            const TypeInfo* const type = drafted_singleton.type;
            void* const value = untyped::singleton_to_write(draft_.world, *type);
            untyped::map_entities(*type, value, [&](Entity drafted) { return counterpart(drafted); });
            untyped::set_singleton(target_, *type, value);
        }
    }

    void enter_names() {
        std::map<Entity, std::string_view> named;
        for (const Cast::Member& member : draft_.cast.members) {
            if (!member.path.empty() && counterpart(member.entity)) named[counterpart(member.entity)] = member.path;
        }
        if (!named.empty() && !target_.has_singleton<Names>()) target_.set_singleton(Names());
        for (const auto& [entity, path] : named) target_.singleton<Names>().set(entity, path);
    }

    void spawn(const Draft::Spawner& spawner) {
        const Entity pattern = counterpart(spawner.pattern->entity);
        if (!target_.alive(pattern)) return;
        const std::span<const Entity> members = target_.group_of(pattern);
        const std::vector<Entity> group(members.begin(), members.end());
        std::vector<Entity> instances(spawner.count);
        target_.defer_hook_commands([&] {
            target_.instantiate(pattern, instances);
            for (const Scatter& range : spawner.ranges) scatter(range, instances);
            if (spawner.ranges.empty()) return;
            for (const Entity instance : instances) update_local_to_world(target_, instance);
        });

        // What the pattern merely links to is not its own, and stays.
        for (const Cast::Member& member : draft_.cast.members) {
            if (group.size() > 1 && member.root == spawner.pattern->root)
                target_.remove<Linked>(counterpart(member.entity));
        }
        target_.destroy(pattern);
        std::erase_if(instances, [&](Entity instance) { return !target_.alive(instance); });

        for (Draft::Finish& finish : draft_.finishes) {
            if (!finish.member || finish.member->root != spawner.pattern->root) continue;
            const std::size_t position = std::ranges::find(group, counterpart(finish.member->entity)) - group.begin();
            position == 0 ? finish.call(target_, instances) : finish.call(target_, members_at(position, instances));
        }
    }

    void scatter(const Scatter& range, std::span<const Entity> instances) {
        const TypeInfo& type = range.component_type();
        for (std::size_t i = 0; i < instances.size(); ++i)
            range.draw(i, untyped::get_to_write(target_, instances[i], type));
    }

    /// An instance's group has the order of its pattern's.
    std::vector<Entity> members_at(std::size_t position, std::span<const Entity> instances) {
        std::vector<Entity> found;
        for (const Entity instance : instances) {
            const std::span<const Entity> group =
                target_.alive(instance) ? target_.group_of(instance) : std::span<const Entity>();
            if (position < group.size()) found.push_back(group[position]);
        }
        return found;
    }

    Draft& draft_;
    World& target_;
    /// By the index in the draft.
    std::vector<Entity> copies_;
};

}  // namespace

Entity Draft::stand_in_for(Entity outside) {
    if (!outside) return {};
    outsiders.push_back(outside);
    return {static_cast<std::uint32_t>(Entity::max_count + outsiders.size() - 1), 1};
}

void Draft::deliver(World& target, FunctionRef<void()> after_singletons) && {
    Delivery(*this, target).run(after_singletons);
}

}  // namespace shoal::detail
