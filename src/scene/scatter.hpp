#pragma once

#include <shoal/math/random.hpp>

namespace shoal::detail {

/// Sets each number of a value in which `low` and `high` differ to one that is drawn evenly between them, both
/// included. The rest stays as it is.
void draw_between(const Schema& schema, void* value, const void* low, const void* high, Random& random);

}  // namespace shoal::detail
