#include "scene/authoring/parsed_scene.hpp"

#include <shoal/core/suggest.hpp>
#include <shoal/ecs/untyped.hpp>
#include <shoal/scene/scene.hpp>

#include <algorithm>
#include <set>

#include "scene/authoring/value_parser.hpp"
#include "scene/saves/world_validation.hpp"

namespace shoal::detail {
namespace {

using Kind = Node::Kind;
using Role = Description::Role;

constexpr std::size_t max_name_length = 200;

void add_settings(const Node& node, const std::string& name, const Settings& known, std::vector<SceneSetting>& out) {
    if (node.is(Kind::table)) {
        for (const Node& member : node.items)
            add_settings(member, name.empty() ? member.key : name + "." + member.key, known, out);
        return;
    }
    const Settings::Entry& entry = *insist_at(node.key_spot, known.find(name));
    const bool is_text = std::holds_alternative<std::string*>(entry.variable);
    if (node.is(Kind::array) || node.is(Kind::date) || (is_text && !node.is(Kind::string)))
        node.refuse_type(entry.name, entry.range());
    const Assignment assignment{entry.name, node.is(Kind::string) ? node.text : node.described()};
    if (const Status valid = known.check(assignment); !valid) refuse_at(node.spot, {valid.error().message});
    out.push_back({assignment, &node});
}

class Outliner {
public:
    explicit Outliner(const TypeRegistry& registry) : registry_(registry) {}

    Mention mention(const Node& node, std::string_view name, Spot spot, std::string_view kind) const {
        const TypeRegistration* const entry = insist_at(spot, registry_.find(name, kind));
        const TypeInfo& type = entry->type;
        if (untyped::is_engine_owned(type))
            refuse_at(spot, {"a scene cannot set ", short_name(type), ", which the world keeps itself"});
        if (!entry->construct)
            refuse_at(spot, {short_name(type), " has no default value, so it needs a baker and a form of its own"});
        if (!type.operations.copyable)
            refuse_at(spot, {short_name(type), " cannot be copied, so a baker must add it with when_made()"});
        if (type.alignment > 64) refuse_at(spot, {short_name(type), " is aligned to more than 64 bytes"});
        return {entry, &node};
    }

    void add_mention(std::vector<Mention>& list, const Node& member, std::string_view kind) const {
        const Mention added = mention(member, member.key, member.key_spot, kind);
        if (const auto twin = std::ranges::find(list, added.entry, &Mention::entry); twin != list.end()) {
            Meanings meanings;
            for (const Node* each : {twin->node, &member}) meanings.claim(short_name(added.entry->type), *each);
        }
        // In the order of the types' names, however the file spells them.
        const auto name = [](const Mention& each) { return each.entry->type.name; };
        list.insert(std::ranges::upper_bound(list, name(added), {}, name), added);
    }

    /// Either a table of them by name, or an array.
    void add_descriptions(std::vector<Description>& list, const Node* section, Role role) const {
        if (!section) return;
        if (!section->is(Kind::array)) section->expect(Kind::table, section->key, "a table, or a list of tables");
        std::set<std::string> names;
        for (const Node& node : section->items) {
            const Description& added = list.emplace_back(describe(node, role, section->key));
            if (role == Role::prefab && added.name.empty()) refuse_at(added.spot, {"a prefab needs a name"});
            if (!added.name.empty() && !names.insert(added.name).second)
                refuse_at(added.spot, {"the name '", added.name, "' is taken"});
        }
    }

private:
    static std::string checked_name(std::string_view name, Spot spot) {
        if (name.size() > max_name_length) refuse_at(spot, {"a name may have ", max_name_length, " bytes at most"});
        if (name.find_first_of("/:") != std::string_view::npos)
            refuse_at(spot, {"the name '", name, "' may not have '/' or ':' in it"});
        return normalize_name(name);
    }

    Description describe(const Node& node, Role role, std::string_view section) const {
        const bool has_key = !node.key.empty();
        node.expect(Kind::table,
                    has_key ? concat({"'", node.key.substr(0, 100), "' in ", section}) : concat({"each of ", section}),
                    "a table of components");
        Description description{role, checked_name(node.key, node.key_spot), has_key ? node.key_spot : node.spot};
        Meanings meanings;
        for (const Node& member : node.items) {
            read_keyword(description, member) ? meanings.claim(normalize_name(member.key), member)
                                              : add_component(description, member);
        }
        if (role == Role::spawner && !description.count) refuse_at(description.spot, {"a spawner needs a count"});
        return description;
    }

    static constexpr std::string_view keywords[] = {"name",    "prefab", "parent", "children",
                                                    "without", "off",    "count",  "between"};

