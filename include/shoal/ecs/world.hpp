#pragma once

#include <shoal/core/function.hpp>
#include <shoal/ecs/detail/caches.hpp>
#include <shoal/ecs/detail/singletons.hpp>
#include <shoal/ecs/detail/spawn_many.hpp>
#include <shoal/ecs/detail/structural_changes.hpp>
#include <shoal/ecs/entity.hpp>
#include <shoal/ecs/groups.hpp>
#include <shoal/ecs/lookup.hpp>
#include <shoal/ecs/query.hpp>
#include <shoal/ecs/relations.hpp>

namespace shoal {

namespace detail {

class EventChannelBase;
class ScheduleState;

/// State outside a world that its saves hold, without its C++ type. See `RunHooks::add_state`.
struct ExternalStateEntry {
    const TypeInfo* type;
    /// Assigns the present state to `value`, an object of `type`. Empty for state that is only ever loaded.
    Function<void(void* value)> save;
    Function<Status(const void* value)> load;
    Function<bool()> has_own_file;
};

/// The objects attached to a world whose state a snapshot or a save must capture and restore along with the entities.
struct WorldAttachments {
    std::vector<ScheduleState*> schedules;
    std::vector<EventChannelBase*> channels;
    std::vector<ExternalStateEntry> external;
    /// Tells which singletons the world's owner needs; see `serialization::require_singletons`. It may be empty.
    Function<bool(const TypeInfo& type, const void* value)> relies_on;
    std::uint64_t restores = 0;
};

}  // namespace detail

/// Entities, their components, and singletons. Worlds share nothing, so any number can run side by side.
///
/// Spawning, destroying, adding, removing and relating are *structural changes*. They may move entities, so they end
/// every reference to a component. They need the world to themselves: no query may be iterating, and no other system
/// running.
class World {
public:
    /// A world that does everything on the calling thread.
    World();
    /// A world whose parallel queries and systems use `jobs`, which must outlive it.
    explicit World(JobSystem& jobs);
    World(const World&) = delete;
    World& operator=(const World&) = delete;
    ~World();

    /// Makes an entity with these components.
    template <class... Components>
    Entity spawn(Components... components) {
        const detail::TypeList types = detail::spawn_list<Components...>();
        detail::StructuralChanges::Spawned spawned;
        if constexpr ((detail::is_shared<Components> || ...)) {
            const void* const values[] = {&components...};
            spawned = structural_.begin_spawn(types, [&](std::size_t i) { return values[i]; });
        } else {
            spawned = structural_.begin_spawn(types);
        }
        [[maybe_unused]] std::size_t index = 0;
        (construct(spawned, index++, components), ...);
        structural_.finish_spawn(spawned);
        return spawned.entity;
    }

    /// Makes `count` entities at once. Their components start with default values, and are then passed to
    /// `prepare(index, [Entity,] components...)`, without the tags.
    template <class... Components, class F>
    void spawn_many(std::size_t count, F&& prepare) {
        detail::spawn_many<Components...>(structural_, count, prepare);
    }

    /// Makes a copy of an entity and its group, without `Prefab` tags and cleanup components. References from one
    /// member of a group to another lead to the copies.
    Entity instantiate(Entity prefab) {
        Entity instance;
        structural_.instantiate(prefab, 1, &instance);
        return instance;
    }

    /// Makes `count` instances of a prefab at once.
    void instantiate(Entity prefab, std::size_t count) { structural_.instantiate(prefab, count, nullptr); }

    /// Makes an instance of a prefab for each element of `out`, and stores its handle there.
    void instantiate(Entity prefab, std::span<Entity> out) { structural_.instantiate(prefab, out.size(), out.data()); }

    /// Destroys an entity and its group. Returns false, and does nothing, if the entity is already dead.
    bool destroy(Entity entity) { return structural_.destroy(entity); }

    /// Destroys every entity of a query, chunk by chunk, and returns how many it had.
    template <class... Terms>
    std::size_t destroy(const Query<Terms...>& query) {
        return structural_.destroy(query.view_);
    }

    /// Whether the entity exists and has not been destroyed. The remains that cleanup components leave are not alive.
    bool alive(Entity entity) const { return storage_.alive(entity); }

    /// The number of entities, with the hidden ones: prefabs, disabled ones, remains, and those that wait in pools.
    std::size_t entity_count() const { return storage_.entities().count(); }

