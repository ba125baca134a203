#pragma once

#include <shoal/ecs/world.hpp>

namespace shoal {

namespace detail {

/// Singleton: the functions that have been given to `on_restore`.
struct RestoreHooks {
    static constexpr bool shoal_transient = true;

    std::vector<void (*)(World& world)> all;
};

}  // namespace detail

/// Has a function called at the end of each restore and load of this world, for state that lies outside it.
inline void on_restore(World& world, void (*hook)(World& world)) {
    if (!world.has_singleton<detail::RestoreHooks>()) world.set_singleton(detail::RestoreHooks());
    world.singleton<detail::RestoreHooks>().all.push_back(hook);
}

}  // namespace shoal
