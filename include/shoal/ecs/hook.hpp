#pragma once

#include <shoal/core/function.hpp>
#include <shoal/ecs/detail/component.hpp>

namespace shoal {

class Commands;

/// Names a hook of one world, for `World::remove_hook`.
enum class HookId : std::uint32_t {};

namespace detail {

enum class HookEvent : std::uint8_t { added, removing };

using Hook = Function<void(Entity, void* value, Commands&)>;

template <class T, class F>
Hook make_hook(F function) {
    return [function = std::move(function)](Entity entity, [[maybe_unused]] void* value,
                                            [[maybe_unused]] Commands& commands) mutable {
        using Value = Accessible<T>;
        if constexpr (std::is_invocable_v<F&, Entity, Value&, Commands&>) {
            function(entity, *static_cast<Value*>(value), commands);
        } else if constexpr (std::is_invocable_v<F&, Entity, Value&>) {
            function(entity, *static_cast<Value*>(value));
        } else if constexpr (std::is_invocable_v<F&, Entity, Commands&>) {
            function(entity, commands);
        } else if constexpr (std::is_invocable_v<F&, Entity>) {
            function(entity);
        } else {
            static_assert(std::is_void_v<F>,
                          "A hook takes an Entity, then if it likes the component (const if it is shared), then if it "
                          "likes Commands&");
        }
    };
}

}  // namespace detail
}  // namespace shoal
