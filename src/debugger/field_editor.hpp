#pragma once

#include "debugger/subject.hpp"

// Widgets for reflected values. A click on an Entity field selects that entity.
namespace shoal::detail {

/// These two return whether the user has changed the value.
bool edit_fields(Subject& subject, const Schema& schema, void* value);
bool edit_number(Subject& subject, const Schema& schema, void* value);

void show_fields(Subject& subject, const Schema& schema, const void* value);

}  // namespace shoal::detail
