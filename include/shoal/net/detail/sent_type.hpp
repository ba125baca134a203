#pragma once

#include <shoal/core/function.hpp>
#include <shoal/core/reflect.hpp>
#include <shoal/core/result.hpp>

namespace shoal::detail::net {

class ClientDriver;
class CompiledProtocol;
class ServerDriver;
struct SessionKeys;

inline constexpr std::size_t max_input_bytes = 256;

/// What the network needs to know of a replicated, input or message type, with the C++ type erased.
struct SentType {
    const TypeInfo* info = nullptr;
    /// Calls `use` with a default-constructed value, which lasts for that call.
    void (*with_default)(FunctionRef<void(void* value)> use) = nullptr;
    /// Calls the type's `shoal_validate`. Null unless the type has one that needs no world.
    Status (*validate)(const void* value) = nullptr;
};

template <class T>
SentType sent_type() {
    static_assert(Reflected<T> && std::is_default_constructible_v<T>,
                  "What goes over the network needs a default value, and SHOAL_REFLECT");
    SentType type{&type_info<T>, [](FunctionRef<void(void*)> use) {
                      T value = T();
                      use(&value);
                  }};
    if constexpr (ValidatesAlone<T>)
        type.validate = [](const void* value) { return static_cast<const T*>(value)->shoal_validate(); };
    return type;
}

}  // namespace shoal::detail::net
