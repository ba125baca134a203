#pragma once

#include <shoal/core/schema.hpp>
#include <shoal/core/type_registration.hpp>

#include <string>
#include <vector>

namespace shoal {

/// A leaf field of a value, at a fixed offset: a number, a bool, a string, an Entity, or a list that can grow.
struct FlatField {
    /// The way to the field from the whole value, such as "velocity[1]" or "weapon.damage".
    std::string path;
    /// The field's offset in bytes from the start of the whole value.
    std::size_t offset = 0;
    /// The field's type. Never null in a result of `flat_fields`.
    const Schema* schema = nullptr;

    /// Whether this is the field at `outer`, or lies inside it. Every field lies inside the empty path.
    bool is_within(std::string_view outer) const {
        if (!path.starts_with(outer)) return false;
        return outer.empty() || path.size() == outer.size() || path[outer.size()] == '.' || path[outer.size()] == '[';
    }
};

/// The memory layout of a reflected type, in the order of its fields, with nested records and arrays opened up.
/// `sample` is any value of the type: C++ cannot tell the offsets of every type without one.
std::vector<FlatField> flat_fields(const Schema& schema, const void* sample);

/// The memory layout of a reflected type, with its default value as the sample. Fails a check if the type has none.
std::vector<FlatField> flat_fields(const TypeRegistration& type);

}  // namespace shoal
