#include "menus/bindings.hpp"

#include <shoal/app/controls.hpp>

#include <cctype>

namespace shoal {
namespace {

/// One entry of `Input::controls_of`.
struct Source {
    explicit Source(std::string_view written)
        : sign(written.starts_with('-') ? -1 : 1), control(written.substr(sign < 0 ? 1 : 0)) {}

    bool is_stick() const { return control.starts_with("pad ") && control.size() > 5 && (ends(" x") || ends(" y")); }
    bool ends(std::string_view ending) const { return control.ends_with(ending); }

    /// Whether it can move its action in a direction. A stick can in both.
    bool serves(float direction, DeviceKind device) const {
        return detail::menus::device_of(control) == device && std::ranges::count(controls::motions, control) == 0 &&
               (is_stick() || sign * direction > 0);
    }

    std::string text(float direction) const {
        std::string words(control.substr(control.starts_with("pad ") ? 4 : 0));
        if (is_stick()) {
            const bool is_positive = sign * direction > 0;
            words.replace(words.size() - 1, 1, "stick ");
            words += ends("x") ? (is_positive ? "right" : "left") : (is_positive ? "up" : "down");
        }
        words[0] = static_cast<char>(std::toupper(static_cast<unsigned char>(words[0])));
        return words;
    }

    float sign;
    std::string_view control;
};

void unbind_if(Input& input, const std::string& action, FunctionRef<bool(const Source&)> is_unwanted) {
    std::vector<std::string> all = input.controls_of(action);
    if (std::erase_if(all, [&](const std::string& each) { return is_unwanted(Source(each)); }) > 0)
        input.bind(action, all).require();
}

}  // namespace

std::string binding_text(const Input& input, const MenuControl& control, DeviceKind device, int most) {
    std::string text;
    for (const std::string& written : input.controls_of(control.action)) {
        if (const Source source(written); source.serves(control.sign, device) && most-- > 0)
            text.append(text.empty() ? "" : ", ").append(source.text(control.sign));
    }
    return text;
}

void detail::menus::rebind(Input& input, std::span<const MenuControl> all, const MenuControl& control, UiPress press) {
    for (const MenuControl& other : all)
        unbind_if(input, other.action, [&](const Source& source) { return source.control == press.control; });
    unbind_if(input, control.action,
              [&](const Source& source) { return source.serves(control.sign, device_of(press.control)); });
    std::vector<std::string> bound = input.controls_of(control.action);
    bound.push_back(std::string(press.sign * control.sign < 0 ? "-" : "").append(press.control));
    input.bind(control.action, bound).require();
}

}  // namespace shoal