    /// Gives a living entity a component. If the entity has a T already, the value is replaced.
    template <class T>
    void add(Entity entity, T component = {}) {
        if constexpr (detail::is_sparse<T>) {
            detail::editable_info<T>();
            structural_.add_sparse(entity, component);
        } else {
            structural_.add(entity, detail::editable_info<T>(), &component);
        }
    }

    /// Gives a copy of `component` to every entity of a query, chunk by chunk, and returns how many the query had.
    template <class T, class... Terms>
    std::size_t add(const Query<Terms...>& query, T component = {}) {
        static_assert(std::is_copy_constructible_v<T>, "A component that is added to a whole query must be copyable");
        return structural_.add(query.view_, detail::editable_info<T>(), &component);
    }

    /// Removes a component. Returns false, and does nothing, if the entity is dead or has no T.
    template <class T>
    bool remove(Entity entity) {
        if constexpr (detail::is_sparse<T>) return structural_.remove_sparse<std::remove_const_t<T>>(entity);
        return structural_.remove(entity, detail::editable_info<T>());
    }

    /// Removes T from those entities of a query that have it, chunk by chunk, and returns how many the query had.
    template <class T, class... Terms>
    std::size_t remove(const Query<Terms...>& query) {
        return structural_.remove(query.view_, detail::editable_info<T>());
    }

    /// Joins a living source to a living target by the relation R. If they have such a pair already, its value is
    /// replaced. The pair ends with either entity, and makes no archetype.
    template <class R>
    void relate(Entity source, R value, Entity target) {
        structural_.relate(source, detail::relation_info<R>(), &value, target);
    }
    /// Like the other `relate`, with the default value.
    template <class R>
    void relate(Entity source, Entity target) {
        relate(source, R{}, target);
    }

    /// Ends a pair. Returns false, and does nothing, if there is no such pair.
    template <class R>
    bool unrelate(Entity source, Entity target) {
        return structural_.unrelate(source, detail::relation_info<R>(), target);
    }

    /// The value of a pair, or null if there is no such pair. The call counts as changing R, unless R is const.
    template <class R>
    R* related(Entity source, Entity target) {
        return relation<R>().related(source, target);
    }
    template <class R>
    const R* related(Entity source, Entity target) const {
        return relation<R>().related(source, target);
    }

    /// The targets of a source, in the order of relating. A dead entity has none.
    template <class R>
    RelatedEntities targets(Entity source) const {
        return relation<R>().targets(source);
    }
    /// The sources of a target, in the order of relating. A dead entity has none.
    template <class R>
    RelatedEntities sources(Entity target) const {
        return relation<R>().sources(target);
    }

    /// A handle for random access to the pairs of relation R, which jobs may use.
    template <class R>
    RelationLookup<R> relation() {
        return RelationLookup<R>(storage_);
    }
    template <class R>
    RelationLookup<const R> relation() const {
        return RelationLookup<const R>(storage_);
    }

    /// Removes `Disabled` from a living entity and its group, or adds it. This is a structural change.
    void set_enabled(Entity entity, bool enabled) { structural_.set_enabled(entity, enabled); }

    /// Whether the entity is alive and not `Disabled`.
    bool enabled(Entity entity) const { return alive(entity) && !has<Disabled>(entity); }

    /// Switches an enableable component that the entity has. Nothing moves. Threads that do this at the same time need
    /// a `Toggle` or a `Lookup`.
    template <class T>
    void set_enabled(Entity entity, bool enabled) {
        lookup<T>().bit_to_write(entity).set(enabled);
    }

    /// Whether the entity has an enableable component, and it is on.
    template <class T>
    bool enabled(Entity entity) const {
        return lookup<T>().enabled(entity);
    }

    /// Makes `child` the last child of `parent`, or with a default handle, of nobody. It stays where it is if it has
    /// that parent already. Both must be alive. A cycle is an error, and changes nothing.
    Status set_parent(Entity child, Entity parent) { return structural_.set_parent(child, parent); }

    /// Visits the children of an entity in order. A dead entity has none.
    void each_child(Entity parent, FunctionRef<void(Entity)> visit) const;

    /// A living entity and the other members of its group, the entity first. The result lasts
    /// until the next structural change or `group_of`. Like a structural change, the call needs the world to itself.
    std::span<const Entity> group_of(Entity entity) { return structural_.group_of(entity); }

    /// Whether an entity has a T. A dead entity has no components, except that remains keep their cleanup components.
    /// An entity has a relation if it is the source of any of its pairs.
    template <class T>
    bool has(Entity entity) const {
        return storage_.has(storage_.locate(entity), detail::component_info<T>());
    }

