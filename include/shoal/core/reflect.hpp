#pragma once

#include <shoal/core/detail/schema_of.hpp>
#include <shoal/core/hash.hpp>
#include <shoal/core/schema.hpp>
#include <shoal/core/type_registration.hpp>

/// Names the fields of a type, for scenes, saves, hashes and the debugger. Write it after the type, in the same
/// namespace:
///
///     struct Health { int points; float regeneration; };
///     SHOAL_REFLECT(Health, points, regeneration);
///
/// A field may be a number, bool, enum, std::string, Entity, a GLM vector, quaternion or matrix, another reflected
/// type, or an array, std::vector or Buffer of those. Up to 64 fields. To leave out a field is an error,
/// unless the type has `static constexpr bool shoal_partial = true`, or is transient.
///
/// A type may have a member `Status shoal_validate() const`, or one that takes `(const World&, Entity owner)`, to
/// refuse values that come from a file or the debugger.
#define SHOAL_REFLECT(Type, ...) \
    SHOAL_DETAIL_REFLECT(&::shoal::detail::registration_of<Type>, Type __VA_OPT__(, ) __VA_ARGS__)

/// Names the values of an enum, so that scenes, saves and the debugger can use the names:
///
///     enum class Mood { calm, angry };
///     SHOAL_REFLECT_ENUM(Mood, calm, angry);
#define SHOAL_REFLECT_ENUM(Type, ...)                                                                           \
    [[maybe_unused]] inline const ::shoal::Schema& shoal_schema(::shoal::detail::SchemaTag<Type>) {             \
        using ShoalOwner = Type;                                                                                \
        static constexpr ::shoal::Enumerator shoal_names[] = {SHOAL_DETAIL_ENUMERATORS(__VA_ARGS__)};           \
        static constexpr ::shoal::Schema shoal_enum = ::shoal::detail::number_schema<Type>(#Type, shoal_names); \
        return shoal_enum;                                                                                      \
    }                                                                                                           \
    static_assert(std::is_enum_v<Type>, "SHOAL_REFLECT_ENUM is for enums; other types take SHOAL_REFLECT")

namespace shoal {

/// Whether `schema_of<T>()` exists.
template <class T>
concept Reflected = requires { shoal_schema(detail::SchemaTag<T>{}); };

/// The description of a reflected type.
template <Reflected T>
const Schema& schema_of() {
    return shoal_schema(detail::SchemaTag<T>{});
}

/// Adds a value to a hash field by field, so that neither padding nor addresses reach it.
void hash_value(Hasher& hasher, const Schema& schema, const void* value);

/// Whether two values have the same bits in every reflected field.
bool same_value(const Schema& schema, const void* a, const void* b);

}  // namespace shoal
