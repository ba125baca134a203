#pragma once

#include <shoal/core/result.hpp>
#include <shoal/ecs/detail/query_state.hpp>
#include <shoal/ecs/hook.hpp>

namespace shoal {
class World;
}

namespace shoal::detail {

class Group;
class Hooks;
struct Reference;

/// Makes the structural changes of a world, without C++ types: World and Commands are its two typed faces. It adds to
/// the Storage what components mean: hooks, cleanup, groups and parents.
///
/// Every public member checks its arguments first, and ends by applying the commands that hooks have recorded.
class Editor {
public:
    Editor(World& world, Storage& storage);
    Editor(const Editor&) = delete;
    Editor& operator=(const Editor&) = delete;
    ~Editor();

    Storage& storage() const { return storage_; }

    /// A new entity that has no values yet.
    struct Spawned {
        Entity entity;
        std::uint32_t row;
        bool watched;
        const Column* const* columns;

        /// Where the value of `types[index]` belongs, unless that is shared.
        void* memory(std::size_t index) const { return columns[index]->in_tail(row); }
    };

    /// `types` is a constant. The caller constructs the values, and then calls `finish_spawn`.
    Spawned begin_spawn(TypeList types);
    /// The same where some types are shared. `value(i)` is the address of the value for `types[i]`.
    Spawned begin_spawn(TypeList types, FunctionRef<const void*(std::size_t)> value);
    void finish_spawn(const Spawned& spawned) {
        if (spawned.watched) announce(spawned.entity);
    }

    /// For types that are not shared. `construct` makes the values of a run, which `prepare` then sees with their ids.
    void spawn_many(TypeList types, std::size_t count, FunctionRef<void(const Run&)> construct,
                    FunctionRef<void(const Run&)> prepare);

    /// `out` is null, or has room for `count`.
    void instantiate(Entity prefab, std::size_t count, Entity* out);
    /// Copies entities of any world, with their groups, and returns the copies of `entities`.
    Result<std::vector<Entity>> copy_from(const Storage& source, std::span<const Entity> entities, bool with_cleanup);
    bool destroy(Entity entity);
    /// Moves from `value`.
    void add(Entity entity, const TypeInfo& type, void* value);
    bool remove(Entity entity, const TypeInfo& type);
    void set_enabled(Entity entity, bool enabled);
    Status set_parent(Entity child, Entity parent);

    /// Each has the result of the call above for every entity of the query in turn, and returns how many there were.
    std::size_t destroy(const QueryView& query);
    std::size_t add(const QueryView& query, const TypeInfo& type, const void* value);
    std::size_t remove(const QueryView& query, const TypeInfo& type);

    /// Takes a living group out of play as destroying it would, but keeps its memory, and returns a new id to reach it
    /// by. If it has a cleanup component other than `kept` on `entity`, this does nothing and returns a default handle.
    Entity park(Entity entity, const TypeInfo& kept);
    /// Makes a parked group what a new instance of `prefab` would be, but for `kept`. Values are
    /// assigned, so they keep the memory that they own. If the groups differ in size it returns false instead.
    bool revive(Entity parked, Entity prefab, const TypeInfo& kept);
    /// Ends a parked group.
    void discard(Entity parked);

    /// Calls `changes`, and holds back the commands of hooks until it returns.
    void as_one_change(FunctionRef<void()> changes);
    /// For changes that leave nothing which a hook could have seen.
    void without_hooks(FunctionRef<void()> changes);

    /// Calls `changes` with every hook put aside. In their place, `removing` sees each value of `types` that is about
    /// to end.
    void with_other_hooks(TypeList types, FunctionRef<void(Entity, const TypeInfo&, void*)> removing,
                          FunctionRef<void()> changes);

    /// The members of a living entity's group, itself first. They last until the next call of this class.
    std::span<const Entity> group_of(Entity entity);

    HookId add_hook(const TypeInfo& type, Moment moment, Hook hook);
    bool remove_hook(HookId id);

private:
    // These check nothing and call no hooks.
    void store(Entity entity, const TypeInfo& type, void* value);
    void drop(Entity entity, const TypeInfo& type);
    void copy_rows(Entity source, std::size_t count, FunctionRef<void(const Run&)> done);
    void overwrite(Entity entity, Entity source, const TypeInfo* kept);
    bool revive_alone(Entity parked, Entity prefab, const TypeInfo& kept);
    void link(Entity child, Entity parent);

    // These call hooks, and leave their commands waiting.
    void put(Entity entity, const TypeInfo& type, void* value);
    bool take_away(Entity entity, const TypeInfo& type);
    void destroy_group(Entity entity);
    void instantiate_group(Entity prefab, std::size_t count, Entity* out);
    /// Turns `copies_`, which are raw copies of the members of `group_`, into a group of their own.
    void finish_copies();
    /// Replaces each Entity in those components of an entity that `pattern` has.
    void remap_components(Entity entity, const Archetype& pattern, FunctionRef<Entity(Entity)> map);
    /// Calls the hooks for the end of `group_`, and takes it out of the families around it.
    void take_leave();
    /// Takes a child off its parent's list. Its own Parent stays, but names nobody.
    void unlink(Entity child);
    void announce(const Run& run);

    /// Null if the entities of `from` can take the value where they are.
    const Route* route_to_hold(Archetype& from, const TypeInfo& type, const void* value);
    /// Where the copies of an entity go.
    Archetype& pattern_of(Entity entity) const;
    /// This world's counterpart of any world's archetype.
    Archetype& counterpart_of(const Archetype& foreign, bool with_cleanup) const;
    bool copies_need_remapping(Entity entity) const;
    void require_copyable(Entity entity) const;
    /// Reports each reference from one member of a group to another that `remap_components` could not replace.
    void check_remappable(const Storage& source, const Group& group, bool with_cleanup);
    void report_unmapped(const TypeInfo& type, const Reference& reference);
    void announce(Entity entity);

    Storage& storage_;
    std::unique_ptr<Hooks> hooks_;
    /// The types that `report_unmapped` has warned of.
    TypeMap<bool> warned_of_;
    /// Members only so that steady use allocates nothing.
    std::unique_ptr<Group> group_;
    std::vector<Entity> copies_;
    std::vector<const Column*> spawn_columns_;
};

}  // namespace shoal::detail
