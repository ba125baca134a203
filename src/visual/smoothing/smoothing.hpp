#pragma once

#include <shoal/app/app.hpp>

namespace shoal::detail {

/// Adds the TransformHistory singleton, and what keeps it up to date.
void add_transform_history(App& app);

}  // namespace shoal::detail
