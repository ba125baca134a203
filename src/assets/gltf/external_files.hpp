#pragma once

#include <shoal/core/function.hpp>
#include <shoal/core/result.hpp>

namespace shoal::detail {

/// Reads a file that a model names, by its path from the model's folder.
using ExternalFileReader = FunctionRef<Result<std::string>(const std::string& path)>;

}  // namespace shoal::detail
