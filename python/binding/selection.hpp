#pragma once

#include <shoal/core/flat_fields.hpp>
#include <shoal/core/type_registry.hpp>

#include "binding.hpp"

namespace shoal::python {

/// A reflected type or one of its fields, as Python names it: "Whale" or "Whale.helm.steer". A record of a single field
/// stands for that field, so "Position" is three floats.
///
/// It converts values in two ways. A NumPy array has the *plain* leaves, which are the numbers, bools, enums and
/// entities, packed without padding. Python's own objects have everything, strings and growing lists too.
class Selection {
public:
    Selection(const TypeRegistry& types, const std::string& name);

    const TypeRegistration& registration() const { return *registration_; }
    const TypeInfo& type() const { return registration_->type; }
    const std::string& name() const { return name_; }
    /// Where the selected field lies in a value of the type.
    std::size_t offset() const { return offset_; }

    /// The NumPy dtype of the plain leaves, or None if there are none. Unless packed, it has the offsets of C++.
    nb::object dtype(bool packed) const;
    std::size_t packed_size() const { return packed_size_; }
    /// Whether every leaf of the whole type is a float or a double, so that any bits are a value of it.
    bool is_all_reals() const { return is_all_reals_; }

    // Each of these takes the address of a whole value of the type. Those that write raise for a number that the field
    // cannot hold: NaN, a value that an enum lacks, or the placeholder of an entity.

    void pack(const void* value, std::uint8_t* packed) const;
    void unpack(const std::uint8_t* packed, void* value) const;
    nb::object to_object(const void* value) const;
    /// The fields that a dict leaves out keep their values.
    void from_object(nb::handle object, void* value) const;

private:
    const TypeRegistration* registration_;
    std::string name_;
    /// The type's default value, from which offsets are taken.
    ValueArray sample_;
    const Schema* schema_;
    std::size_t offset_ = 0;
    /// The name of the single field that the selection has been narrowed to. Empty if it has not.
    std::string_view only_field_;
    /// The plain leaves of the selected field, with their offsets in the whole value.
    std::vector<FlatField> leaves_;
    std::size_t packed_size_ = 0;
    bool is_all_reals_ = false;
};

/// An entity as Python has it: its generation in the upper half of an integer, and its index in the lower.
inline std::uint64_t to_id(Entity entity) { return std::uint64_t{entity.generation} << 32 | entity.index; }
inline Entity from_id(std::uint64_t id) {
    return {static_cast<std::uint32_t>(id), static_cast<std::uint32_t>(id >> 32)};
}

}  // namespace shoal::python
