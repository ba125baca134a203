#pragma once

#include <shoal/debugger/widgets.hpp>

#include <imgui.h>

#include <set>

// The widgets that only the built-in panels use. Like the public ones, they show a user's text as it is.
namespace shoal::detail {

using namespace debug_ui;

/// The characters beyond the built-in font that have been shown, for which the font atlas needs glyphs.
/// `ImGuiIO::UserData` points at the set.
using ShownCharacters = std::set<ImWchar>;

inline ImVec4 to_imgui(vec4 color) { return {color.r, color.g, color.b, color.a}; }

/// Gives the current Dear ImGui context the debugger's colours.
void set_style();

/// Adds the characters of a text to the ShownCharacters. Call it before drawing a text by other means than `show_text`.
void note_characters(std::string_view text);

/// A line of text that can be selected. Returns whether the user has clicked it.
bool selectable_row(std::string_view text, bool selected);

/// A text box. Returns whether the user has changed the text.
bool edit_text(const char* id, std::string& text, const char* hint, ImGuiInputTextFlags flags = 0);

/// A text box whose change counts only when the user presses Enter.
inline bool edit_text_until_enter(const char* id, std::string& text) {
    return edit_text(id, text, "", ImGuiInputTextFlags_EnterReturnsTrue);
}

}  // namespace shoal::detail
