#pragma once

#include <string_view>

namespace shoal {

/// The version of Shoal that these headers belong to. A program that was written for one version works with every later
/// one.
inline constexpr std::string_view engine_version = "1.1.0";

}  // namespace shoal
