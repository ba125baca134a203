#pragma once

#include <shoal/ecs/untyped/values.hpp>

// The run-time forms of the assertions in detail/component.hpp, for types that the compiler has not seen in use.
namespace shoal::detail {

/// Fails a check unless a type can be a component at all.
inline void require_component(const TypeInfo& type) {
    const ValueOperations& operations = type.operations;
    const auto require = [&](bool holds, const char* rule) {
        SHOAL_REQUIRE(holds, type.name, " cannot be a component: ", rule);
    };
    require(type != type_info<Entity>, "wrap it in a struct");
    require(operations.movable(), "it must be movable, since entities move between chunks");
    require(type.alignment <= cache_line, "it is aligned to over 64 bytes");
    if (type.kind == ComponentKind::shared) {
        require(operations.equal && operations.copyable && type.size > 0,
                "a shared one must have data, be copyable, and compare with ==");
    } else if (type.kind == ComponentKind::chunk) {
        require(operations.construct && !operations.destroy,
                "a chunk component must be trivially copyable, and have a default value");
    }
}

/// Fails a check unless a user may add and remove components of this type.
inline void require_editable(const TypeInfo& type) {
    require_component(type);
    SHOAL_REQUIRE(!untyped::is_managed(type), "the world keeps ", type.name, " itself: use set_parent() or destroy()");
}

/// Fails a check unless a user may write components of this type in place.
inline void require_writable(const TypeInfo& type) {
    SHOAL_REQUIRE(type.kind != ComponentKind::shared && !untyped::is_managed(type), type.name,
                  " is read-only: change it with add() or set_parent()");
}

}  // namespace shoal::detail
