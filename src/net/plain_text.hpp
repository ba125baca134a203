#pragma once

#include <shoal/core/result.hpp>

namespace shoal::detail::net {

/// Text from the other side, fit for a log or a screen: its first characters, with '?' for each that is not UTF-8, is a
/// control character, or would turn the direction of the text round it.
std::string plain_text(std::string_view text, std::size_t max_characters);

Status check_name(std::string_view name);

}  // namespace shoal::detail::net
