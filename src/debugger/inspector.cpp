#include "debugger/inspector.hpp"

#include "app/inside.hpp"
#include "debugger/field_editor.hpp"
#include "debugger/widgets.hpp"
#include "ecs/value_array.hpp"
#include "scene/validation.hpp"

namespace shoal::detail {
namespace {

bool has_fields(const TypeInfo& type) { return type.schema && type.size > 0; }

void draw_heading(const TypeInfo& type) {
    show_text(short_name(type), {0.55F, 0.82F, 1, 1});
    constexpr const char* kinds[] = {"", "", "shared", "for its chunk", "cleanup"};
    ImGui::SameLine();
    show_text(!type.schema                                           ? "has no SHOAL_REFLECT"
              : type.transient && type.kind != ComponentKind::shared ? "transient"
                                                                     : kinds[static_cast<int>(type.kind)],
              dim_color);
}

/// Returns the new value as text, if the user has changed it.
std::optional<std::string> edit_setting(Subject& subject, const Settings::Entry& entry) {
    ImGui::SetNextItemWidth(-FLT_MIN);
    if (const auto* const* flag = std::get_if<bool*>(&entry.variable)) {
        bool value = **flag;
        return ImGui::Checkbox("##value", &value) ? std::optional<std::string>(value ? "true" : "false") : std::nullopt;
    }
    if (const auto* const* whole = std::get_if<int*>(&entry.variable)) {
        int value = **whole;
        return edit_number(subject, find_schema<int>(), &value) ? std::optional(concat({value})) : std::nullopt;
    }
    if (const auto* const* real = std::get_if<float*>(&entry.variable)) {
        float value = **real;
        return edit_number(subject, find_schema<float>(), &value) ? std::optional(concat({value})) : std::nullopt;
    }
    std::string text = entry.value();
    return edit_text_until_enter("##value", text) ? std::optional(text) : std::nullopt;
}

}  // namespace

void Inspector::draw_entity(Subject& subject) {
    const Storage& storage = Inside::storage(*subject.world);
    const Entity entity = subject.selected;
    if (!entity) return show_note("Choose an entity above, or click one in the view.");
    if (!storage.place_of(entity))
        return show_note(concat({"Entity ", subject.label_of(entity), " does not exist at this tick."}));
    show_text("entity " + subject.label_of(entity));

    std::vector<const TypeInfo*> types;
    for (const Column& column : storage.archetype_of(entity).columns) types.push_back(column.type);
    // What is its own comes before what it shares.
    std::ranges::sort(types, {}, [](const TypeInfo* type) {
        return std::pair(type->kind == ComponentKind::shared, short_name(*type));
    });
    // A click on a reference selects another, and a hook may end this one.
    for (const TypeInfo* type : types) {
        if (subject.selected == entity && storage.archetype_of(entity).has(*type)) draw_component(subject, *type);
    }
}

void Inspector::draw_component(Subject& subject, const TypeInfo& type) {
    Editor& editor = Inside::editor(*subject.world);
    const Storage& storage = editor.storage();
    const Entity entity = subject.selected;
    const Place place = storage.place_of(entity);
    ImGui::PushID(&type);
    if (type.kind == ComponentKind::enableable) {
        bool on =
            Bit(storage.chunk(place.chunk()).bits(storage.archetype_at(place).column(type).site), place.row()).get();
        if (ImGui::Checkbox("##on", &on)) {
            storage.bit_to_write(entity, type).set(on);
            subject.note_edit();
        }
        ImGui::SameLine();
    }
    draw_heading(type);
    draw_value(subject, type, storage.find(place, type), entity, [&](void* changed) {
        if (type.kind != ComponentKind::shared) {
            void* const stored = storage.find(place, type, true);
            destroy_value(type, stored);
            move_value(type, stored, changed);
        } else if (storage.alive(entity)) {
            editor.add(entity, type, changed);
        }
    });
    ImGui::PopID();
}

void Inspector::draw_singletons(Subject& subject) {
    Singletons& singletons = Inside::singletons(*subject.world);
    std::vector<Singletons::Entry> entries(singletons.entries().begin(), singletons.entries().end());
    std::erase_if(entries, [](const Singletons::Entry& entry) { return entry.type->transient && !entry.type->schema; });
    std::ranges::sort(entries, {}, [](const Singletons::Entry& entry) { return short_name(*entry.type); });
    for (const Singletons::Entry& entry : entries) {
        ImGui::PushID(entry.type);
        draw_heading(*entry.type);
        draw_value(subject, *entry.type, entry.value, {}, [&](void* changed) { singletons.set(*entry.type, changed); });
        ImGui::PopID();
    }
}

void Inspector::draw_value(Subject& subject, const TypeInfo& type, const void* value, Entity owner,
                           FunctionRef<void(void*)> store) {
    if (!has_fields(type)) return;
    if (!type.operations.copyable || is_kept_by_the_engine(type) || type == type_info<Names> || type == type_info<Time>)
        return show_fields(subject, type.schema(), value);

    const ValueArray copy(type, value, 1);
    if (!edit_fields(subject, type.schema(), copy.at(0))) return;
    const CatalogEntry* const entry = catalog_.find(type);
    Status valid = entry ? validate_value(*entry, copy.at(0), *subject.world, owner) : Status();
    if (valid && subject.app && !owner) {
        Settings& settings = subject.app->settings();
        valid = settings.set(settings_changed_by(settings, type, value, copy.at(0)));
    }
    subject.complaint = valid ? "" : concat({short_name(type), ": ", valid.error().message});
    if (!valid) return;
    store(copy.at(0));
    // Even a transient value, if it is shared, decides where its entity lies.
    if (!type.transient || type.kind == ComponentKind::shared) subject.note_edit();
}

void draw_settings(Subject& subject) {
    if (!subject.app) return show_note("This world has no app, and so no settings.");
    Settings& settings = subject.app->settings();
    if (!ImGui::BeginTable("settings", 2, ImGuiTableFlags_SizingStretchSame)) return;
    for (const Settings::Entry& entry : settings.entries()) {
        ImGui::PushID(&entry);
        ImGui::TableNextColumn();
        ImGui::AlignTextToFramePadding();
        show_text(entry.name);
        if (ImGui::IsItemHovered()) {
            ImGui::BeginTooltip();
            show_text(concat({entry.help, " (", entry.range(), ")"}));
            ImGui::EndTooltip();
        }
        ImGui::TableNextColumn();
        if (entry.at_start_only) {
            show_text(entry.value() + " (set at the start)", dim_color);
        } else if (const std::optional<std::string> text = edit_setting(subject, entry)) {
            const Status set = settings.set(entry.name, *text);
            subject.complaint = set ? "" : set.error().message;
        }
        ImGui::PopID();
    }
    ImGui::EndTable();
}

}  // namespace shoal::detail
