#pragma once

#include <shoal/ecs/detail/archetype.hpp>

#include <memory>

namespace shoal::detail {

/// Interns the shared values of a world: there is one copy of each, so that an address can stand for the value.
class SharedValues {
public:
    SharedValues();

    /// The world's one copy of `value`, made if it is new. The table holds only weak references: a value ends with its
    /// last holder, which may outlive the world. Any thread may call this.
    SharedValue intern(const TypeInfo& type, const void* value);

    /// The number of interned values that are alive.
    std::size_t size() const;

private:
    struct Table;
    class Interned;

    std::shared_ptr<Table> table_;
};

}  // namespace shoal::detail
