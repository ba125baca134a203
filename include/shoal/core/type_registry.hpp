#pragma once

#include <shoal/core/result.hpp>
#include <shoal/core/type_registration.hpp>

#include <map>
#include <string>
#include <vector>

namespace shoal {

/// A type's name with its namespaces, spelt the same by every compiler.
std::string full_name(const TypeInfo& type);

/// The name that people know a type by: its reflected one, if it has one.
std::string_view short_name(const TypeInfo& type);

/// Finds the types that SHOAL_REFLECT has named. It holds those that the program has when it is made.
class TypeRegistry {
public:
    TypeRegistry();

    /// Null if SHOAL_REFLECT has not named the type.
    const TypeRegistration* find(const TypeInfo& type) const;

    /// By its name, in any letter case, with or without its namespaces. A type of the program's own hides one of
    /// Shoal's, as an inner scope would. `kind` says in an error what the name stands for, such as "component".
    Result<const TypeRegistration*> find(std::string_view name, std::string_view kind = "type") const;

    /// Whether one type or more has this name. Unlike a `find` that fails, it spends no time on a suggestion.
    bool knows(std::string_view name) const { return !matches(name).empty(); }

    /// The short names that a person may be offered, which leaves out the engine's private types.
    std::vector<std::string_view> names() const;

    std::vector<const TypeRegistration*> all() const;

private:
    std::vector<const TypeRegistration*> matches(std::string_view name) const;

    /// The keys are the short names after `normalize_type_name`.
    std::multimap<std::string, const TypeRegistration*> by_name_;
};

}  // namespace shoal
