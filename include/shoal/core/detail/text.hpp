#pragma once

#include <concepts>
#include <cstddef>
#include <initializer_list>
#include <string>
#include <string_view>

namespace shoal::detail {

/// One piece of a message: text, or a number that is written out when the message is put together.
class Text {
public:
    Text(std::string_view text) : text_(text) {}
    Text(const char* text) : text_(text) {}
    Text(const std::string& text) : text_(text) {}
    Text(float number) : kind_(Kind::single), real_(number) {}
    Text(double number) : kind_(Kind::real), real_(number) {}
    template <std::signed_integral T>
    Text(T number) : kind_(Kind::integer), bits_(static_cast<unsigned long long>(number)) {}
    template <std::unsigned_integral T>
    Text(T number) : kind_(Kind::natural), bits_(number) {}

    void append_to(std::string& out) const;

private:
    enum class Kind : unsigned char { text, integer, natural, single, real };

    Kind kind_ = Kind::text;
    std::string_view text_;
    unsigned long long bits_ = 0;
    double real_ = 0;
};

/// Joins texts and numbers into one string, in the same way in every locale.
std::string concat(std::initializer_list<Text> pieces);

}  // namespace shoal::detail
