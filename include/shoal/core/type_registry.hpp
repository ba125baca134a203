#pragma once

#include <shoal/core/result.hpp>
#include <shoal/core/type_registration.hpp>

#include <map>
#include <memory>
#include <string>
#include <vector>

namespace shoal {

/// A type's name with its namespaces, spelt the same by every compiler.
std::string full_name(const TypeInfo& type);

/// A type's reflected name, which has no namespaces, or the compiler's spelling if the type is not reflected.
std::string_view short_name(const TypeInfo& type);

/// Finds reflected types by name or by TypeInfo. A registry has the types that SHOAL_REFLECT has named by the time that
/// it is made. The entries that it returns outlive it.
class TypeRegistry {
public:
    TypeRegistry();

    /// The entry of a type, or null if SHOAL_REFLECT has not named it.
    const TypeRegistration* find(const TypeInfo& type) const;

    /// Finds a type by its name, in any letter case, with or without its namespaces. A type of the program's own hides
    /// one of Shoal's, as an inner scope would. The error suggests the nearest name, or says that several types match;
    /// `kind` is its word for a type, such as "component".
    Result<const TypeRegistration*> find(std::string_view name, std::string_view kind = "type") const;

    /// Whether one type or more has this name. Unlike a `find` that fails, it spends no time on a suggestion.
    bool knows(std::string_view name) const { return !matches(name).empty(); }

    /// The short names that a person may be offered, which leaves out the engine's private types.
    std::vector<std::string_view> names() const;

    /// Every registered type, the engine's private ones too, in the order of their short names.
    std::vector<const TypeRegistration*> all() const;

private:
    std::vector<const TypeRegistration*> matches(std::string_view name) const;

    /// The entries, keyed by their short names after `normalize_type_name`.
    using Index = std::multimap<std::string, const TypeRegistration*>;

    /// Registries share their index until a type comes or goes.
    std::shared_ptr<const Index> by_name_;
};

}  // namespace shoal
