#pragma once

#include <shoal/core/function.hpp>
#include <shoal/ecs/entity.hpp>

#include "scene/authoring/toml_node.hpp"

namespace shoal::detail {

/// Writes what a scene says into reflected values. Fields that it does not mention stay as they are.
struct Authoring {
    /// The entity that a text names.
    FunctionRef<Entity(const Node& name)> find_entity;
    /// How much more may be written, in numbers. Prefabs can make a short file say very much.
    std::uint64_t& work_left;

    /// `path` names the value in errors, such as "Health.points".
    void assign(const Node& node, const Schema& schema, void* value, const std::string& path) const;

private:
    void spend(const Node& node, std::uint64_t work) const;
    void assign_record(const Node& node, const Schema& schema, void* value, const std::string& path) const;
    void assign_list(const Node& node, const Schema& schema, void* value, const std::string& path) const;
};

/// The index of the name that equals `typed`, or failing that, that differs only in letter case. The error at `spot`
/// gives the nearest. `kind` says what sort of name it is, and `owner`, if not empty, whose.
std::size_t choose_name(Spot spot, std::string_view kind, std::string_view typed,
                        std::span<const std::string_view> names, std::string_view owner = {});

}  // namespace shoal::detail
