#include "scene/authoring/parsed_scene.hpp"

#include <shoal/core/suggest.hpp>
#include <shoal/ecs/untyped.hpp>

#include <algorithm>
#include <iterator>
#include <set>
#include <string_view>

#include "scene/authoring/name_matching.hpp"

namespace shoal::detail {
namespace {

using Kind = TomlNode::Kind;
using Role = EntityDecl::Role;

/// Turns the TOML tables of entities, prefabs, spawners and singletons into declarations.
class DeclarationParser {
public:
    explicit DeclarationParser(const TypeRegistry& registry) : registry_(registry) {}

    /// Finds the type called `name`, and refuses one that a scene cannot set. `kind` is the word for it in errors.
    ComponentDecl resolve_type(const TomlNode& node, std::string_view name, SourceLocation location,
                               std::string_view kind) const {
        const TypeRegistration* const registration = insist_at(location, registry_.find(name, kind));
        const TypeInfo& type = registration->type;
        if (untyped::is_engine_owned(type))
            refuse_at(location, {"a scene cannot set ", short_name(type), ", which the world keeps itself"});
        if (!registration->construct)
            refuse_at(location, {short_name(type), " has no default value, so it needs a baker and a form of its own"});
        if (!type.operations.copyable || !type.operations.movable())
            refuse_at(location, {short_name(type), " cannot be copied, so a baker must add it with when_made()"});
        if (type.alignment > 64) refuse_at(location, {short_name(type), " is aligned to more than 64 bytes"});
        return {registration, &node};
    }

    /// Adds the component or singleton that the key of `member` names to `list`, and refuses a duplicate.
    void add_sorted(std::vector<ComponentDecl>& list, const TomlNode& member, std::string_view kind) const {
        const ComponentDecl added = resolve_type(member, member.key, member.key_location, kind);
        if (const auto duplicate = std::ranges::find(list, added.registration, &ComponentDecl::registration);
            duplicate != list.end()) {
            DuplicateKeyCheck duplicates;
            for (const TomlNode* each : {duplicate->node, &member})
                duplicates.check(short_name(added.registration->type), *each);
        }
        // The list is sorted by the types' real names, so the spelling of the keys does not affect the result.
        const auto name = [](const ComponentDecl& each) { return each.registration->type.name; };
        list.insert(std::ranges::upper_bound(list, name(added), {}, name), added);
    }

    /// Parses each entry of `section`: a table with the names as keys, an array, or null if the file lacks it.
    void add_declarations(std::vector<EntityDecl>& list, const TomlNode* section, Role role) const {
        if (!section) return;
        if (!section->is(Kind::array)) section->expect(Kind::table, section->key, "a table, or a list of tables");
        std::set<std::string> names;
        for (const TomlNode& node : section->items) {
            const EntityDecl& added = list.emplace_back(parse_entity(node, role, section->key));
            if (role == Role::prefab && added.name.empty()) refuse_at(added.location, {"a prefab needs a name"});
            if (!added.name.empty() && !names.insert(added.name).second)
                refuse_at(added.location, {"the name '", added.name, "' is taken"});
        }
    }

    EntityDecl parse_entity(const TomlNode& node, Role role, std::string_view section) const {
        const bool has_key = !node.key.empty();
        node.expect(Kind::table,
                    has_key ? concat({"'", node.key.substr(0, 100), "' in ", section}) : concat({"each of ", section}),
                    "a table of components");
        // A child may override a prefab file's node, which can have any name. Expansion checks those that do not.
        if (role != Role::child) check_name(node.key, node.key_location);
        EntityDecl declaration{role, normalize_name(node.key), has_key ? node.key_location : node.location};
        DuplicateKeyCheck duplicates;
        for (const TomlNode& member : node.items) {
            read_keyword(declaration, member) ? duplicates.check(normalize_name(member.key), member)
                                              : add_component(declaration, member);
        }
        if (role == Role::spawner && !declaration.count) refuse_at(declaration.location, {"a spawner needs a count"});
        return declaration;
    }

private:
    static constexpr std::string_view keywords[] = {"name",    "prefab", "parent", "children",
                                                    "without", "off",    "count",  "between"};

