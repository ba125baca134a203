#include "runner/output/json.hpp"

#include <shoal/core/detail/read_number.hpp>

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <utility>

namespace shoal::detail::runner {
namespace {

/// nlohmann-json prints with Grisu2, which misses the shortest spelling of about one number in a thousand, and then
/// writes 16 or 17 digits. This respells the long numbers of a JSON text, and keeps their values.
void shorten_numbers(std::string& text) {
    constexpr std::size_t suspect_length = 15;
    bool in_string = false;
    for (std::size_t at = 0; at < text.size(); ++at) {
        if (text[at] == '\\') {
            ++at;
        } else if (text[at] == '"') {
            in_string = !in_string;
        } else if (!in_string && text[at] >= '0' && text[at] <= '9') {
            std::size_t length = std::min(text.find_first_of(",]}", at), text.size()) - at;
            const std::string_view number = std::string_view(text).substr(at, length);
            if (length >= suspect_length && number.find('.') != std::string_view::npos) {
                const std::string shortest = fmt::format("{}", read_number<double>(number).value_or(0));
                text.replace(at, length, shortest);
                length = shortest.size();
            }
            at += length;
        }
    }
}

}  // namespace

Json json_number(double value) {
    if (!std::isfinite(value)) return std::isnan(value) ? "nan" : value > 0 ? "inf" : "-inf";
    // Negative zero keeps its ".0", since many readers take "-0" for the integer 0.
    const bool is_whole = value == std::trunc(value) && std::abs(value) < 1e16 && !(value == 0 && std::signbit(value));
    return is_whole ? Json(static_cast<std::int64_t>(value)) : Json(value);
}

Json json_number(float value) {
    // Widening 0.1F would give 0.10000000149011612, so take the double that is nearest to the float's shortest digits.
    std::array<char, 32> digits{};
    const char* const end =
        std::to_chars(digits.data(), digits.data() + digits.size(), value, std::chars_format::scientific).ptr;
    return json_number(read_number<double>({digits.data(), end}).value_or(value));
}

std::string json_text(const Json& value) {
    std::string text = value.dump(-1, ' ', false, Json::error_handler_t::replace);
    shorten_numbers(text);
    return text;
}

JsonListWriter::JsonListWriter(OutputFile& file, const Json& document) : file_(file) {
    const std::string text = json_text(document);
    const std::size_t list_end = text.rfind(']');
    file_.write(std::string_view(text).substr(0, list_end));
    ending_ = text.substr(list_end);
}

void JsonListWriter::add(const Json& element) {
    file_.write(std::exchange(is_empty_, false) ? "\n" : ",\n");
    file_.write(json_text(element));
}

void JsonListWriter::close() { file_.write('\n' + ending_ + '\n'); }

}  // namespace shoal::detail::runner
