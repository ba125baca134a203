#pragma once

#include <shoal/core/detail/catalog.hpp>
#include <shoal/core/result.hpp>

#include <map>
#include <string>
#include <vector>

namespace shoal::detail {

/// Lower case, with '_' for '-' and ' '. Names that people type are compared in this form.
std::string folded(std::string_view name);

/// The same without the '_', so that local_to_world is LocalToWorld.
std::string loosely(std::string_view name);

/// A type's name with its namespaces, spelt the same by every compiler.
std::string full_name(const TypeInfo& type);

/// The name that people know a type by: its reflected one, if it has one.
std::string_view short_name(const TypeInfo& type);

/// The reflected types of the program at one moment.
class Catalog {
public:
    Catalog();

    /// Null if SHOAL_REFLECT has not named the type.
    const CatalogEntry* find(const TypeInfo& type) const;

    /// By its name, in any letter case, with or without its namespaces. A type of the program's own hides one of
    /// Shoal's, as an inner scope would. `kind` says in an error what the name stands for.
    Result<const CatalogEntry*> find(std::string_view name, std::string_view kind) const;

    /// Whether `find` would meet one type or more. This is quick also where it would not.
    bool knows(std::string_view name) const { return !matches(name).empty(); }

    /// The short names that a person may be offered.
    std::vector<std::string_view> names() const;

    std::vector<const CatalogEntry*> all() const;

private:
    std::vector<const CatalogEntry*> matches(std::string_view name) const;

    /// By their short names, `loosely`.
    std::multimap<std::string, const CatalogEntry*> by_name_;
};

}  // namespace shoal::detail
