#pragma once

#include <shoal/scene/bakers.hpp>

namespace shoal::detail {

/// The baker that an app has for a form, or null.
Baker* find_baker(App& app, const TypeInfo& form);

/// For a form that has a baker: how many were added before that.
std::size_t baker_rank(App& app, const TypeInfo& form);

}  // namespace shoal::detail