    /// A misspelt keyword is taken for a component, so the nearest name is sought among both.
    void add_component(Description& description, const Node& member) const {
        if (!registry_.knows(member.key)) {
            std::vector<std::string_view> names(std::begin(keywords), std::end(keywords));
            std::ranges::copy(registry_.names(), std::back_inserter(names));
            const std::string unknown = unknown_name("component", member.key, names).message;
            const bool is_slip = unknown.ends_with('?');
            refuse_at(
                member.key_spot,
                {unknown, is_slip ? "" : ". A component needs SHOAL_REFLECT, and a child is written as children.NAME"});
        }
        add_mention(description.components, member, "component");
    }

    bool read_keyword(Description& description, const Node& member) const {
        const std::string word = normalize_name(member.key);
        if (std::ranges::count(keywords, word) == 0) return false;
        // A program's own Name or Count is meant where it is spelt just so.
        if (const auto own =
                word == member.key ? Result<const TypeRegistration*>(Error{}) : registry_.find(member.key, "component");
            own && short_name((*own)->type) == member.key && !(*own)->type.name.starts_with("shoal::")) {
            return false;
        }

        const auto only_for = [&](bool allowed, std::string_view whom) {
            if (!allowed) refuse_at(member.key_spot, {"'", word, "' is for ", whom, " only"});
        };
        if (word == "name") {
            only_for(description.name.empty(), "the members of a list");
            description.name = checked_name(member.expect(Kind::string, word, "text in quotes").text, member.spot);
        } else if (word == "prefab") {
            description.prefab = &member.expect(Kind::string, word, "the name of a prefab, in quotes");
        } else if (word == "parent") {
            only_for(description.role == Role::entity || description.role == Role::spawner, "entities and spawners");
            description.parent = &member.expect(Kind::string, word, "the name of an entity, in quotes");
        } else if (word == "children") {
            add_descriptions(description.children, &member, Role::child);
        } else if (word == "without" || word == "off") {
            for (const Node& item : member.expect(Kind::array, word, "a list of the names of components").items) {
                item.expect(Kind::string, concat({"each of ", word}), "the name of a component, in quotes");
                (word == "off" ? description.off : description.without)
                    .push_back(mention(item, item.text, item.spot, "component"));
            }
        } else {
            only_for(description.role == Role::spawner, "spawners");
            if (word == "count") description.count = &member;
            if (word != "between") return true;
            for (const Node& range : member.expect(Kind::table, word, "a table of components").items)
                add_mention(description.between, range, "component");
        }
        return true;
    }

    const TypeRegistry& registry_;
};

}  // namespace

Sections::Sections(const Node& root) {
    // First, since a later version may have other keys.
    for (const Node& member : root.items) {
        if (normalize_name(member.key) != "version") continue;
        const double version =
            member.is(Kind::real)
                ? member.real
                : static_cast<double>(member.expect(Kind::integer, "version", "a whole number").integer);
        if (version > scene_version) {
            refuse_at(member.spot, {"this scene has version ", version,
                                    ", for a newer Shoal; this one reads up to version ", scene_version});
        }
        if (version != scene_version) member.refuse_type("version", "1");
    }

    const Node* version = nullptr;
    constexpr std::string_view keys[] = {"version",    "plugins", "seed",     "settings",
                                         "singletons", "prefabs", "entities", "spawners"};
    const Node** const places[] = {&version, &plugins, &seed, &settings, &singletons, &prefabs, &entities, &spawners};
    Meanings meanings;
    for (const Node& member : root.items) {
        const std::size_t index = choose_name(member.key_spot, "section", member.key, keys);
        meanings.claim(keys[index], member);
        *places[index] = &member;
    }
}

std::vector<SceneSetting> Sections::read_settings(const Settings& known) const {
    std::vector<SceneSetting> found;
    if (settings) add_settings(settings->expect(Kind::table, "settings", "a table"), "", known, found);
    Meanings meanings;
    for (const SceneSetting& each : found) meanings.claim(each.assignment.name, *each.node);
    return found;
}

Outline::Outline(const Sections& sections, const TypeRegistry& registry) {
    const Outliner outliner(registry);
    if (sections.singletons) {
        for (const Node& member : sections.singletons->expect(Kind::table, "singletons", "a table").items) {
            outliner.add_mention(singletons, member, "singleton");
        }
    }
    outliner.add_descriptions(descriptions, sections.prefabs, Role::prefab);
    outliner.add_descriptions(descriptions, sections.entities, Role::entity);
    outliner.add_descriptions(descriptions, sections.spawners, Role::spawner);
}

}  // namespace shoal::detail
