#include "ui/keyboard.hpp"

#include <limits>

namespace shoal::detail::ui {

void show_keyboard(Ui& ui, Editing& editing, Window& window) {
    if (!editing.editor) return;
    TextEditor& editor = *editing.editor;
    using Rows = std::array<std::string_view, 4>;
    constexpr Rows plain{"1234567890-", "qwertyuiop:", "asdfghjkl;'", "zxcvbnm,./="};
    constexpr Rows shifted{"!@#$%^&*()_", "QWERTYUIOP[", "ASDFGHJKL]\"", "ZXCVBNM<>?+"};
    const auto keys = [&] {
        ui.label(shown_text(editor.text(), editor.is_secret()) + "_", {.color = ui.theme.accent, .is_verbatim = true});
        for (const std::string_view row : editing.is_shifted ? shifted : plain) {
            ui.row({}, [&] {
                for (const char& key : row)
                    ui.column({.size = {52, 0}}, [&] { ui.button({&key, 1}) ? editor.insert({&key, 1}) : void(); });
            });
        }
        ui.row({}, [&] {
            if (ui.button("Shift")) editing.is_shifted = !editing.is_shifted;
            if (ui.button("Space")) editor.insert(" ");
            if (ui.button("Delete")) editor.press("backspace", false, false, window);
            if (ui.button("Done")) editing.is_done = true;
        });
    };
    ui.screen("ui.keyboard", keys, {.at = {0.5F, 1}, .order = std::numeric_limits<int>::max()}, 0);
}

}  // namespace shoal::detail::ui
