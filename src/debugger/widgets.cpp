#include "debugger/widgets.hpp"

#include <imgui_internal.h>

#include <array>
#include <cstdio>

namespace shoal::detail {
namespace {

/// The glyphs of this many characters fit a font atlas that any driver takes.
constexpr std::size_t max_characters = 4000;

}  // namespace

void set_style() {
    ImGui::StyleColorsDark();
    ImGuiStyle& style = ImGui::GetStyle();
    style.WindowBorderSize = 0;
    style.FrameRounding = style.GrabRounding = style.TabRounding = 3;
    style.Colors[ImGuiCol_WindowBg] = {0.04F, 0.07F, 0.10F, 1};
    style.Colors[ImGuiCol_TableHeaderBg] = {0.11F, 0.17F, 0.23F, 1};
    style.Colors[ImGuiCol_FrameBg] = {0.14F, 0.23F, 0.32F, 0.8F};
    style.Colors[ImGuiCol_PlotHistogram] = {0.25F, 0.52F, 0.70F, 1};
}

void note_characters(std::string_view text) {
    auto& shown = *static_cast<ShownCharacters*>(ImGui::GetIO().UserData);
    for (const char *at = text.data(), *end = at + text.size(); at < end && shown.size() < max_characters;) {
        unsigned int character = 0;
        at += std::max(1, ImTextCharFromUtf8(&character, at, end));
        if (character > 0xff && character < IM_UNICODE_CODEPOINT_INVALID) shown.insert(static_cast<ImWchar>(character));
    }
}

bool selectable_row(std::string_view text, bool selected) {
    const float left = ImGui::GetCursorPosX();
    const bool clicked = ImGui::Selectable("##row", selected);
    ImGui::SameLine(left);
    show_text(text);
    return clicked;
}

bool edit_text(const char* id, std::string& text, const char* hint, ImGuiInputTextFlags flags) {
    note_characters(text);
    std::string room = text;
    room.resize(text.size() + 1024);
    if (!ImGui::InputTextWithHint(id, hint, room.data(), room.size(), flags)) return false;
    text = room.substr(0, room.find('\0'));
    return true;
}

}  // namespace shoal::detail

namespace shoal::debug_ui {

void show_text(std::string_view text) {
    detail::note_characters(text);
    text.empty() ? ImGui::TextUnformatted("") : ImGui::TextUnformatted(&text.front(), &text.back() + 1);
}

void show_text(std::string_view text, vec4 color) {
    ImGui::PushStyleColor(ImGuiCol_Text, detail::to_imgui(color));
    show_text(text);
    ImGui::PopStyleColor();
}

void show_note(std::string_view text, vec4 color) {
    ImGui::PushTextWrapPos();
    show_text(text, color);
    ImGui::PopTextWrapPos();
}

void text_cell(std::string_view text) {
    ImGui::TableNextColumn();
    show_text(text);
}

void number_cell(std::string_view text) {
    ImGui::TableNextColumn();
    const std::string whole(text);
    ImGui::SetCursorPosX(ImGui::GetCursorPosX() +
                         std::max(0.0F, ImGui::GetContentRegionAvail().x - ImGui::CalcTextSize(whole.c_str()).x));
    show_text(text);
}

bool begin_table(const char* id, std::initializer_list<const char*> headings, int wide_column) {
    if (!ImGui::BeginTable(id, static_cast<int>(headings.size()),
                           ImGuiTableFlags_RowBg | ImGuiTableFlags_SizingFixedFit))
        return false;
    int column = 0;
    for (const char* heading : headings) {
        ImGui::TableSetupColumn(
            heading, column++ == wide_column ? ImGuiTableColumnFlags_WidthStretch : ImGuiTableColumnFlags_None);
    }
    ImGui::TableHeadersRow();
    return true;
}

void end_table() { ImGui::EndTable(); }

std::string with_commas(std::uint64_t number) {
    std::string text = std::to_string(number);
    for (std::size_t at = text.size(); at > 3;) text.insert(at -= 3, 1, ',');
    return text;
}

std::string with_decimals(double number, int decimals) {
    std::array<char, 48> text{};
    std::snprintf(text.data(), text.size(), "%.*f", decimals, number);
    return text.data();
}

std::string as_size(std::size_t bytes) {
    const double kib = static_cast<double>(bytes) / 1024;
    return kib < 1024 ? with_decimals(kib, 0) + " KiB" : with_decimals(kib / 1024, 1) + " MiB";
}

}  // namespace shoal::debug_ui
