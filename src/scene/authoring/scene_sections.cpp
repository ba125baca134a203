#include "scene/authoring/scene_sections.hpp"

#include <shoal/core/suggest.hpp>
#include <shoal/scene/scene.hpp>

#include <string>
#include <string_view>
#include <variant>

#include "scene/authoring/name_matching.hpp"

namespace shoal::detail {
namespace {

/// Adds the settings under `node` to `out`, joining the keys of nested tables into dotted names.
void add_settings(const TomlNode& node, const std::string& name, const Settings& known,
                  std::vector<SceneSetting>& out) {
    if (node.is(TomlNode::Kind::table)) {
        for (const TomlNode& member : node.items)
            add_settings(member, name.empty() ? member.key : name + "." + member.key, known, out);
        return;
    }
    const Settings::Entry& entry = *insist_at(node.key_location, known.find(name));
    const bool is_text = std::holds_alternative<std::string*>(entry.variable);
    if (node.is(TomlNode::Kind::array) || node.is(TomlNode::Kind::date) ||
        (is_text && !node.is(TomlNode::Kind::string)))
        node.refuse_type(entry.name, entry.range());
    const Assignment assignment{entry.name, node.is(TomlNode::Kind::string) ? node.text : node.describe()};
    if (const Status valid = known.check(assignment); !valid) refuse_at(node.location, {valid.error().message});
    out.push_back({assignment, &node});
}

}  // namespace

SceneSections::SceneSections(const TomlNode& root) {
    // The version is checked before the other keys, since a later version may have keys that this one does not know.
    for (const TomlNode& member : root.items) {
        if (normalize_name(member.key) != "version") continue;
        const double version =
            member.is(TomlNode::Kind::real)
                ? member.real
                : static_cast<double>(member.expect(TomlNode::Kind::integer, "version", "a whole number").integer);
        if (version > scene_version) {
            refuse_at(member.location, {"this scene has version ", version,
                                        ", for a newer Shoal; this one reads up to version ", scene_version});
        }
        if (version != scene_version) member.refuse_type("version", "1");
    }

    const TomlNode* version = nullptr;
    constexpr std::string_view keys[] = {"version",    "plugins", "seed",     "settings",
                                         "singletons", "prefabs", "entities", "spawners"};
    const TomlNode** const sections[] = {&version,    &plugins, &seed,     &settings,
                                         &singletons, &prefabs, &entities, &spawners};
    DuplicateKeyCheck duplicates;
    for (const TomlNode& member : root.items) {
        const std::size_t index = match_name(member.key_location, "section", member.key, keys);
        duplicates.check(keys[index], member);
        *sections[index] = &member;
    }
}

std::vector<SceneSetting> SceneSections::read_settings(const Settings& known) const {
    std::vector<SceneSetting> found;
    if (settings) add_settings(settings->expect(TomlNode::Kind::table, "settings", "a table"), "", known, found);
    DuplicateKeyCheck duplicates;
    for (const SceneSetting& each : found) duplicates.check(each.assignment.name, *each.node);
    return found;
}

}  // namespace shoal::detail
