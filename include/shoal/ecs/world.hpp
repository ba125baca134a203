#pragma once

#include <shoal/core/function.hpp>
#include <shoal/ecs/detail/singletons.hpp>
#include <shoal/ecs/entity.hpp>
#include <shoal/ecs/lookup.hpp>
#include <shoal/ecs/query.hpp>

namespace shoal {

/// Entities, their components, and singletons. Worlds share nothing, so any number can run side by side.
///
/// Spawning, destroying, adding and removing are *structural changes*. They move entities, so they end every reference
/// to a component. They need the world to themselves: no query may be iterating, and no other system running.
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
        static_assert(detail::distinct<Components...>, "An entity has at most one component of each type");
        const auto [entity, place] = storage_.spawn(detail::component_list<Components...>);
        (construct(storage_.find(place, type_info<Components>), components), ...);
        return entity;
    }

    /// Makes a copy of an entity, without its `Prefab` tag.
    Entity instantiate(Entity prefab) {
        Entity instance;
        storage_.instantiate(prefab, 1, &instance);
        return instance;
    }

    /// Makes `count` copies at once.
    void instantiate(Entity prefab, std::size_t count) { storage_.instantiate(prefab, count, nullptr); }

    /// Makes a copy for each element of `out`, and stores its handle there.
    void instantiate(Entity prefab, std::span<Entity> out) { storage_.instantiate(prefab, out.size(), out.data()); }

    /// Returns false, and does nothing, if the entity is already dead.
    bool destroy(Entity entity) { return storage_.destroy(entity); }

    bool alive(Entity entity) const { return static_cast<bool>(storage_.place_of(entity)); }

    /// Counts prefabs too.
    std::size_t entity_count() const { return storage_.entity_count(); }

    /// Gives a living entity a component. If it has one already, that takes the new value and nothing moves.
    template <class T>
    void add(Entity entity, T component = {}) {
        if (!has<T>(entity)) {
            construct(storage_.add(entity, type_info<T>), component);
        } else if constexpr (!detail::is_tag<T>) {
            replace(get<T>(entity), component);
        }
    }

    /// Returns false, and does nothing, if the entity is dead or has no T.
    template <class T>
    bool remove(Entity entity) {
        return storage_.remove(entity, detail::component_info<T>());
    }

    /// False for a dead entity.
    template <class T>
    bool has(Entity entity) const {
        return lookup<T>().has(entity);
    }

    /// Fails a check, in every build, if the entity is dead or has no T. `get<const T>` only reads.
    template <class T>
    T& get(Entity entity) {
        return lookup<T>()[entity];
    }
    template <class T>
    const T& get(Entity entity) const {
        return lookup<T>()[entity];
    }

    /// Null if the entity is dead or has no T.
    template <class T>
    T* try_get(Entity entity) {
        return lookup<T>().try_get(entity);
    }
    template <class T>
    const T* try_get(Entity entity) const {
        return lookup<T>().try_get(entity);
    }

    template <class T>
    Lookup<T> lookup() {
        return Lookup<T>(storage_);
    }
    template <class T>
    Lookup<const T> lookup() const {
        return Lookup<const T>(storage_);
    }

    /// The first call with a list of terms builds its cache.
    template <class... Terms>
    Query<Terms...> query() {
        return Query<Terms...>(storage_);
    }
    template <class... Terms>
    Query<Terms...> query() const {
        static_assert(((detail::TermTraits<Terms>::term.fetch != detail::Term::Fetch::write) && ...),
                      "A query on a const World can only read: write its components as const T");
        return Query<Terms...>(storage_);
    }

    /// Sets the world's one value of type T. A new singleton is a structural change; after that it keeps its address.
    template <class T>
    T& set_singleton(T value) {
        if (has_singleton<T>()) return replace(singleton<T>(), value);
        storage_.require_unfrozen("add the singleton ", &type_info<T>);
        singletons_.adopt({&type_info<T>, new T(std::move(value)), [](void* old) { delete static_cast<T*>(old); }});
        return singleton<T>();
    }

    /// Returns false if there was none.
    template <class T>
    bool remove_singleton() {
        storage_.require_unfrozen("remove the singleton ", &type_info<T>);
        return singletons_.remove(type_info<T>);
    }

    template <class T>
    bool has_singleton() const {
        return singletons_.find(type_info<std::remove_const_t<T>>) != nullptr;
    }

    /// Fails a check, in every build, if there is none. `singleton<const T>` only reads.
    template <class T>
    T& singleton() {
        return require_singleton<T>();
    }
    template <class T>
    const T& singleton() const {
        return require_singleton<const T>();
    }

    /// Null if there is none.
    template <class T>
    T* try_singleton() {
        return find_singleton<T>();
    }
    template <class T>
    const T* try_singleton() const {
        return find_singleton<const T>();
    }

    /// Visits every entity, prefabs too, in storage order. For tools that know no types at compile time.
    void each_entity(FunctionRef<void(Entity)> visit) const;

    /// Visits each component of an entity, tags too. A dead entity has none.
    void each_component(Entity entity, FunctionRef<void(const TypeInfo& type, const void* value)> visit) const;

    /// A hash of what decides the world's future: its entities and their order, the ids that come next, and every
    /// field of every reflected component and singleton. Types without SHOAL_REFLECT are left out.
    std::uint64_t state_hash() const;

    JobSystem& jobs() const { return storage_.jobs(); }

private:
    friend class Schedule;

    template <class T>
    static void construct(void* memory, T& source) noexcept {
        if constexpr (!detail::is_tag<T>) ::new (memory) T(std::move(source));
    }

    /// Needs no assignment operator, which a type with a const or reference member lacks.
    template <class T>
    static T& replace(T& old, T& source) noexcept {
        old.~T();
        return *::new (static_cast<void*>(&old)) T(std::move(source));
    }

    template <class T>
    T* find_singleton() const {
        detail::check_use(storage_, detail::singleton_use<T>(), &storage_.archetype_at({}));
        return static_cast<T*>(singletons_.find(type_info<std::remove_const_t<T>>));
    }

    template <class T>
    T& require_singleton() const {
        T* value = find_singleton<T>();
        if (!value) detail::Singletons::fail_missing(type_info<std::remove_const_t<T>>);
        return *value;
    }

    std::unique_ptr<JobSystem> own_jobs_;
    /// Declared before the storage, so that a component may refer to a singleton to the last.
    detail::Singletons singletons_;
    detail::Storage storage_;
};

}  // namespace shoal