    /// Adds a key that is no keyword as a component. A misspelt keyword ends up here too, so the error for an unknown
    /// key suggests the nearest of both keywords and components.
    void add_component(EntityDecl& declaration, const TomlNode& member) const {
        if (!registry_.knows(member.key)) {
            std::vector<std::string_view> names(std::begin(keywords), std::end(keywords));
            std::ranges::copy(registry_.names(), std::back_inserter(names));
            const std::string unknown = unknown_name("component", member.key, names).message;
            const bool is_typo = unknown.ends_with('?');
            refuse_at(
                member.key_location,
                {unknown, is_typo ? "" : ". A component needs SHOAL_REFLECT, and a child is written as children.NAME"});
        }
        add_sorted(declaration.components, member, "component");
    }

    /// Reads `member` into the declaration if its key is one of the `keywords`, and returns whether it was.
    bool read_keyword(EntityDecl& declaration, const TomlNode& member) const {
        const std::string word = normalize_name(member.key);
        if (std::ranges::count(keywords, word) == 0) return false;
        // A program's own component called Name or Count wins over the keyword where the key has its exact spelling.
        if (const auto own =
                word == member.key ? Result<const TypeRegistration*>(Error{}) : registry_.find(member.key, "component");
            own && short_name((*own)->type) == member.key && !(*own)->type.name.starts_with("shoal::")) {
            return false;
        }

        const auto only_for = [&](bool allowed, std::string_view whom) {
            if (!allowed) refuse_at(member.key_location, {"'", word, "' is for ", whom, " only"});
        };
        if (word == "name") {
            only_for(declaration.name.empty(), "the members of a list");
            declaration.name = normalize_name(member.expect(Kind::string, word, "text in quotes").text);
            if (declaration.role != Role::child) check_name(member.text, member.location);
        } else if (word == "prefab") {
            declaration.prefab = &member.expect(Kind::string, word, "the name of a prefab, in quotes");
        } else if (word == "parent") {
            only_for(declaration.role == Role::entity || declaration.role == Role::spawner, "entities and spawners");
            declaration.parent = &member.expect(Kind::string, word, "the name of an entity, in quotes");
        } else if (word == "children") {
            add_declarations(declaration.children, &member, Role::child);
        } else if (word == "without" || word == "off") {
            for (const TomlNode& item : member.expect(Kind::array, word, "a list of the names of components").items) {
                item.expect(Kind::string, concat({"each of ", word}), "the name of a component, in quotes");
                (word == "off" ? declaration.off : declaration.without)
                    .push_back(resolve_type(item, item.text, item.location, "component"));
            }
        } else {
            only_for(declaration.role == Role::spawner, "spawners");
            if (word == "count") declaration.count = &member;
            if (word != "between") return true;
            for (const TomlNode& range : member.expect(Kind::table, word, "a table of components").items)
                add_sorted(declaration.between, range, "component");
        }
        return true;
    }

    const TypeRegistry& registry_;
};

}  // namespace

void check_name(std::string_view name, SourceLocation location) {
    if (name.size() > max_name_length) refuse_at(location, {"a name may have ", max_name_length, " bytes at most"});
    if (name.find_first_of("/:") != std::string_view::npos)
        refuse_at(location, {"the name '", name, "' may not have '/' or ':' in it"});
}

EntityDecl parse_child(const TomlNode& table, const TypeRegistry& registry) {
    return DeclarationParser(registry).parse_entity(table, Role::child, "children");
}

ParsedScene::ParsedScene(const SceneSections& sections, const TypeRegistry& registry) {
    const DeclarationParser parser(registry);
    if (sections.singletons) {
        for (const TomlNode& member : sections.singletons->expect(Kind::table, "singletons", "a table").items) {
            parser.add_sorted(singletons, member, "singleton");
        }
    }
    parser.add_declarations(declarations, sections.prefabs, Role::prefab);
    parser.add_declarations(declarations, sections.entities, Role::entity);
    parser.add_declarations(declarations, sections.spawners, Role::spawner);
}

}  // namespace shoal::detail
