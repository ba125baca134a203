#include "debugger/field_editor.hpp"

#include <shoal/core/detail/read_number.hpp>
#include <shoal/ecs/untyped.hpp>

#include <imgui_internal.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstring>

#include "debugger/widgets.hpp"

namespace shoal::detail {
namespace {

constexpr float field_label_width = 130;
/// A list with more elements than this is shown a page at a time.
constexpr std::size_t page_length = 50;

bool is_scalar(const Schema& schema) { return schema.kind <= Schema::Kind::real; }

ImGuiDataType data_type_of(const Schema& schema) {
    if (schema.kind == Schema::Kind::real)
        return schema.size == sizeof(float) ? ImGuiDataType_Float : ImGuiDataType_Double;
    constexpr ImGuiDataType signed_types[] = {ImGuiDataType_S8, ImGuiDataType_S16, ImGuiDataType_S32,
                                              ImGuiDataType_S64};
    constexpr ImGuiDataType unsigned_types[] = {ImGuiDataType_U8, ImGuiDataType_U16, ImGuiDataType_U32,
                                                ImGuiDataType_U64};
    return (schema.kind == Schema::Kind::integer ? signed_types : unsigned_types)[std::countr_zero(schema.size)];
}

bool edit_enum(const Schema& schema, void* value) {
    const auto number = schema.read_integer(value);
    const auto current = std::ranges::find(schema.enumerators, number, &Enumerator::value);
    const std::string shown = current == schema.enumerators.end() ? concat({number}) : std::string(current->name);
    if (!ImGui::BeginCombo("##value", shown.c_str())) return false;
    bool changed = false;
    for (const Enumerator& each : schema.enumerators) {
        if (ImGui::Selectable(std::string(each.name).c_str(), each.value == number))
            changed = schema.write(value, each.value);
    }
    ImGui::EndCombo();
    return changed;
}

/// Stores the number in the active text box, and returns whether it did. Text that is still what the field showed is no
/// edit: it has fewer digits than the value.
bool take_typed_number(DebugTarget& target, const Schema& schema, void* value) {
    const ImGuiInputTextState& box = ImGui::GetCurrentContext()->InputTextState;
    const std::string text(box.TextW.begin(), box.TextW.begin() + box.CurLenW);
    if (text == box.InitialTextA.Data) return false;
    const auto store_as = [&]<class T>(T /*kind*/) {
        const std::optional<T> number = read_number<T>(std::string_view(text).substr(text.starts_with('+') ? 1 : 0));
        return number && schema.write(value, *number);
    };
    if (store_as(std::int64_t{}) || store_as(std::uint64_t{}) || store_as(0.0)) return true;
    target.edit_error = concat({"'", text, "' is no number that this field can hold"});
    return false;
}

class FieldEditor {
public:
    /// Unless `writable`, the editor writes through no address that it is given.
    FieldEditor(DebugTarget& target, bool writable) : target_(target), writable_(writable) {}

    bool edit_top(const Schema& schema, void* value) {
        ImGui::Indent(8);
        const bool unwraps = schema.fields.size() == 1 && schema.fields[0].name == "value";
        const bool changed = unwraps ? edit("", schema.fields[0].schema(), schema.fields[0].in_writable(value))
                             : schema.kind == Schema::Kind::record ? edit_members(schema, value)
                                                                   : edit("", schema, value);
        ImGui::Unindent(8);
        return changed;
    }

private:
    bool edit_members(const Schema& schema, void* value) {
        bool changed = false;
        for (const Field& field : schema.fields)
            changed = edit(std::string(field.name), field.schema(), field.in_writable(value)) || changed;
        return changed;
    }

    /// With no label, a record or list is not folded away.
    bool edit(const std::string& label, const Schema& schema, void* value) {
        const bool is_row =
            schema.kind == Schema::Kind::list && schema.length > 0 && schema.length <= 4 && is_scalar(schema.element());
        bool changed = false;
        ImGui::PushID(label.c_str());
        if (is_row || schema.kind < Schema::Kind::record) {
            if (!label.empty()) {
                const float left = ImGui::GetCursorPosX();
                ImGui::AlignTextToFramePadding();
                show_text(label);
                ImGui::SameLine(left + std::max(field_label_width, ImGui::GetItemRectSize().x + 8));
            }
            changed = is_row ? edit_row(schema, value) : edit_leaf(schema, value, -FLT_MIN);
        } else if (label.empty() || ImGui::TreeNode("node", "%s", label.c_str())) {
            changed = schema.kind == Schema::Kind::record ? edit_members(schema, value)
                                                          : edit_list(schema, value, label.empty());
            if (!label.empty()) ImGui::TreePop();
        }
        ImGui::PopID();
        return changed;
    }

