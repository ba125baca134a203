#pragma once

#include <shoal/core/result.hpp>

namespace shoal::detail::net {

/// Makes untrusted text fit for a log or a screen. Keeps the first `max_characters`, and writes '?' for each byte of
/// invalid UTF-8, a control character, a line separator or a bidirectional override.
std::string sanitize_text(std::string_view text, std::size_t max_characters);

/// Refuses a player's name that is too long, or that `sanitize_text` would change.
Status check_name(std::string_view name);

}  // namespace shoal::detail::net
