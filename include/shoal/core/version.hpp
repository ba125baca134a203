#pragma once

#include <string_view>

namespace shoal {

/// Of these headers. A program that was written for one version works with every later one.
inline constexpr std::string_view engine_version = "1.1.0";

}  // namespace shoal
