#pragma once

#include <shoal/core/detail/type_traits.hpp>
#include <shoal/core/hash.hpp>

namespace shoal {

/// What the engine knows of a C++ type at run time. A shared library may hold its own copy, so compare with `==`, not
/// by address.
struct TypeInfo {
    /// As the compiler spells it, for messages.
    std::string_view name;
    /// Of the name. Distinct types can share it.
    std::uint64_t hash = 0;
    /// Zero for an empty type.
    std::size_t size = 0;
    std::size_t alignment = 1;
    /// Null unless the type is reflected.
    const Schema& (*schema)() = nullptr;
    ComponentKind kind = ComponentKind::plain;
    /// Whether the type has `static constexpr bool shoal_transient = true`, which says that it is no part of the
    /// simulation's state, as a window or a cache is not.
    bool transient = false;
    detail::ValueOperations operations;
    /// Tells the executable and each shared library apart.
    const detail::Binary* binary = nullptr;
};

/// The TypeInfo of an unqualified type.
template <class T>
inline constexpr TypeInfo type_info{.name = detail::type_name<T>(),
                                    .hash = Hasher().add(detail::type_name<T>()).value(),
                                    .size = detail::is_tag<T> ? 0 : sizeof(T),
                                    .alignment = alignof(T),
                                    .schema = detail::schema_getter<T>(),
                                    .kind = detail::kind_of<T>(),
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
