#pragma once

#include <shoal/core/result.hpp>

#include <span>
#include <string_view>

namespace shoal {

/// The error for a name that is not among `known`: "unknown setting 'boid.count'; did you mean 'boids.count'?".
/// `kind` says what sort of name it is.
Error unknown_name(std::string_view kind, std::string_view name, std::span<const std::string_view> known);

}  // namespace shoal