    /// An entity's component. Fails a check, in every build, if the entity is dead or has no T. The call counts as
    /// changing T, unless T is const.
    template <class T>
    detail::Accessible<T>& get(Entity entity) {
        return lookup<T>()[entity];
    }
    template <class T>
    const T& get(Entity entity) const {
        return lookup<T>()[entity];
    }

    /// Like `get`, but null if the entity is dead or has no T.
    template <class T>
    detail::Accessible<T>* try_get(Entity entity) {
        return lookup<T>().try_get(entity);
    }
    template <class T>
    const T* try_get(Entity entity) const {
        return lookup<T>().try_get(entity);
    }

    /// A handle for random access to component T, which jobs may use.
    template <class T>
    Lookup<detail::Accessible<T>> lookup() {
        return Lookup<detail::Accessible<T>>(storage_);
    }
    template <class T>
    Lookup<const T> lookup() const {
        return Lookup<const T>(storage_);
    }

    /// Adds a lifecycle hook (an observer). The world calls `hook(Entity [, T&] [, Commands&])` whenever an entity has
    /// gained a T, or is about to lose one, whatever the cause. A hook makes structural changes through those commands,
    /// which are applied before the outermost causing call returns. Replacing a value counts as losing and gaining one.
    /// The end of the world calls no hooks. The hook of a relation hears of each pair, and takes `(Entity source,
    /// Entity target [, T&] [, Commands&])`.
    template <class T, class F>
    HookId on_add(F hook) {
        return structural_.add_hook(detail::component_info<T>(), detail::HookEvent::added,
                                    detail::make_hook<T>(std::move(hook)));
    }
    template <class T, class F>
    HookId on_remove(F hook) {
        return structural_.add_hook(detail::component_info<T>(), detail::HookEvent::removing,
                                    detail::make_hook<T>(std::move(hook)));
    }

    /// Removes a hook. Returns false if it was removed before.
    bool remove_hook(HookId hook) { return structural_.remove_hook(hook); }

    /// Calls `changes`, and holds back the commands that hooks record until it returns.
    void defer_hook_commands(FunctionRef<void()> changes) { structural_.defer_hook_commands(changes); }

    /// Fails a check if a structural change would fail one now. `action` completes the message "cannot ...".
    void require_exclusive(const char* action) const { storage_.require_unfrozen(action); }

    /// Frees the shared values that no entity has, and their archetypes. An App does this after each tick and picture.
    void collect_garbage() { storage_.collect_garbage(); }

    /// How often a snapshot or a save has been restored into this world.
    std::uint64_t restore_count() const { return attachments_.restores; }

    /// The present moment in the world's changes, for `Query::since`.
    Checkpoint checkpoint() const { return Checkpoint{storage_.advance_clock()}; }

    /// A query over this world. The first call with a list of terms builds the cache that later ones share.
    template <class... Terms>
    Query<Terms...> query() {
        return Query<Terms...>(storage_);
    }
    template <class... Terms>
    Query<Terms...> query() const {
        static_assert(!Query<Terms...>::TermList::writes,
                      "A query on a const World can only read: write its components as const T");
        return Query<Terms...>(storage_);
    }

    /// Sets the world's one value of type T, a singleton (or resource). A new singleton is a structural change; after
    /// that it keeps its address.
    template <class T>
    T& set_singleton(T value) {
        static_assert(alignof(T) <= detail::cache_line, "A singleton may be aligned to 64 bytes at most");
        if (has_singleton<T>()) return replace(singleton<T>(), value);
        storage_.require_unfrozen("add the singleton ", &type_info<T>);
        ::new (singletons_.memory_for(type_info<T>)) T(std::move(value));
        singletons_.mark_constructed(type_info<T>);
        return singleton<T>();
    }

    /// Removes a singleton, which is a structural change. Returns false if there was none.
    template <class T>
    bool remove_singleton() {
        storage_.require_unfrozen("remove the singleton ", &type_info<T>);
        return singletons_.remove(type_info<T>);
    }

    template <class T>
    bool has_singleton() const {
        return singletons_.find(type_info<std::remove_const_t<T>>) != nullptr;
    }

    /// The singleton of type T. Fails a check, in every build, if there is none. `singleton<const T>` only reads.
    template <class T>
    T& singleton() {
        return require_singleton<T>();
    }
    template <class T>
    const T& singleton() const {
        return require_singleton<const T>();
    }

