#pragma once

#include <shoal/container/detail/bytes.hpp>
#include <shoal/container/detail/refusal.hpp>
#include <shoal/core/schema.hpp>
#include <shoal/core/type_info.hpp>

#include <cstdint>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

// Saves and replays are self-describing: each has a table of the types in it. So a program can read a file after its
// own types have changed, or without having them at all.
namespace shoal::detail {

/// A Schema as a file stores it. Schemas refer to each other by their indices in `StoredTypes::schemas`.
struct StoredSchema {
    /// One field of a record.
    struct StoredField {
        std::string_view name;
        std::uint32_t schema;
    };

    Schema::Kind kind = Schema::Kind::record;
    /// The size in bytes of a number or a bool.
    std::size_t size = 0;
    /// The name of a record, or of an enum that has enumerators, without its namespaces.
    std::string_view name = {};
    std::vector<StoredField> fields = {};
    std::vector<Enumerator> enumerators = {};
    /// The index of the schema of a list's elements.
    std::uint32_t element = 0;
    /// The fixed length of a list, or zero if each value stores its own length.
    std::size_t length = 0;
};

/// A type that a file has values of: a component, singleton, event or input.
struct StoredType {
    /// The type's name with its namespaces.
    std::string_view name;
    ComponentKind kind;
    /// The index of the type's schema, which is always a record.
    std::uint32_t schema;
};

/// The type table of a save or a replay, as read from the file. Its names point into the bytes that it was read from.
struct StoredTypes {
    std::vector<StoredSchema> schemas;
    std::vector<StoredType> types;

    /// Reads a type table from a save or a replay of this format `version`. Throws a Refusal if it is malformed.
    static StoredTypes read(ByteReader& in, std::uint32_t version, Budget& memory);

    /// The name, without its namespaces, of the type with this index.
    std::string_view name_of(std::uint32_t type) const { return schemas[types[type].schema].name; }

    /// The fields of the type with this index as a line of text, such as "points: i32, path: [f32 x 3]".
    std::string fields_of(std::uint32_t type) const;
};

/// Adds this program's schemas to a table as a file would describe them, so that code for files serves its values too.
class SchemaAdopter {
public:
    explicit SchemaAdopter(StoredTypes& table) : table_(table) {}

    /// Returns the schema's index in the table, adding it and all that it holds if it is new.
    std::uint32_t adopt(const Schema& schema);

private:
    StoredTypes& table_;
    std::unordered_map<const Schema*, std::uint32_t> indices_;
};

/// Collects the types that a file uses while it is being written, and writes the table that StoredTypes reads.
class TypeTableWriter {
public:
    /// Returns a type's index in the table, adding the type if it is new. The type must have SHOAL_REFLECT.
    std::uint32_t index_of(const TypeInfo& type);
    void write(ByteWriter& out) const;

private:
    std::uint32_t index_of(const Schema& schema);

    std::vector<const TypeInfo*> types_;
    std::vector<const Schema*> schemas_;
    /// The position of each schema in `schemas_`.
    std::unordered_map<const Schema*, std::uint32_t> indices_;
};

}  // namespace shoal::detail
