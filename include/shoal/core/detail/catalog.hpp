#pragma once

#include <shoal/core/type_info.hpp>

namespace shoal {
class Status;
class World;
struct Entity;
}  // namespace shoal

namespace shoal::detail {

/// Enters a reflected type in the program's catalog, where files find it by name. Entries are made before `main`, or as
/// a shared library loads. Nothing depends on their order, and no world needs them to run.
class CatalogEntry {
public:
    using Construct = void (*)(void* memory);
    using Validate = void (*)(Status& result, const void* value, const World& world, const Entity& owner);

    CatalogEntry(const TypeInfo& described, Construct constructor, Validate validator, bool alone) noexcept;
    CatalogEntry(const CatalogEntry&) = delete;
    CatalogEntry& operator=(const CatalogEntry&) = delete;
    ~CatalogEntry();

    const TypeInfo& type;
    /// Null if the type has no default value.
    const Construct construct;
    /// Null if it has no `shoal_validate`.
    const Validate validate;
    /// Whether that looks at nothing but the value.
    const bool validates_alone;
    const CatalogEntry* next = nullptr;
};

template <class T>
constexpr CatalogEntry::Construct constructor_of() {
    if constexpr (std::is_default_constructible_v<T>) {
        return [](void* memory) { ::new (memory) T(); };
    } else {
        return nullptr;
    }
}

template <class T>
concept ValidatesAlone = requires(const T& value) { value.shoal_validate(); };

template <class T>
constexpr CatalogEntry::Validate validator_of() {
    if constexpr (requires { &T::shoal_validate; }) {
        return [](auto& result, const void* value, [[maybe_unused]] const World& world,
                  [[maybe_unused]] const Entity& owner) {
            if constexpr (ValidatesAlone<T>) {
                result = static_cast<const T*>(value)->shoal_validate();
            } else {
                result = static_cast<const T*>(value)->shoal_validate(world, owner);
            }
        };
    } else {
        return nullptr;
    }
}

template <class T>
inline CatalogEntry catalog_entry(type_info<T>, constructor_of<T>(), validator_of<T>(), ValidatesAlone<T>);

}  // namespace shoal::detail
