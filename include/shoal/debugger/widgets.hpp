#pragma once

#include <shoal/math/vector.hpp>

#include <cstdint>
#include <initializer_list>
#include <string>
#include <string_view>

/// Text and tables in the debugger's style, for a DebuggerTab. They mix freely with Dear ImGui's own calls. Unlike
/// those, they never read a text as a format or a label, and they load the glyphs that it needs.
namespace shoal::debug_ui {

inline constexpr vec4 dim_color{0.58F, 0.66F, 0.72F, 1};
inline constexpr vec4 warning_color{1, 0.62F, 0.45F, 1};

/// One line of UTF-8.
void show_text(std::string_view text);
void show_text(std::string_view text, vec4 color);
/// Text that wraps at the edge of the panel.
void show_note(std::string_view text, vec4 color = dim_color);

/// Starts a table, in which the column `wide_column` takes the spare width. If it returns true, fill the cells row by
/// row and then call `end_table`.
bool begin_table(const char* id, std::initializer_list<const char*> headings, int wide_column = 0);
void end_table();

/// Fills the next cell of a table, from the left.
void text_cell(std::string_view text);
/// Fills the next cell of a table, from the right.
void number_cell(std::string_view text);

/// A count as "1,000,000".
std::string with_commas(std::uint64_t number);
/// A number as "3.25".
std::string with_decimals(double number, int decimals);
/// A count of bytes as "12.5 MiB".
std::string as_size(std::size_t bytes);

}  // namespace shoal::debug_ui
