#pragma once

#include <shoal/ecs/detail/access.hpp>
#include <shoal/ecs/detail/component.hpp>

namespace shoal {

class World;

/// Finds component T by entity, also from inside jobs. As a system's parameter it declares a read (`const T`) or a
/// write of T. It is cheap to copy, and valid as long as its world.
template <class T>
class Lookup {
public:
    /// Null if the entity is dead or has no T.
    T* try_get(Entity entity) const {
        const detail::Place place = storage_->place_of(entity);
        detail::check_use(*storage_, detail::component_use<T>(), disjoint_ ? nullptr : &storage_->archetype_at(place));
        return static_cast<T*>(storage_->find(place, detail::component_info<T>()));
    }

    /// Fails a check, in every build, if the entity is dead or has no T.
    T& operator[](Entity entity) const {
        T* value = try_get(entity);
        if (!value) storage_->fail_missing(entity, detail::component_info<T>());
        return *value;
    }

    bool has(Entity entity) const {
        return storage_->archetype_at(storage_->place_of(entity)).has(detail::component_info<T>());
    }

    /// A copy that may be written through inside a parallel query, or read where that query writes. The caller
    /// promises that whatever one iteration writes, no other touches.
    Lookup assume_disjoint() const { return Lookup(*storage_, true); }

private:
    friend class World;

    explicit Lookup(const detail::Storage& storage, bool disjoint = false) : storage_(&storage), disjoint_(disjoint) {}

    const detail::Storage* storage_;
    bool disjoint_;
};

}  // namespace shoal
