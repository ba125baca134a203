#pragma once

#include <shoal/core/schema.hpp>
#include <shoal/core/type_registration.hpp>

#include <string>
#include <vector>

namespace shoal {

/// A part of a value that has no parts at fixed places: a number, a bool, a string, an Entity, or a list that can grow.
struct FlatField {
    /// Such as "velocity[1]" or "weapon.damage".
    std::string path;
    /// In bytes, from the start of the whole value.
    std::size_t offset = 0;
    const Schema* schema = nullptr;
};

/// The memory layout of a reflected type, in the order of its fields, with nested records and arrays opened up.
/// `sample` is any value of the type: C++ cannot tell the offsets of every type without one.
std::vector<FlatField> flat_fields(const Schema& schema, const void* sample);

/// Like the above, with the type's default value as the sample. Fails a check if it has none.
std::vector<FlatField> flat_fields(const TypeRegistration& type);

}  // namespace shoal
