#pragma once

#include <shoal/ecs.hpp>

namespace shoal::detail::runner {

/// Writes the file of `--dump`: every entity as JSON, one a line, in storage order.
Status write_dump(const World& world, std::string_view path);

}  // namespace shoal::detail::runner
