#pragma once

#include <shoal/ecs/untyped/values.hpp>

// The run-time forms of the assertions in detail/component.hpp, for types that the compiler has not seen in use.
namespace shoal::detail {

/// Fails a check unless a type can be a component at all.
inline void require_component(const TypeInfo& type) { untyped::check_component(type).require(); }

/// Fails a check unless a user may add and remove components of this type.
inline void require_editable(const TypeInfo& type) {
    require_component(type);
    SHOAL_REQUIRE(!untyped::is_managed(type), "the world keeps ", type.name, " itself: use set_parent() or destroy()");
}

/// Fails a check unless a user may write components of this type in place.
inline void require_writable(const TypeInfo& type) {
    SHOAL_REQUIRE(type.kind != ComponentKind::shared && !untyped::is_managed(type), type.name,
                  " is read-only: change a shared component with add(), and a parent with set_parent()");
}

}  // namespace shoal::detail
