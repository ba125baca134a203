#pragma once

#include <shoal/core/result.hpp>
#include <shoal/ecs/detail/query_state.hpp>
#include <shoal/ecs/hook.hpp>

namespace shoal {
class World;
}

namespace shoal::detail {

class EntityGroup;
class Hooks;
struct EntityReference;

/// Makes the structural changes of a world, without C++ types. World and Commands both forward to this class, which
/// adds to the Storage what components mean: hooks, cleanup, groups and parents.
///
/// A public member that changes the world checks its arguments first, and ends by applying the commands that hooks have
/// recorded.
class StructuralChanges {
public:
    StructuralChanges(World& world, Storage& storage);
    StructuralChanges(const StructuralChanges&) = delete;
    StructuralChanges& operator=(const StructuralChanges&) = delete;
    ~StructuralChanges();

    Storage& storage() const { return storage_; }

    /// A new entity whose component values are not constructed yet.
    struct Spawned {
        Entity entity;
        std::uint32_t row;
        bool has_hooks;
        const Column* const* columns;

        /// The memory for the value of `types[index]`, a type that must not be shared.
        void* memory(std::size_t index) const { return columns[index]->in_tail(row); }
    };

    /// Adds an entity with these components, none of them shared. `types` must have static storage. The caller
    /// constructs the values, and then calls `finish_spawn`.
    Spawned begin_spawn(TypeList types);
    /// Like the other `begin_spawn`, for a list with shared components. `value(i)` gives the address of the value for
    /// `types[i]`.
    Spawned begin_spawn(TypeList types, FunctionRef<const void*(std::size_t)> value);
    void finish_spawn(const Spawned& spawned) {
        if (spawned.has_hooks) call_add_hooks(spawned.entity);
    }

    /// Spawns `count` entities, with no shared component. For each range of new rows, `construct` makes the values, and
    /// `prepare` then sees them with their entity ids.
    void spawn_many(TypeList types, std::size_t count, FunctionRef<void(const RowRange&)> construct,
                    FunctionRef<void(const RowRange&)> prepare);

    /// Makes `count` copies of `prefab` and its group. `out` is null, or receives the `count` new handles.
    void instantiate(Entity prefab, std::size_t count, Entity* out);
    /// Copies entities of any world, with their groups, and returns the copies of `entities`.
    Result<std::vector<Entity>> copy_from(const Storage& source, std::span<const Entity> entities, bool with_cleanup);
    bool destroy(Entity entity);
    /// Adds a component to an entity, or replaces its value, by moving from `value`.
    void add(Entity entity, const TypeInfo& type, void* value);
    bool remove(Entity entity, const TypeInfo& type);
    void set_enabled(Entity entity, bool enabled);
    Status set_parent(Entity child, Entity parent);

    /// Bulk changes: each overload that takes a query has the same effect as changing the query's entities one by one,
    /// and returns how many entities the query matched.
    std::size_t destroy(const QueryView& query);
    std::size_t add(const QueryView& query, const TypeInfo& type, const void* value);
    std::size_t remove(const QueryView& query, const TypeInfo& type);

    /// Takes a living group out of play for a pool, as destroying it would, but keeps its memory. Returns the new id of
    /// `entity`. If the group has a cleanup component other than `kept` on `entity`, nothing changes and the result is
    /// a default handle.
    Entity park(Entity entity, const TypeInfo& kept);
    /// Turns a parked group into a new instance of `prefab`, with the component `kept` still on its root. Values are
    /// assigned, so they keep the memory that they own. Returns false, and changes nothing, if the two groups differ in
    /// size.
    bool revive(Entity parked, Entity prefab, const TypeInfo& kept);
    /// Destroys a parked group, without calling hooks.
    void discard(Entity parked);

    /// Calls `changes`, and holds back the commands of hooks until it returns.
    void defer_hook_commands(FunctionRef<void()> changes);
    /// Calls `changes` with all hooks muted. The changes must leave nothing behind that a hook should have seen.
    void without_hooks(FunctionRef<void()> changes);

    /// Calls `changes` with all hooks replaced by `removing`, which sees each value of one of `types` just before it is
    /// removed.
    void with_other_hooks(TypeList types, FunctionRef<void(Entity, const TypeInfo&, void*)> removing,
                          FunctionRef<void()> changes);

    /// The members of a living entity's group, the entity first. The span lasts until the next call of any member of
    /// this class.
    std::span<const Entity> group_of(Entity entity);

    HookId add_hook(const TypeInfo& type, HookEvent event, Hook hook);
    bool remove_hook(HookId id);

private:
    // The next six members check no arguments and call no hooks.
    void add_without_hooks(Entity entity, const TypeInfo& type, void* value);
    void remove_without_hooks(Entity entity, const TypeInfo& type);
    void copy_rows(Entity source, std::size_t count, FunctionRef<void(const RowRange&)> done);
    void overwrite(Entity entity, Entity source, const TypeInfo* kept);
    bool revive_single(Entity parked, Entity prefab, const TypeInfo& kept);
    void link_child(Entity child, Entity parent);

    // The next four members call hooks, and leave the commands that those record for the caller to flush.
    void add_with_hooks(Entity entity, const TypeInfo& type, void* value);
    bool remove_with_hooks(Entity entity, const TypeInfo& type);
    void destroy_group(Entity entity);
    void instantiate_group(Entity prefab, std::size_t count, Entity* out);
    /// Turns `copies_`, which are raw copies of the members of `group_`, into a group of their own: remaps their entity
    /// references, links them to parents and calls their add hooks.
    void finish_copies();
    /// Passes each Entity field of `entity` through `map`, in the components that the archetype `pattern` has.
    void remap_components(Entity entity, const Archetype& pattern, FunctionRef<Entity(Entity)> map);
    /// Calls the remove hooks of the members of `group_`, and detaches the members from parents outside the group.
    void prepare_group_removal();
    /// Takes a child off its parent's list of children. The child keeps its Parent component, with default handles in
    /// it.
    void unlink_child(Entity child);
    void call_add_hooks(const RowRange& range);

    /// The edge that entities of `from` take to gain this component value, or null if they stay in their archetype.
    const ArchetypeEdge* edge_to_add(Archetype& from, const TypeInfo& type, const void* value);
    /// The archetype that instances of `entity` get.
    Archetype& instance_archetype(Entity entity) const;
    /// The archetype of this world that has the components and shared values of `foreign`, which may belong to any
    /// world.
    Archetype& equivalent_archetype(const Archetype& foreign, bool with_cleanup) const;
    bool copies_need_remapping(Entity entity) const;
    void require_copyable(Entity entity) const;
    /// Reports each reference from one member of a group to another that `remap_components` would be unable to replace.
    void check_remappable(const Storage& source, const EntityGroup& group, bool with_cleanup);
    void report_unmapped(const TypeInfo& type, const EntityReference& reference);
    void call_add_hooks(Entity entity);

    Storage& storage_;
    std::unique_ptr<Hooks> hooks_;
    /// The component types that `report_unmapped` has warned of, so that each is named once.
    TypeMap<bool> warned_of_;
    /// Scratch state of single calls, kept here so that steady use allocates nothing.
    std::unique_ptr<EntityGroup> group_;
    std::vector<Entity> copies_;
    std::vector<const Column*> spawn_columns_;
};

}  // namespace shoal::detail