    bool edit_row(const Schema& schema, void* value) {
        constexpr float gap = 4;
        const float width = (ImGui::GetContentRegionAvail().x + gap) / static_cast<float>(schema.length) - gap;
        bool changed = false;
        for (std::size_t i = 0; i < schema.length; ++i) {
            if (i > 0) ImGui::SameLine(0, gap);
            ImGui::PushID(static_cast<int>(i));
            changed = edit_leaf(schema.element(), schema.element_at(value, i), width) || changed;
            ImGui::PopID();
        }
        return changed;
    }

    bool edit_list(const Schema& schema, void* value, bool bare) {
        const std::size_t count = schema.elements(value).count;
        int& page = *ImGui::GetStateStorage()->GetIntRef(ImGui::GetID("page"));
        const int last_page =
            static_cast<int>(std::min<std::size_t>(count == 0 ? 0 : (count - 1) / page_length, INT_MAX / 2));
        page = std::clamp(page, 0, last_page);
        int chosen = page;
        if (last_page > 0 && ImGui::SliderInt("page", &chosen, 0, last_page)) page = chosen;
        const std::size_t first = static_cast<std::size_t>(std::clamp(chosen, 0, last_page)) * page_length;

        bool changed = false;
        for (std::size_t i = first; i < std::min(count, first + page_length); ++i) {
            ImGui::PushID(static_cast<int>(i));
            const bool is_matrix = bare && schema.length > 0 && schema.element().kind == Schema::Kind::list;
            changed =
                edit(is_matrix ? "" : concat({"[", i, "]"}), schema.element(), schema.element_at(value, i)) || changed;
            ImGui::PopID();
        }
        if (!schema.resize || !writable_) return changed;
        const bool longer = ImGui::SmallButton("add");
        ImGui::SameLine();
        const bool shorter = ImGui::SmallButton("remove the last") && count > 0;
        if (longer || shorter) schema.resize(value, longer ? count + 1 : count - 1);
        return changed || longer || shorter;
    }

    bool edit_leaf(const Schema& schema, void* value, float width) {
        if (schema.kind == Schema::Kind::entity) {
            const Entity entity = *static_cast<const Entity*>(value);
            const bool exists = untyped::exists(*target_.world, entity);
            if (exists && ImGui::SmallButton("go to")) target_.selected = entity;
            if (exists) ImGui::SameLine();
            show_text(!entity ? "none" : target_.label_of(entity) + (exists ? "" : " (dead)"));
            return false;
        }
        ImGui::BeginDisabled(!writable_);
        ImGui::SetNextItemWidth(width);
        const bool changed =
            schema.kind == Schema::Kind::string    ? edit_text_until_enter("##value", *static_cast<std::string*>(value))
            : schema.kind == Schema::Kind::boolean ? ImGui::Checkbox("##value", static_cast<bool*>(value))
            : !schema.enumerators.empty()          ? edit_enum(schema, value)
                                                   : edit_number(target_, schema, value);
        ImGui::EndDisabled();
        return changed;
    }

    DebugTarget& target_;
    bool writable_;
};

}  // namespace

bool edit_number(DebugTarget& target, const Schema& schema, void* value) {
    const bool is_real = schema.kind == Schema::Kind::real;
    const double size = is_real && std::isfinite(schema.read_real(value)) ? std::abs(schema.read_real(value)) : 0;
    const auto speed = static_cast<float>(is_real ? std::clamp(size / 200, 0.005, 1e30) : 0.25);
    alignas(8) std::byte number[8] = {};
    std::memcpy(number, value, schema.size);
    const ImGuiID id = ImGui::GetID("##value");
    const bool was_typing = ImGui::TempInputIsActive(id);
    const bool changed = ImGui::DragScalar("##value", data_type_of(schema), number, speed, nullptr, nullptr,
                                           is_real ? "%.6g" : nullptr, ImGuiSliderFlags_NoRoundToFormat);
    // Dear ImGui takes each keystroke as a value, and bends what does not fit.
    if (was_typing || ImGui::TempInputIsActive(id)) {
        const bool entered = ImGui::IsKeyPressedMap(ImGuiKey_Enter) || ImGui::IsKeyPressedMap(ImGuiKey_KeyPadEnter);
        return was_typing && entered && take_typed_number(target, schema, value);
    }
    if (changed) std::memcpy(value, number, schema.size);
    return changed;
}

bool edit_fields(DebugTarget& target, const Schema& schema, void* value) {
    return FieldEditor(target, true).edit_top(schema, value);
}

void show_fields(DebugTarget& target, const Schema& schema, const void* value) {
    FieldEditor(target, false).edit_top(schema, const_cast<void*>(value));
}

}  // namespace shoal::detail
