#pragma once

#include <shoal/core/result.hpp>

#include <span>
#include <string>
#include <string_view>

namespace shoal {

/// Returns the name in lower case, with '_' for '-' and ' '. Names that people type are compared in this form.
std::string normalize_name(std::string_view name);

/// Like `normalize_name`, but without any '_', so that local_to_world is LocalToWorld.
std::string normalize_type_name(std::string_view name);

/// The error for a name that is not among `known`: "unknown setting 'boid.count'; did you mean 'boids.count'?".
/// `kind` says what sort of name it is.
Error unknown_name(std::string_view kind, std::string_view name, std::span<const std::string_view> known);

}  // namespace shoal
