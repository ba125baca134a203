#pragma once

#include <shoal/scene/bakers.hpp>

namespace shoal::detail {

/// The baker that an app has for a form, or null.
Baker* find_baker(App& app, const TypeInfo& form);

/// How many bakers were added before a form's own; all of them, if it has none.
std::size_t baker_rank(App& app, const TypeInfo& form);

}  // namespace shoal::detail
