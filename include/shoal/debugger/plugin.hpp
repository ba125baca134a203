#pragma once

#include <shoal/app/rewinder.hpp>

#include <string>
#include <variant>

namespace shoal {

/// Singleton: whether the debugger shows. F1 flips it.
struct Debugger {
    static constexpr bool shoal_transient = true;

    bool open = false;
};

/// Another world for the debugger to offer. With its App, it can also be paused and rewound. It must outlive the last
/// frame.
struct DebuggedWorld {
    std::string name;
    std::variant<App*, World*> source;
};

/// Adds the entity debugger to an app that has the RenderPlugin.
struct DebuggerPlugin {
    bool open = false;
    /// For rewinding. Its `cost` holds while the debugger is hidden; the open debugger spends more on snapshots.
    RewindOptions rewind = {};
    std::vector<DebuggedWorld> other_worlds = {};
    /// A TrueType or OpenType file for the characters beyond Latin-1. By default it looks for Noto Sans CJK.
    std::string font = {};

    void build(App& app) const;
};

}  // namespace shoal
