#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>

namespace shoal {

struct Schema;

/// A named member of a reflected type.
struct Field {
    std::string_view name;
    const Schema& (*schema)() = nullptr;
    /// The address of this member in the object at `owner`.
    const void* (*in)(const void* owner) = nullptr;

    void* in_writable(void* owner) const { return const_cast<void*>(in(owner)); }
};

/// A named value of an enum.
struct Enumerator {
    std::string_view name;
    std::int64_t value = 0;
};

/// Run-time reflection: describes a type well enough to walk through a value of it.
struct Schema {
    /// `integer` is signed and `natural` unsigned; both cover enums. `real` is a float or a double, `record` a struct,
    /// and `list` an array.
    enum class Kind : std::uint8_t { boolean, integer, natural, real, string, entity, record, list };

    /// The elements of a list, which lie `element().size` bytes apart.
    struct Elements {
        const void* first;
        std::size_t count;
    };

    /// What a copy-on-write list knows of the elements that its copies share.
    struct Sharing {
        /// A hash of the elements, which is kept with them.
        std::uint64_t (*digest)(const void* list);
        /// How many lists share the elements.
        long (*owners)(const void* list);
    };

    Kind kind = Kind::record;
    /// The size of the type in bytes, as sizeof gives it.
    std::size_t size = 0;
    /// For a record: its name without namespaces, and its fields.
    std::string_view name = {};
    std::span<const Field> fields = {};
    /// For a list: the type of its elements, and where those of the value at `list` are.
    const Schema& (*element)() = nullptr;
    Elements (*elements)(const void* list) = nullptr;
    /// For a list: how many elements it always has, or zero if it can grow.
    std::size_t length = 0;
    /// For a list that can grow. Null if its elements have no default value.
    void (*resize)(void* list, std::size_t count) = nullptr;
    /// For an enum that SHOAL_REFLECT_ENUM names: its values, and its own name without namespaces.
    std::span<const Enumerator> enumerators = {};
    std::string_view enum_name = {};
    /// For a record: whether the type says that it has more fields than are named.
    bool partial = false;
    /// For a copy-on-write list, whose elements must not be written before a `resize`. Null for any other.
    const Sharing* sharing = nullptr;

    /// Whether the kind is `boolean`, `integer`, `natural` or `real`.
    bool is_number() const { return kind <= Kind::real; }

    /// The value of an `integer`, or of a `natural`, which past 2^63 wraps as an Enumerator's does.
    std::int64_t read_integer(const void* value) const;
    /// The value of a `natural` or `boolean`, or the bits of a `real`.
    std::uint64_t read_natural(const void* value) const;
    double read_real(const void* value) const;

    /// The `write` overloads store a number in a value of the kind `boolean`, `integer`, `natural` or `real`. They
    /// return false, and store nothing, if the number is out of range or is not whole where it must be, or if the
    /// schema is of another kind.
    bool write(void* value, std::int64_t number) const;
    bool write(void* value, std::uint64_t number) const;
    bool write(void* value, double number) const;

    /// The address of one element of a list.
    void* element_at(void* list, std::size_t index) const;
};

}  // namespace shoal
