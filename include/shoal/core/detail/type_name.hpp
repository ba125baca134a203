#pragma once

#include <string_view>

namespace shoal::detail {

// GCC leaves a function's own namespace out of the type names in its signature, so no type may be declared in `naming`.
namespace naming {
template <class T>
constexpr const char* signature_with() {
    return __PRETTY_FUNCTION__;
}
}  // namespace naming

/// The name of T, cut out of a function's signature, which GCC ends with "[with T = Name]" and Clang with "[T = Name]".
template <class T>
constexpr std::string_view type_name() {
    std::string_view signature = naming::signature_with<T>();
    signature.remove_suffix(1);
    return signature.substr(signature.find("T = ") + 4);
}

}  // namespace shoal::detail
