#pragma once

#include <shoal/core/function.hpp>
#include <shoal/ecs/detail/component.hpp>

namespace shoal {

class Commands;

/// Names a hook of one world, for `World::remove_hook`.
enum class HookId : std::uint32_t {};

namespace detail {

enum class HookEvent : std::uint8_t { added, removing };

/// A hook without its types. `target` is the default handle, except in the hook of a relation.
using Hook = Function<void(Entity, Entity target, void* value, Commands&)>;

/// Calls a user's hook with the entities, and with whichever of the value and the commands it takes.
template <class Value, class F, class... Entities>
void invoke_hook(F& function, [[maybe_unused]] void* value, [[maybe_unused]] Commands& commands, Entities... entities) {
    if constexpr (std::is_invocable_v<F&, Entities..., Value&, Commands&>) {
        function(entities..., *static_cast<Value*>(value), commands);
    } else if constexpr (std::is_invocable_v<F&, Entities..., Value&>) {
        function(entities..., *static_cast<Value*>(value));
    } else if constexpr (std::is_invocable_v<F&, Entities..., Commands&>) {
        function(entities..., commands);
    } else if constexpr (std::is_invocable_v<F&, Entities...>) {
        function(entities...);
    } else {
        static_assert(std::is_void_v<F>,
                      "A hook takes an Entity (for a relation, the source and the target), then if it likes the "
                      "component (const if it is shared), then if it likes Commands&");
    }
}

template <class T, class F>
Hook make_hook(F function) {
    return [function = std::move(function)](Entity entity, [[maybe_unused]] Entity target, void* value,
                                            Commands& commands) mutable {
        if constexpr (is_relation<T>) {
            invoke_hook<T>(function, value, commands, entity, target);
        } else {
            invoke_hook<Accessible<T>>(function, value, commands, entity);
        }
    };
}

}  // namespace detail
}  // namespace shoal
