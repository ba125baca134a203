#include "ui/text_editor.hpp"

#include <utf8.h>

#include <algorithm>

namespace shoal::detail::ui {
namespace {

bool is_continuation(char byte) { return (byte & 0xC0) == 0x80; }

}  // namespace

std::string shown_text(std::string_view text, bool is_secret) {
    if (!is_secret) return std::string(text);
    std::string dots;
    for (const char byte : text) dots += is_continuation(byte) ? "" : "•";
    return dots;
}

TextEditor::TextEditor(std::string_view text, const UiField& field)
    : field_(field), text_(utf8::replace_invalid(std::string(text))), caret_(text_.size()) {}

std::size_t TextEditor::after(std::size_t place) const {
    if (place < text_.size()) ++place;
    while (place < text_.size() && is_continuation(text_[place])) ++place;
    return place;
}

std::size_t TextEditor::before(std::size_t place) const {
    if (place > 0) --place;
    while (place > 0 && is_continuation(text_[place])) --place;
    return place;
}

void TextEditor::move_to(std::size_t place, bool selects) {
    caret_ = place;
    if (!selects) anchor_ = place;
}

void TextEditor::insert(std::string_view text) {
    const auto [first, end] = selection();
    text_.erase(first, end - first);
    std::string added = utf8::replace_invalid(std::string(text));
    std::erase_if(added, [](unsigned char byte) { return byte < ' ' || byte == 0x7F; });
    std::size_t fits = std::min(added.size(), field_.max_bytes - std::min(text_.size(), field_.max_bytes));
    while (fits > 0 && is_continuation(added[fits])) --fits;
    text_.insert(first, added, 0, fits);
    move_to(first + fits, false);
}

void TextEditor::press(std::string_view key, bool has_shift, bool has_ctrl, Window& window) {
    const auto [first, end] = selection();
    const bool leaves_selection = first != end && !has_shift;
    if (key == "left") move_to(leaves_selection ? first : before(caret_), has_shift);
    if (key == "right") move_to(leaves_selection ? end : after(caret_), has_shift);
    if (key == "home" || key == "end") move_to(key == "home" ? 0 : text_.size(), has_shift);
    if (key == "backspace" || key == "delete") {
        if (first == end) move_to(key == "delete" ? after(caret_) : before(caret_), true);
        insert("");
    }
    if (!has_ctrl) return;
    if (key == "a") std::tie(anchor_, caret_) = std::pair(0, text_.size());
    if (key == "v") insert(window.clipboard());
    if ((key == "c" || key == "x") && first != end && !field_.is_secret) {
        window.set_clipboard(text_.substr(first, end - first));
        if (key == "x") insert("");
    }
}

}  // namespace shoal::detail::ui
