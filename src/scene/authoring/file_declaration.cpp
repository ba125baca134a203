#include "scene/authoring/file_declaration.hpp"

#include <shoal/core/suggest.hpp>
#include <shoal/transform/components.hpp>

#include <algorithm>
#include <set>

#include "scene/authoring/expanded_scene.hpp"

namespace shoal::detail {

FileDeclaration::FileDeclaration(const PrefabFile& file, const std::string& name, SourceLocation location,
                                 const TypeRegistry& registry)
    : file_(file),
      name_(name),
      location_(location),
      registry_(registry),
      properties_(registry),
      root_{EntityDecl::Role::prefab, normalize_name(name)} {
    root_.location = location_of(name);
    if (file.nodes.size() >= ExpandedScene::max_declared_entities)
        refuse_at(root_.location, {"it must have fewer than ", ExpandedScene::max_declared_entities, " nodes"});
    const std::vector<std::size_t> node_depths = depths();
    top_.add(Position{});
    top_.add(Rotation{});
    add_values(root_, top_.components);

    std::vector<EntityDecl> nodes;
    std::vector<std::optional<EntityDecl>> parsed_lists(file.property_lists.size());
    for (const PrefabFile::Node& node : file.nodes) {
        const SourceLocation place = location_of(concat({name, ": ", node.place}));
        EntityDecl declaration{EntityDecl::Role::child};
        if (node.properties) {
            std::optional<EntityDecl>& parsed = parsed_lists.at(*node.properties);
            if (!parsed) parsed = properties_.declare(file.property_lists[*node.properties], place);
            declaration = *parsed;
        }
        declaration.location = place;
        declaration.node = nodes.size();
        add_values(declaration, node.components);
        nodes.push_back(std::move(declaration));
    }
    name_nodes(nodes, node_depths);

    for (std::size_t index = nodes.size(); index-- > 0;) {
        const std::optional<std::uint32_t> parent = file.nodes[index].parent;
        std::ranges::reverse(nodes[index].children);
        (parent ? nodes[*parent] : root_).children.push_back(std::move(nodes[index]));
    }
    std::ranges::reverse(root_.children);
}

SourceLocation FileDeclaration::location_of(std::string place) {
    return {location_.line, location_.column, &places_.emplace_back(std::move(place))};
}

std::vector<std::size_t> FileDeclaration::depths() {
    std::vector<std::size_t> found;
    for (const PrefabFile::Node& node : file_.nodes) {
        SHOAL_REQUIRE(!node.parent || *node.parent < found.size(), "a node of ", name_, " comes before its parent");
        found.push_back(node.parent ? found[*node.parent] + 1 : 1);
        if (found.back() <= ExpandedScene::max_child_depth) continue;
        refuse_at(location_of(concat({name_, ": ", node.place})),
                  {"children may lie ", ExpandedScene::max_child_depth, " deep at most"});
    }
    return found;
}

void FileDeclaration::name_nodes(std::span<EntityDecl> nodes, std::span<const std::size_t> depths) {
    std::vector<std::size_t> named;
    for (std::size_t index = 0; index < nodes.size(); ++index) {
        nodes[index].name = normalize_name(file_.nodes[index].name);
        if (!nodes[index].name.empty()) named.push_back(index);
    }
    // Of namesakes, the highest keeps the name. So the name of a root is the same in the file as among its siblings.
    std::ranges::sort(named, {}, [&](std::size_t index) { return std::pair(depths[index], index); });
    std::map<std::string, std::size_t> uses;
    for (const std::size_t index : named) {
        if (uses.try_emplace(nodes[index].name, 1).second) nodes[index].name_in_file = nodes[index].name;
    }

    std::set<std::pair<std::optional<std::uint32_t>, std::string>> among_siblings;
    std::size_t renamed = 0;
    for (const std::size_t index : named) {
        EntityDecl& node = nodes[index];
        const bool is_first_sibling = among_siblings.emplace(file_.nodes[index].parent, node.name).second;
        if (!node.name_in_file.empty()) continue;
        do {
            node.name_in_file = concat({node.name, "#", ++uses[node.name]});
        } while (!uses.try_emplace(node.name_in_file, 1).second);
        if (!is_first_sibling) node.name = node.name_in_file;
        if (renamed++ > 0) continue;
        renaming_note_ = concat(
            {*node.location.place, " has the name of another, and is called '", node.name_in_file.substr(0, 100), "'"});
    }
    if (renamed > 1) renaming_note_ += concat({"; ", renamed - 1, " more are numbered in that way"});
}

void FileDeclaration::add_values(EntityDecl& declaration, std::span<const ValueArray> values) {
    const TomlNode& empty =
        empty_tables_.emplace_back(TomlNode{.location = declaration.location, .key_location = declaration.location});
    for (const ValueArray& value : values) {
        const TypeRegistration* const registration = registry_.find(value.type());
        SHOAL_REQUIRE(registration && registration->construct && value.type().kind != ComponentKind::relation,
                      "the component ", value.type().name, " of a prefab file needs SHOAL_REFLECT and a default value");
        const auto is_this = [&](const ComponentDecl& each) { return each.registration == registration; };
        if (std::erase_if(declaration.without, is_this) > 0) continue;
        std::vector<ComponentDecl>& all = declaration.components;
        auto place = std::ranges::lower_bound(all, value.type().name, {},
                                              [](const ComponentDecl& each) { return each.registration->type.name; });
        if (place == all.end() || !is_this(*place)) place = all.insert(place, {registration, &empty});
        place->initial = &value;
    }
}

std::vector<std::string> FileDeclaration::notes() const {
    std::vector<std::string> all;
    for (const std::string& note : file_.notes) all.push_back(concat({name_, ": ", note}));
    if (!renaming_note_.empty()) all.push_back(renaming_note_);
    for (const std::string& note : properties_.notes())
        all.push_back(note.starts_with(name_) ? note : concat({name_, ": ", note}));
    return all;
}

}  // namespace shoal::detail
