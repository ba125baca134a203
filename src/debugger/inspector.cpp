#include "debugger/inspector.hpp"

#include <shoal/ecs/untyped.hpp>
#include <shoal/scene/names.hpp>

#include "debugger/field_editor.hpp"
#include "debugger/widgets.hpp"

namespace shoal::detail {
namespace {

bool has_fields(const TypeInfo& type) { return type.schema && type.size > 0; }

void draw_heading(const TypeInfo& type) {
    show_text(short_name(type), {0.55F, 0.82F, 1, 1});
    constexpr const char* kinds[] = {"", "", "shared", "for its chunk", "cleanup", "sparse", "relation"};
    ImGui::SameLine();
    show_text(!type.schema                                           ? "has no SHOAL_REFLECT"
              : type.transient && type.kind != ComponentKind::shared ? "transient"
                                                                     : kinds[static_cast<int>(type.kind)],
              dim_color);
}

/// Shows an entity's label as a link to it.
void draw_link(DebugTarget& target, const char* prefix, Entity entity) {
    ImGui::PushID(static_cast<int>(entity.index));
    if (ImGui::SmallButton("go to")) target.selected = entity;
    ImGui::SameLine();
    show_text(prefix + target.label_of(entity));
    ImGui::PopID();
}

/// Shows the first `max_listed` of some entities with `draw`, and counts the rest.
void draw_related(const RelatedEntities& entities, FunctionRef<void(Entity)> draw) {
    constexpr std::size_t max_listed = 100;
    for (std::size_t i = 0; i < std::min(entities.size(), max_listed); ++i) draw(entities[i]);
    if (entities.size() > max_listed)
        show_text("and " + with_commas(entities.size() - max_listed) + " more", dim_color);
}

/// Returns the new value as text, if the user has changed it.
std::optional<std::string> edit_setting(DebugTarget& target, const Settings::Entry& entry) {
    ImGui::SetNextItemWidth(-FLT_MIN);
    if (const auto* const* flag = std::get_if<bool*>(&entry.variable)) {
        bool value = **flag;
        return ImGui::Checkbox("##value", &value) ? std::optional<std::string>(value ? "true" : "false") : std::nullopt;
    }
    if (const auto* const* whole = std::get_if<int*>(&entry.variable)) {
        int value = **whole;
        return edit_number(target, find_schema<int>(), &value) ? std::optional(concat({value})) : std::nullopt;
    }
    if (const auto* const* real = std::get_if<float*>(&entry.variable)) {
        float value = **real;
        return edit_number(target, find_schema<float>(), &value) ? std::optional(concat({value})) : std::nullopt;
    }
    std::string text = entry.value();
    return edit_text_until_enter("##value", text) ? std::optional(text) : std::nullopt;
}

}  // namespace

void Inspector::draw_entity(DebugTarget& target) {
    const World& world = *target.world;
    const Entity entity = target.selected;
    if (!entity) return show_note("Choose an entity above, or click one in the view.");
    if (!untyped::exists(world, entity))
        return show_note(concat({"Entity ", target.label_of(entity), " does not exist at this tick."}));
    show_text("entity " + target.label_of(entity));

    std::vector<const TypeInfo*> types;
    world.each_component(entity, [&](const TypeInfo& type, const void* /*value*/) { types.push_back(&type); });
    // The entity's own components come before its shared ones.
    std::ranges::sort(types, {}, [](const TypeInfo* type) {
        return std::pair(type->kind == ComponentKind::shared, short_name(*type));
    });
    // While the loop runs, a click on a reference may select another entity, and a hook may destroy this one.
    for (const TypeInfo* type : types) {
        if (target.selected == entity && untyped::get(world, entity, *type)) draw_component(target, *type);
    }
    for (const TypeInfo* type : untyped::sparse_types(world)) {
        if (target.selected == entity) draw_pairs(target, *type);
    }
}

void Inspector::draw_pairs(DebugTarget& target, const TypeInfo& relation) {
    World& world = *target.world;
    const Entity entity = target.selected;
    const RelatedEntities targets = untyped::targets(world, entity, relation);
    const RelatedEntities sources =
        relation.rules.symmetric ? RelatedEntities() : untyped::sources(world, entity, relation);
    if (targets.empty() && sources.empty()) return;
    ImGui::PushID(&relation);
    draw_heading(relation);
    draw_related(targets, [&](Entity other) {
        draw_link(target, relation.rules.symmetric ? "partner " : "target ", other);
        ImGui::PushID(static_cast<int>(other.index));
        draw_value(target, relation, untyped::get(world, entity, relation, other), entity, [&](void* changed) {
            untyped::replace(relation, untyped::get_to_write(world, entity, relation, other), changed);
        });
        ImGui::PopID();
    });
    ImGui::PushID("sources");
    draw_related(sources, [&](Entity other) { draw_link(target, "source ", other); });
    ImGui::PopID();
    ImGui::PopID();
}

void Inspector::draw_component(DebugTarget& target, const TypeInfo& type) {
    World& world = *target.world;
    const Entity entity = target.selected;
    ImGui::PushID(&type);
    if (type.kind == ComponentKind::enableable) {
        if (bool on = untyped::enabled(world, entity, type); ImGui::Checkbox("##on", &on)) {
            untyped::set_enabled(world, entity, type, on);
            target.note_edit();
        }
        ImGui::SameLine();
    }
    draw_heading(type);
    draw_value(target, type, untyped::get(world, entity, type), entity, [&](void* changed) {
        if (type.kind != ComponentKind::shared) {
            untyped::replace(type, untyped::get_to_write(world, entity, type), changed);
        } else if (world.alive(entity)) {
            untyped::add(world, entity, type, changed);
        }
    });
    ImGui::PopID();
}

void Inspector::draw_singletons(DebugTarget& target) {
    std::vector<untyped::Singleton> entries = untyped::singletons(*target.world);
    std::erase_if(entries,
                  [](const untyped::Singleton& entry) { return entry.type->transient && !entry.type->schema; });
    std::ranges::sort(entries, {}, [](const untyped::Singleton& entry) { return short_name(*entry.type); });
    for (const untyped::Singleton& entry : entries) {
        ImGui::PushID(entry.type);
        draw_heading(*entry.type);
        draw_value(target, *entry.type, entry.value, {},
                   [&](void* changed) { untyped::set_singleton(*target.world, *entry.type, changed); });
        ImGui::PopID();
    }
}

void Inspector::draw_value(DebugTarget& target, const TypeInfo& type, const void* value, Entity owner,
                           FunctionRef<void(void*)> store) {
    if (!has_fields(type)) return;
    if (!type.operations.copyable || untyped::is_engine_owned(type) || type == type_info<Names> ||
        type == type_info<Time>)
        return show_fields(target, type.schema(), value);

    const ValueArray copy(type, value, 1);
    if (!edit_fields(target, type.schema(), copy.at(0))) return;
    const TypeRegistration* const entry = registry_.find(type);
    Status valid = entry ? untyped::validate(*entry, copy.at(0), *target.world, owner) : Status();
    if (valid && target.app && !owner) {
        Settings& settings = target.app->settings();
        valid = settings.set(settings.changes_in(type, value, copy.at(0)));
    }
    target.edit_error = valid ? "" : concat({short_name(type), ": ", valid.error().message});
    if (!valid) return;
    store(copy.at(0));
    // Even a transient value, if it is shared, decides where its entity lies.
    if (!type.transient || type.kind == ComponentKind::shared) target.note_edit();
}

void draw_settings(DebugTarget& target) {
    if (!target.app) return show_note("This world has no app, and so no settings.");
    Settings& settings = target.app->settings();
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
        } else if (const std::optional<std::string> text = edit_setting(target, entry)) {
            const Status set = settings.set(entry.name, *text);
            target.edit_error = set ? "" : set.error().message;
        }
        ImGui::PopID();
    }
    ImGui::EndTable();
}

}  // namespace shoal::detail
