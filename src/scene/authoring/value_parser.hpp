#pragma once

#include <shoal/core/function.hpp>
#include <shoal/core/schema.hpp>
#include <shoal/ecs/entity.hpp>

#include <cstdint>
#include <string>

#include "scene/authoring/toml_node.hpp"

namespace shoal::detail {

/// Deserializes TOML values into C++ values by reflection. A value that does not fit its type is thrown as a Refusal.
struct ValueParser {
    /// Resolves the name that a scene gives for an Entity field.
    FunctionRef<Entity(const TomlNode& name)> find_entity;
    /// The scene's remaining budget of work, at about one unit for each number written. Nested prefabs can make a short
    /// file expand enormously.
    std::uint64_t& work_left;

    /// Writes `node` into `value`. Fields that the node leaves out keep their values. `path` names the value in errors,
    /// such as "Health.points".
    void assign(const TomlNode& node, const Schema& schema, void* value, const std::string& path) const;

private:
    void spend(const TomlNode& node, std::uint64_t work) const;
    void assign_record(const TomlNode& node, const Schema& schema, void* value, const std::string& path) const;
    void assign_list(const TomlNode& node, const Schema& schema, void* value, const std::string& path) const;
};

}  // namespace shoal::detail
