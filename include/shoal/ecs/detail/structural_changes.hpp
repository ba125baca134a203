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
struct PairCopy;

/// Makes the structural changes of a world, without C++ types. World and Commands both forward to this class, which
/// adds to the Storage what components mean: hooks, cleanup, groups, parents and the rules of relations.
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

        /// The memory for the value of `types[index]`, a type that must be neither shared nor sparse.
        void* memory(std::size_t index) const { return columns[index]->in_tail(row); }
    };

    /// Adds an entity with these components, none of them shared. `types` must have static storage. The caller
    /// constructs the values, and then calls `finish_spawn`.
    Spawned begin_spawn(TypeList types);
    /// Like the other `begin_spawn`, for a list with shared components. `value(i)` gives the address of the value for
    /// `types[i]`.
    Spawned begin_spawn(TypeList types, FunctionRef<const void*(std::size_t)> value);
    /// Gives a new entity one of its sparse components, by moving from `value`.
    void add_sparse(Spawned& spawned, const TypeInfo& type, void* value) {
        add_without_hooks(spawned.entity, type, value);
        spawned.has_hooks = storage_.archetype_of(spawned.entity).has_hooks;
    }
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

    /// The typed forms of `add` and `remove` for a sparse component, whose common case is inline.
    template <class T>
    [[gnu::always_inline]] void add_sparse(Entity entity, T& value) {
        storage_.require_unfrozen("add ", &type_info<T>);
        SparseColumn* const column = storage_.sparse_column(type_info<T>);
        if (column && !column->has_hooks) [[likely]] {
            // Only a chunk of living entities has a page.
            const EntityLocation location = storage_.locate(entity);
            const SparseChunk& part = column->chunk(location.chunk());
            if (part.values && !has_row(part.present, location.row())) [[likely]] {
                return storage_.emplace_sparse(*column, location, type_info<T>.size,
                                               [&](void* memory) { move_into(memory, value); });
            }
        }
        T moved = std::move(value);  // Keeps the address of `value` from escaping, so it can stay in registers.
        add(entity, type_info<T>, &moved);
    }
    template <class T>
    [[gnu::always_inline]] bool remove_sparse(Entity entity) {
        storage_.require_unfrozen("remove ", &type_info<T>);
        SparseColumn* const column = storage_.sparse_column(type_info<T>);
        if (!column || column->has_hooks) [[unlikely]] {
            return remove(entity, type_info<T>);
        }
        const EntityLocation location = storage_.locate(entity);
        if (!has_row(column->chunk(location.chunk()).present, location.row())) return false;
        reinterpret_cast<T*>(column->find(location, type_info<T>.size))->~T();
        storage_.vacate_sparse(*column, location);
        return true;
    }

    /// Adds a pair, or replaces its value, by moving from `value`.
    void relate(Entity source, const TypeInfo& relation, void* value, Entity target);
    bool unrelate(Entity source, const TypeInfo& relation, Entity target);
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
    /// The quick forms of `park` and `revive`, for an entity that is a group of its own and has no hooks. For any
    /// other, and for a wrong argument, they change nothing and return a result that tests false.
    Entity park_alone(Entity entity, const TypeInfo& kept);
    bool revive_alone(Entity parked, Entity prefab, const TypeInfo& kept);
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
    void plan_revival(Archetype& waiting, Archetype& prefab, const TypeInfo& kept);
    void link_child(Entity child, Entity parent);

    // The next five members call hooks, and leave the commands that those record for the caller to flush.
    void add_with_hooks(Entity entity, const TypeInfo& type, void* value);
    bool remove_with_hooks(Entity entity, const TypeInfo& type);
    bool unrelate_with_hooks(SparseColumn& column, Entity source, Entity target);
    void destroy_group(Entity entity);
    void instantiate_group(Entity prefab, std::size_t count, Entity* out);
    /// Turns `copies_`, which are raw copies of the members of `group_`, into a group of their own: remaps their entity
    /// references, links them to parents, gives them `pairs` and calls their add hooks.
    void finish_copies(std::span<PairCopy> pairs);
    /// Copies the pairs of which the members of a group, in any world, are the sources. That may throw, so it comes
    /// before the members are copied. `with_outsiders` includes those whose targets are outside the group.
    static std::vector<PairCopy> copy_pairs(const Storage& from, const EntityGroup& group, bool with_outsiders);
    /// Relates the counterparts of the entities of such copies, which then name the new pairs.
    void link_copies(std::span<PairCopy> pairs, FunctionRef<Entity(Entity)> counterpart);
    void call_relate_hooks(std::span<const PairCopy> pairs);
    /// Calls the hooks for the pairs that end with a member of `group_`.
    void call_unrelate_hooks(Entity member);
    /// Passes each Entity field of `entity` through `map`, in its sparse components and those that `pattern` has.
    void remap_components(Entity entity, const Archetype& pattern, FunctionRef<Entity(Entity)> map);
    /// Calls the remove hooks of the members of `group_`, ends their pairs, and detaches them from parents outside the
    /// group.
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