    /// The singleton of type T, or null if there is none.
    template <class T>
    T* try_singleton() {
        return find_singleton<T>();
    }
    template <class T>
    const T* try_singleton() const {
        return find_singleton<const T>();
    }

    /// The world's one T for data that follows from its state, such as a spatial index. The first call makes it, as
    /// `T(world)`. No snapshot, save or hash sees it, so the simulation must give the same results without it. Any
    /// thread may ask for it, and T itself must guard against two that use it at once.
    template <class T>
    T& cache() const {
        const auto make = [this]() -> std::shared_ptr<void> { return std::make_shared<T>(*this); };
        return *static_cast<T*>(caches_.find(type_info<detail::CacheKey<T>>, make));
    }

    /// Destroys every `cache`, which changes no result. Like a structural change, it needs the world to itself.
    void drop_caches() {
        require_exclusive("drop the caches");
        caches_.clear();
    }

    /// Visits every entity in storage order, hidden ones too, but for those that wait in pools. For tools that know no
    /// types at compile time.
    void each_entity(FunctionRef<void(Entity)> visit) const;

    /// Visits each component of an entity, with tags and sparse ones, but not its pairs. A dead entity has none.
    void each_component(Entity entity, FunctionRef<void(const TypeInfo& type, const void* value)> visit) const;

    /// A checksum, for finding a desync, of what decides the world's future: its entities and their order, the ids that
    /// come next, and every field of every reflected component and singleton. Transient types, and those without
    /// SHOAL_REFLECT, are left out. The world remembers the hash of each chunk, so the cost follows what has been
    /// written.
    std::uint64_t state_hash() const;

    JobSystem& jobs() const { return storage_.jobs(); }

private:
    friend struct detail::WorldInternals;

    template <class T>
    void construct(detail::StructuralChanges::Spawned& spawned, std::size_t index, T& source) noexcept {
        if constexpr (detail::is_sparse<T>) {
            structural_.add_sparse(spawned, type_info<T>, &source);
        } else if constexpr (!detail::is_tag<T> && !detail::is_shared<T>) {
            detail::move_into(spawned.memory(index), source);
        }
    }

    /// Replaces `old` by destroying and constructing it, since a type with a const or reference member cannot be
    /// assigned.
    template <class T>
    static T& replace(T& old, T& source) noexcept {
        old.~T();
        return *::new (static_cast<void*>(&old)) T(std::move(source));
    }

    template <class T>
    T* find_singleton() const {
        detail::check_use(storage_, detail::singleton_use<T>(), &storage_.archetype_at({}));
        const TypeInfo& type = type_info<std::remove_const_t<T>>;
        return static_cast<T*>(std::is_const_v<T> ? singletons_.find(type)
                                                  : singletons_.find_to_write(type, storage_.now()));
    }

    template <class T>
    T& require_singleton() const {
        T* value = find_singleton<T>();
        if (!value) detail::Singletons::fail_missing(type_info<std::remove_const_t<T>>);
        return *value;
    }

    std::unique_ptr<JobSystem> own_jobs_;
    /// The singletons are declared before the storage and so outlive it, since a component's destructor may use a
    /// singleton.
    detail::Singletons singletons_;
    detail::Storage storage_;
    detail::StructuralChanges structural_{*this, storage_};
    detail::WorldAttachments attachments_;
    detail::Caches caches_;
};

namespace detail {

/// Gives the other classes of the ecs module the private members of worlds and queries. Other modules use
/// <shoal/ecs/untyped.hpp>.
struct WorldInternals {
    static StructuralChanges& structural_changes(World& world) { return world.structural_; }
    static const Storage& storage(const World& world) { return world.storage_; }
    static Singletons& singletons(World& world) { return world.singletons_; }
    static const Singletons& singletons(const World& world) { return world.singletons_; }
    static WorldAttachments& attachments(World& world) { return world.attachments_; }
    static const WorldAttachments& attachments(const World& world) { return world.attachments_; }

    template <class T>
    static Lookup<T> lookup(World& world) {
        return Lookup<T>(world.storage_);
    }

    template <class... Terms>
    static const QueryView& view(const Query<Terms...>& query) {
        return query.view_;
    }
    template <class... Terms>
    static QueryView& view(Query<Terms...>& query) {
        return query.view_;
    }
};

}  // namespace detail
}  // namespace shoal
