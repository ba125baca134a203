#pragma once

namespace shoal::detail {

/// The component or singleton that a look-up has found, or a default one for null.
template <class T>
T value_or_default(const T* value) {
    return value ? *value : T();
}

}  // namespace shoal::detail
