#pragma once

#include <shoal/app/rewinder.hpp>
#include <shoal/debugger/extensions.hpp>

namespace shoal::detail {

/// A world that the debugger looks into, with what only the built-in panels know of it.
struct DebugTarget : InspectedWorld {
    /// Null for a world that has no app, or that was online when the debugger started.
    Rewinder* rewinder = nullptr;
    /// Whether the world shares its past with other machines, as of this frame. It cannot be rewound then.
    bool is_online = false;
    /// Why the user's last edit was refused. Empty if it was not.
    std::string edit_error = {};
};

}  // namespace shoal::detail
