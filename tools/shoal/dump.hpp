#pragma once

#include <shoal/ecs.hpp>

namespace tool {

/// Writes every entity as JSON, one a line, in storage order.
shoal::Status write_dump(const shoal::World& world, std::string_view path);

}  // namespace tool
