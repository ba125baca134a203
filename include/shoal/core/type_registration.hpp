#pragma once

#include <shoal/core/type_info.hpp>

namespace shoal {

class Status;
class World;
struct Entity;

/// The entry that SHOAL_REFLECT makes in the TypeRegistry for one type. Entries are made before `main`, or as a shared
/// library loads, and last until it unloads. Nothing depends on their order, and no world needs them to run.
class TypeRegistration {
public:
    /// Constructs a default value in uninitialised memory of the type's size and alignment.
    using Construct = void (*)(void* memory);
    /// Stores in `result` what the type's `shoal_validate` says of a value.
    using Validate = void (*)(Status& result, const void* value, const World& world, const Entity& owner);

    /// Adds a type to the process's list. Only SHOAL_REFLECT calls this.
    TypeRegistration(const TypeInfo& described, Construct constructor, Validate validator, bool alone) noexcept;
    TypeRegistration(const TypeRegistration&) = delete;
    TypeRegistration& operator=(const TypeRegistration&) = delete;
    ~TypeRegistration();

    /// The registered type, whose `schema` is never null.
    const TypeInfo& type;
    /// Makes the default value in raw memory. Null if the type has none.
    const Construct construct;
    /// Calls the type's `shoal_validate`. Null if it has none.
    const Validate validate;
    /// Whether `validate` reads nothing but the value, so that equal values get one answer.
    const bool validates_alone;

private:
    friend class TypeRegistry;

    const TypeRegistration* next_ = nullptr;
};

}  // namespace shoal

namespace shoal::detail {

template <class T>
constexpr TypeRegistration::Construct constructor_of() {
    if constexpr (std::is_default_constructible_v<T>) {
        return [](void* memory) { ::new (memory) T(); };
    } else {
        return nullptr;
    }
}

template <class T>
concept ValidatesAlone = requires(const T& value) { value.shoal_validate(); };

template <class T>
constexpr TypeRegistration::Validate validator_of() {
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
inline TypeRegistration registration_of(type_info<T>, constructor_of<T>(), validator_of<T>(), ValidatesAlone<T>);

}  // namespace shoal::detail
