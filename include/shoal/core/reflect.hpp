#pragma once

#include <shoal/core/detail/schema_of.hpp>
#include <shoal/core/hash.hpp>
#include <shoal/core/schema.hpp>

/// Names the fields of a type, for hashes and dumps. Write it after the type, in the same namespace:
///
///     struct Health { int points; float regeneration; };
///     SHOAL_REFLECT(Health, points, regeneration);
///
/// A field may be a number, bool, enum, std::string, Entity, a GLM vector, quaternion or matrix, another reflected
/// type, or an array, std::vector or Buffer of those. Up to 64 fields.
#define SHOAL_REFLECT(Type, ...)                                                                                    \
    [[maybe_unused]] inline const ::shoal::Schema& shoal_schema(::shoal::detail::SchemaTag<Type>) {                 \
        using ShoalOwner [[maybe_unused]] = Type;                                                                   \
        static constexpr auto shoal_fields = ::shoal::detail::field_list(SHOAL_DETAIL_FIELDS(__VA_ARGS__) nullptr); \
        static constexpr ::shoal::Schema shoal_record = ::shoal::detail::record_schema<Type>(#Type, shoal_fields);  \
        return shoal_record;                                                                                        \
    }                                                                                                               \
    static_assert(::shoal::detail::HasSchema<Type>,                                                                 \
                  "Write SHOAL_REFLECT right after its type, inside the namespace of that type")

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

}  // namespace shoal
