#pragma once

#include <shoal/container/detail/bytes.hpp>
#include <shoal/core/reflect.hpp>
#include <shoal/ecs/entity.hpp>

#include <unordered_map>

// A file describes the types in it, so that it can be read by a program whose types have changed, or that has none.
namespace shoal::detail {

inline void write_entity(ByteWriter& out, Entity entity) {
    out.number(entity.index);
    out.number(entity.generation);
}

/// Refuses an index that only a placeholder could have.
inline Entity read_entity(ByteReader& in) {
    return {static_cast<std::uint32_t>(in.number(INT32_MAX)), static_cast<std::uint32_t>(in.number(UINT32_MAX))};
}

/// Values may lie inside each other this deep.
inline constexpr int max_value_depth = 256;

/// A Schema, as a file has it. Types refer to each other by their indices.
struct StoredShape {
    struct Member {
        std::string_view name;
        std::uint32_t shape;
    };

    Schema::Kind kind = Schema::Kind::record;
    /// Of a number.
    std::size_t size = 0;
    /// Of a record, or of an enum with names.
    std::string_view name = {};
    std::vector<Member> fields = {};
    std::vector<Enumerator> enumerators = {};
    /// Of a list. The length is zero if each value has its own.
    std::uint32_t element = 0;
    std::size_t length = 0;
};

/// A type that a file has values of: a component, singleton, event or input.
struct StoredType {
    /// With its namespaces.
    std::string_view name;
    ComponentKind kind;
    std::uint32_t shape;
};

/// Its texts lie in the bytes that it was read from.
struct StoredTypes {
    std::vector<StoredShape> shapes;
    std::vector<StoredType> types;

    /// `version` is that of the save or the replay.
    static StoredTypes read(ByteReader& in, std::uint32_t version, Budget& memory);

    /// Without its namespaces.
    std::string_view name_of(std::uint32_t type) const { return shapes[types[type].shape].name; }

    /// Such as "points: i32, path: [f32 x 3]".
    std::string fields_of(std::uint32_t type) const;
};

/// Gathers the types of a file as it is written.
class TypeTable {
public:
    /// For a type that SHOAL_REFLECT names.
    std::uint32_t index_of(const TypeInfo& type);
    void write(ByteWriter& out) const;

private:
    std::uint32_t index_of(const Schema& schema);

    std::vector<const TypeInfo*> types_;
    std::vector<const Schema*> shapes_;
    std::unordered_map<const Schema*, std::uint32_t> indices_;
};

/// Field by field, so that no padding is written. Every value takes a byte or more, which bounds a reader's work.
void write_value(ByteWriter& out, const Schema& schema, const void* value, int depth = 0);

}  // namespace shoal::detail
