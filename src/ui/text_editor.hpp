#pragma once

#include <shoal/render/window.hpp>
#include <shoal/ui/style.hpp>

namespace shoal::detail::ui {

/// A text as a field shows it: itself, or if it is secret, a dot for each character.
std::string shown_text(std::string_view text, bool is_secret);

/// One line of UTF-8 that is being edited. Places in it are bytes, at the starts of code points.
class TextEditor {
public:
    TextEditor(std::string_view text, const UiField& field);

    const std::string& text() const { return text_; }
    bool is_secret() const { return field_.is_secret; }
    std::size_t caret() const { return caret_; }
    /// The ends of the selection, in their order.
    std::pair<std::size_t, std::size_t> selection() const { return std::minmax(caret_, anchor_); }
    /// The start of the character after a place, or the end of the text.
    std::size_t after(std::size_t place) const;

    void move_to(std::size_t place, bool selects);
    /// Replaces the selection, with as much as fits of a text less its control characters.
    void insert(std::string_view text);
    /// Does what a key does in a text field, if anything.
    void press(std::string_view key, bool has_shift, bool has_ctrl, Window& window);

    /// The text that an input method has not yet committed, which shows at the caret.
    std::string composition;

private:
    std::size_t before(std::size_t place) const;

    UiField field_;
    std::string text_;
    std::size_t caret_ = 0;
    std::size_t anchor_ = 0;
};

}  // namespace shoal::detail::ui
