#pragma once

#include <shoal/core/check.hpp>

#include "menus/options_format.hpp"

namespace loaders {

/// Gives any bytes to the parser of options, and returns whether it took them. What is taken must survive being
/// written.
inline bool options(std::string_view bytes) {
    using namespace shoal::detail::menus;
    const shoal::Result<StoredOptions> read = parse_options(bytes);
    if (!read) return false;
    const std::string written = format_options(*read);
    SHOAL_REQUIRE(written.size() > StoredOptions::max_bytes || *parse_options(written) == *read, "the options changed");
    return true;
}

}  // namespace loaders
