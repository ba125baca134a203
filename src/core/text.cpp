#include <shoal/core/detail/text.hpp>

#include <array>
#include <charconv>
#include <cmath>

namespace shoal::detail {
namespace {

template <class T, class... Format>
void append_number(std::string& out, T number, Format... format) {
    std::array<char, 40> digits{};
    out.append(digits.data(), std::to_chars(digits.data(), digits.data() + digits.size(), number, format...).ptr);
}

/// Appends a number without an exponent unless it is extreme. People read 1000000 and 0.0001 more easily than the
/// shorter 1e+06 and 1e-04.
template <class T>
void append_real(std::string& out, T number) {
    const bool is_moderate = number == 0 || (std::abs(number) >= T(1e-6) && std::abs(number) < T(1e12));
    append_number(out, number, is_moderate ? std::chars_format::fixed : std::chars_format::general);
}

}  // namespace

void Text::append_to(std::string& out) const {
    switch (kind_) {
        case Kind::text: out += text_; break;
        case Kind::integer: append_number(out, static_cast<long long>(bits_)); break;
        case Kind::natural: append_number(out, bits_); break;
        case Kind::single: append_real(out, static_cast<float>(real_)); break;
        case Kind::real: append_real(out, real_); break;
    }
}

std::string concat(std::initializer_list<Text> pieces) {
    std::string out;
    for (const Text& piece : pieces) piece.append_to(out);
    return out;
}

}  // namespace shoal::detail
