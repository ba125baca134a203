#pragma once

#include <shoal/core/detail/type_traits.hpp>
#include <shoal/core/hash.hpp>

namespace shoal {

/// What the engine knows of a C++ type at run time. A shared library may hold its own copy, so compare with `==`, not
/// by address.
struct TypeInfo {
    /// The type's name as the compiler spells it, for messages.
    std::string_view name;
    /// A hash of `name`. Distinct types can have the same one.
    std::uint64_t hash = 0;
    /// The size of a value in bytes, or zero for a tag.
    std::size_t size = 0;
    std::size_t alignment = 1;
    /// Returns the type's schema. The pointer is null unless the type is reflected.
    const Schema& (*schema)() = nullptr;
    ComponentKind kind = ComponentKind::plain;
    /// The rules of a relation. All false for any other kind.
    RelationRules rules;
    /// Whether the type has `static constexpr bool shoal_transient = true`, which says that it is no part of the
    /// simulation's state, as a window or a cache is not.
    bool transient = false;
    detail::ValueOperations operations;
    /// Identifies the executable or shared library that holds this TypeInfo.
    const detail::BinaryTag* binary = nullptr;
};

/// The TypeInfo of an unqualified type.
template <class T>
inline constexpr TypeInfo type_info{.name = detail::type_name<T>(),
                                    .hash = Hasher().add(detail::type_name<T>()).value(),
                                    .size = detail::is_tag<T> ? 0 : sizeof(T),
                                    .alignment = alignof(T),
                                    .schema = detail::schema_getter<T>(),
                                    .kind = detail::kind_of<T>(),
                                    .rules = detail::rules_of<T>(),
                                    .transient = detail::is_transient<T>,
                                    .operations = detail::operations_of<T>(),
                                    .binary = &detail::this_binary};

namespace detail {
bool same_type_across_binaries(const TypeInfo& a, const TypeInfo& b);
}

/// Whether both describe one type. Local types of one name differ. If two binaries disagree on the layout behind one
/// name, a check fails.
inline bool operator==(const TypeInfo& a, const TypeInfo& b) {
    return &a == &b || (a.hash == b.hash && detail::same_type_across_binaries(a, b));
}

}  // namespace shoal
