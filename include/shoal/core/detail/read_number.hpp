#pragma once

#include <cerrno>
#include <charconv>
#include <cmath>
#include <cstdlib>
#include <optional>
#include <string>

namespace shoal::detail {

/// The number that a whole text is, by the rules of `std::from_chars`, in the same way in every locale.
template <class T>
std::optional<T> read_number(std::string_view text) {
    T number = 0;
#ifdef __EMSCRIPTEN__
    // Its library has no from_chars for floats, and no locale but C's. These take a few forms more, which are refused.
    if constexpr (std::is_floating_point_v<T>) {
        const std::string digits(text);
        char* end = nullptr;
        errno = 0;
        number = static_cast<T>(sizeof(T) == sizeof(float) ? std::strtof(digits.c_str(), &end)
                                                           : std::strtod(digits.c_str(), &end));
        const bool is_plain =
            !text.empty() && !text.starts_with('+') && text.find_first_of(" \t\n\v\f\rxX") == std::string_view::npos;
        const bool is_in_range = errno == 0 || std::fpclassify(number) == FP_SUBNORMAL;
        return is_plain && is_in_range && end == digits.c_str() + digits.size() ? std::optional(number) : std::nullopt;
    } else
#endif
    {
        const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
        return error == std::errc{} && end == text.data() + text.size() ? std::optional(number) : std::nullopt;
    }
}

}  // namespace shoal::detail
