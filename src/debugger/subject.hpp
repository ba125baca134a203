#pragma once

#include <shoal/app/rewinder.hpp>
#include <shoal/net/stats.hpp>
#include <shoal/scene/names.hpp>

#include <string>

namespace shoal::detail {

/// A world that the debugger looks into.
struct Subject {
    std::string name;
    World* world;
    /// Both are null for a world that has no app, and the second for one that is online.
    App* app = nullptr;
    Rewinder* rewinder = nullptr;

    Entity selected = {};
    /// Why the last edit was refused.
    std::string complaint = {};

    /// Its past is then shared with others, and cannot be gone back to.
    bool is_online() const { return world->has_singleton<NetStats>(); }

    void note_edit() const {
        if (app) app->note_edit();
    }

    /// Such as "12:1 ship/turret".
    std::string label_of(Entity entity) const {
        const Names* const names = world->try_singleton<const Names>();
        const std::string_view given = names ? names->of(entity) : std::string_view();
        return concat({entity.index, ":", entity.generation, given.empty() ? "" : " ", given});
    }
};

}  // namespace shoal::detail
