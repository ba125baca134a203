#pragma once

#include <shoal/ecs/detail/access.hpp>
#include <shoal/ecs/detail/component.hpp>

namespace shoal {

class World;

namespace detail {
struct WorldInternals;
}

/// Random access to component T by entity, also from inside jobs. As a system's parameter it declares a read (`const
/// T`) or a write of T. Finding a T that is not const counts as changing it. It is cheap to copy, and valid as long as
/// its world.
template <class T>
class Lookup {
public:
    /// The entity's T, or null if the entity is dead or has none. An enableable T is found whether it is on or off.
    T* try_get(Entity entity) const {
        const detail::EntityLocation location = storage_->locate(entity);
        check(location, writes);
        return static_cast<T*>(storage_->find(location, type(), writes && type().size > 0));
    }

    /// The entity's T. Fails a check, in every build, if the entity is dead or has none.
    T& operator[](Entity entity) const {
        T* value = try_get(entity);
        if (!value) storage_->fail_missing(entity, "get", type());
        return *value;
    }

    bool has(Entity entity) const { return storage_->has(storage_->locate(entity), type()); }

    /// Whether the entity has the enableable T, and it is on.
    bool enabled(Entity entity) const {
        const detail::EntityLocation location = storage_->locate(entity);
        check(location, false);
        const detail::ChunkHeader& header = storage_->chunk(location.chunk());
        const detail::ColumnLayout* layout = header.archetype->layouts.find(detail::enableable_info<T>());
        return layout && detail::Bit(header.bits(*layout), location.row()).get();
    }

    /// Switches an enableable T. Fails a check, in every build, if the entity is dead or has no T.
    void set_enabled(Entity entity, bool enabled) const {
        static_assert(writes, "Lookup<const T> only reads: ask for Lookup<T> to switch the component");
        bit_to_write(entity).set_from_any_thread(enabled);
    }

    /// A copy of this Lookup that may be written through inside a parallel query, or read where that query writes. The
    /// caller promises that whatever one iteration writes, no other touches.
    Lookup assume_disjoint() const { return Lookup(*storage_, true); }

private:
    friend class World;
    friend struct detail::WorldInternals;
    template <class R, class... OfTarget>
    friend class PairsOf;

    static constexpr bool writes = !std::is_const_v<T>;
    static constexpr const TypeInfo& type() { return detail::accessed_info<T>(); }

    explicit Lookup(const detail::Storage& storage, bool disjoint = false) : storage_(&storage), disjoint_(disjoint) {}

    void check(detail::EntityLocation location, bool write) const {
        detail::check_use(*storage_, {&type(), write}, disjoint_ ? nullptr : &storage_->archetype_at(location));
    }

    detail::Bit bit_to_write(Entity entity) const {
        check(storage_->locate(entity), true);
        return storage_->bit_to_write(entity, detail::enableable_info<T>());
    }

    const detail::Storage* storage_;
    bool disjoint_;
};

}  // namespace shoal
