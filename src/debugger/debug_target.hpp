#pragma once

#include <shoal/app/rewinder.hpp>
#include <shoal/debugger/extensions.hpp>

namespace shoal::detail {

/// The world that the debugger inspects, plus the state that only the built-in panels use.
struct DebugTarget : InspectedWorld {
    /// Rewinds the inspected world. Null if that has no app, or was online when the debugger started.
    Rewinder* rewinder = nullptr;
    /// Whether the world is in a network session in this frame. It cannot be rewound then.
    bool is_online = false;
    /// Why the user's last edit was refused. Empty if it was not.
    std::string edit_error = {};
};

}  // namespace shoal::detail
