#pragma once

#include <imgui.h>

#include <initializer_list>
#include <set>
#include <string>
#include <string_view>

// The few ways in which the debugger shows text. None reads it as a format or a label, so a user's names stay as they
// are.
namespace shoal::detail {

/// Those beyond the built-in font. `ImGuiIO::UserData` points at them.
using ShownCharacters = std::set<ImWchar>;

inline const ImVec4 dim_color{0.58F, 0.66F, 0.72F, 1};
inline const ImVec4 warning_color{1, 0.62F, 0.45F, 1};

void set_style();

/// Says that a text is about to be shown.
void note_characters(std::string_view text);

void show_text(std::string_view text);
void show_text(std::string_view text, const ImVec4& color);
/// Wrapped.
void show_note(std::string_view text, const ImVec4& color = dim_color);

/// In the next cell of a table. Numbers go to the right.
void text_cell(std::string_view text);
void number_cell(std::string_view text);

/// Starts a table whose first or second column takes the spare width. If it returns true, call ImGui::EndTable.
bool begin_table(const char* id, std::initializer_list<const char*> headings, int wide_column = 0);

/// These return whether the user has clicked or changed it.
bool selectable_row(std::string_view text, bool selected);
bool edit_text(const char* id, std::string& text, const char* hint, ImGuiInputTextFlags flags = 0);
inline bool edit_text_until_enter(const char* id, std::string& text) {
    return edit_text(id, text, "", ImGuiInputTextFlags_EnterReturnsTrue);
}

/// Such as "1,000,000", "3.25" and "12.5 MiB".
std::string with_commas(std::uint64_t number);
std::string with_decimals(double number, int decimals);
std::string as_size(std::size_t bytes);

}  // namespace shoal::detail
