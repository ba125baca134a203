#pragma once

#include "debugger/debug_target.hpp"

// Widgets for reflected values. A click on an Entity field selects that entity.
namespace shoal::detail {

/// Shows every field of a value. Returns whether the user has changed one.
bool edit_fields(DebugTarget& target, const Schema& schema, void* value);

/// A number that can be dragged or typed. Returns whether the user has changed it.
bool edit_number(DebugTarget& target, const Schema& schema, void* value);

/// Like `edit_fields`, but read-only.
void show_fields(DebugTarget& target, const Schema& schema, const void* value);

}  // namespace shoal::detail
